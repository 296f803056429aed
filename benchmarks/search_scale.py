"""Search latency as a namespace grows and during an import, and the service's memory.

python -m benchmarks.search_scale --locomo FILE

The first 1,000 notes and those of the import go through HTTP. The others are written to the graph
directly, with real turns as text and mixtures of real vectors, because embedding them would take long.
"""

import asyncio
import random
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import cycle
from statistics import median, quantiles

import numpy as np
import psutil

from benchmarks.datasets import read_locomo
from benchmarks.recall import data_options
from benchmarks.service import Api, running_service
from notegrove.contract.ids import new_id
from notegrove.contract.times import system_clock
from notegrove.domain.indexing import index_parts
from notegrove.domain.records import StoredNote
from notegrove.graph import notes as stored
from notegrove.graph.database import Database, Transaction
from notegrove.local.disk import megabytes_in
from notegrove.local.login import read_login

NAMESPACE = "growing"
TURNS_PER_SESSION = 25
BATCH = 1_000


def latencies(api: Api, questions: list[str], until: threading.Event | None = None) -> list[float]:
    taken = []
    for question in cycle(questions) if until else questions:
        started = time.perf_counter()
        api.post("/v1/search", namespace=NAMESPACE, query=question)
        taken.append(1000 * (time.perf_counter() - started))
        if until and until.is_set():
            break
    return taken


async def fill(api: Api, turns: list[dict], start: int, end: int) -> None:
    login = read_login(api.data_dir)
    database = Database(login.uri, login.user, login.password, "neo4j", system_clock).storing("a", None)
    text = "MATCH (n:Note {namespace: 'real'}) RETURN n.embedding_a AS vector ORDER BY n.sequence"
    real = np.array([row["vector"] for row in await database.run_text(text, {})], np.float32)
    chance = np.random.default_rng(start)
    blank = StoredNote(
        id="", content="", time=datetime.now(UTC), recorded_at=datetime.now(UTC), layer="message"
    )
    templates = [
        blank.model_copy(update={"content": turn["content"], "speaker": turn["speaker"]}) for turn in turns
    ]
    parts = [index_parts(template, limit=1) for template in templates]

    def entry(at: int) -> stored.IndexedNote:
        picks = chance.integers(len(real), size=3)
        vector = np.array([0.5, 0.3, 0.2], np.float32) @ real[picks]
        note = templates[picks[0]].model_copy(
            update={"id": new_id(), "session": f"filler-{at // TURNS_PER_SESSION}"}
        )
        return stored.IndexedNote(note, parts[picks[0]], [vector / np.linalg.norm(vector)])

    for first in range(start, end, BATCH):
        entries = [entry(at) for at in range(first, min(end, first + BATCH))]

        async def write(tx: Transaction, entries: list[stored.IndexedNote] = entries) -> None:
            pairs = await stored.place_turns(tx, [each.note for each in entries])
            await stored.create(tx, entries)
            await stored.chain(tx, pairs)

        await database.write(NAMESPACE, write)
    await database.aclose()


def wait_for_quiet(api: Api) -> None:
    """Until Neo4j has finished merging its index segments."""
    [java] = [child for child in psutil.Process(api.pid).children() if "java" in child.name()]
    while java.cpu_percent(interval=1) > 15:
        pass


def during_import(api: Api, turns: list[dict], questions: list[str]) -> None:
    idle = quantiles(latencies(api, questions), n=20)[-1]
    done = threading.Event()

    def load() -> None:
        try:
            Api(api.url).load(turns)
        finally:
            done.set()

    threading.Thread(target=load).start()
    busy = quantiles(latencies(api, questions, done), n=20)[-1]
    print(
        f"p95: {idle:.1f} ms idle, {busy:.1f} ms during an import and its jobs; ratio {busy / idle:.2f}",
        flush=True,
    )


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    options = parser.parse_args()
    conversations = read_locomo(options.locomo)
    turns = [note | {"session": f"{c.name} {note['session']}"} for c in conversations for note in c.notes]
    questions = random.Random(0).sample([q.text for c in conversations for q in c.answerable], 400)
    with running_service() as api:
        process, peak = psutil.Process(api.pid), [0]

        def watch() -> None:
            while process.is_running():
                with suppress(psutil.Error):
                    peak[0] = max(peak[0], process.memory_info().rss)
                time.sleep(0.2)

        threading.Thread(target=watch, daemon=True).start()
        api.load(turns, "real")
        api.load(turns[:1000], NAMESPACE)
        api.post("/v1/search", namespace=NAMESPACE, query="load the reranker too", mode="deep")
        latencies(api, 5 * questions)  # so that the smallest size is not flattered by a cold JVM
        size, base = 1000, median(latencies(api, questions))
        print(f"p50 at 1,000 notes: {base:.1f} ms", flush=True)
        during_import(api, turns[:1000], questions)
        for target in options.sizes:
            asyncio.run(fill(api, turns, size, target))
            wait_for_quiet(api)
            size, p50 = target, median(latencies(api, 2 * questions))
            print(f"p50 at {size:,} notes: {p50:.1f} ms; ratio {p50 / base:.2f}", flush=True)
        on_disk = megabytes_in(api.data_dir / "neo4j" / "data" / "databases" / "neo4j")
        print(f"The service's peak memory: {peak[0] / 2**20:.0f} MB. The store: {on_disk:.0f} MB")


if __name__ == "__main__":
    main()
