"""Kills the service, a worker or Neo4j at random moments under load: python -m benchmarks.crashes.

The embedder is scripted, so that each restart is quick. Half the writers send their notes with keys and try
again until they are acknowledged, and the others never send a note twice.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

import httpx

from benchmarks.filler import WHERE, WHO, sentence
from tests.support.harness import Memory, Service, environment, scripted_models, wait_for
from tests.support.scripted import ScriptedEndpoint

WRITERS = 4


def write(service: Service, writer: int, acknowledged: dict[str, str], finished: threading.Event) -> None:
    """Records the id that each acknowledged text was given."""
    chance, with_keys = random.Random(writer), writer % 2 == 0
    for batch in count():
        if finished.wait(0.1):
            break
        notes = [
            {
                "content": f"{sentence(chance)} ({writer}.{batch}.{at})",
                "session": f"writer-{writer}",
                "relations": [
                    {"source": chance.choice(WHO), "type": "related_to", "target": chance.choice(WHERE)}
                ],
                "key": f"{writer}.{batch}.{at}" if with_keys else None,
            }
            for at in range(chance.randint(1, 40))
        ]
        while True:
            with suppress(httpx.TransportError):
                response = service.http.post(
                    "/v1/notes", json={"namespace": f"n{writer // 2}", "notes": notes}
                )
                assert response.status_code in (200, 503), response.text
                for note, result in zip(notes, response.json().get("results", ()), strict=False):
                    acknowledged |= {note["content"]: result["id"]} if result["id"] else {}
            if not with_keys or all(note["content"] in acknowledged for note in notes):
                break
            time.sleep(0.5)


def start_worker(service: Service) -> subprocess.Popen:
    with service.log.open("ab") as log:
        settings = environment(data_dir=service.data_dir, **service.settings)
        return subprocess.Popen([sys.executable, "-m", "notegrove", "worker"], env=settings, stderr=log)


def report(service: Service, acknowledged: dict[str, str]) -> bool:
    for namespace in ("n0", "n1"):
        Memory(service, namespace).settle(600)
    rows = service.cypher(
        "MATCH (n:Note {layer: 'message'}) RETURN n.content AS content, n.id AS id, n.generated_by AS enriched, "
        "COUNT { (n)-[:STATES]->() } AS claims, COUNT { (n)-[:NEXT]->() } AS following"
    )
    ids, copies = {row["content"]: row["id"] for row in rows}, Counter(row["content"] for row in rows)
    faults = {
        "lost": sum(ids.get(content) != note_id for content, note_id in acknowledged.items()),
        "stored twice": sum(number > 1 for number in copies.values()),
        "not enriched": sum(not row["enriched"] for row in rows),
        "without their one claim": sum(row["claims"] != 1 for row in rows),
        "breaks in conversations": abs(sum(row["following"] != 1 for row in rows) - WRITERS),
        "unexpected errors logged": service.output().count("failed"),
    }
    print(f"{len(acknowledged):,} notes acknowledged and {len(rows):,} stored. No job is left. {faults}")
    return not any(faults.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=60)
    parser.add_argument("--notes", type=int, default=5_000, help="the fewest to be acknowledged")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, acknowledged, finished = random.Random(options.seed), {}, threading.Event()
    victims = (["service", "worker", "neo4j"] * options.kills)[: options.kills]
    chance.shuffle(victims)
    with (
        tempfile.TemporaryDirectory() as folder,
        ScriptedEndpoint() as embedder,
        Service(Path(folder) / "data", **scripted_models(embedder), job_lease_seconds=5) as service,
        ThreadPoolExecutor(WRITERS) as pool,
    ):
        worker = start_worker(service)
        writers = [pool.submit(write, service, writer, acknowledged, finished) for writer in range(WRITERS)]
        try:
            for victim in victims:
                # A restarted Neo4j takes seconds over its first write, and most kills would fall within that.
                due = len(acknowledged) + options.notes / options.kills
                wait_for(lambda due=due: len(acknowledged) >= due, 300, "acknowledged writes")
                time.sleep(chance.uniform(0, 2))
                print(f"Killing {victim}", file=sys.stderr, flush=True)
                {"service": service, "worker": worker, "neo4j": service.java()}[victim].kill()
                time.sleep(0.5)
                if victim == "service":
                    service.launch()
                service.wait_until_ready()
                if worker.poll() is not None:
                    worker = start_worker(service)
            finished.set()
            for writer in writers:
                writer.result()
            sound = report(service, acknowledged)
        finally:
            finished.set()
            worker.kill()
        if not sound:
            sys.exit(service.output()[-5000:])


if __name__ == "__main__":
    main()
