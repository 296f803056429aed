"""What reading facts costs: python -m benchmarks.reading_cost --locomo FILE."""

import argparse
import asyncio
import secrets
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import psutil

from benchmarks.datasets import Conversation, read_locomo
from benchmarks.service import Api, running_service
from notegrove.app.models import make_embedder, make_fact_reader
from notegrove.config.settings import Settings
from notegrove.domain.indexing import spoken
from notegrove.domain.records import StoredNote
from notegrove.providers.reader.windows import windows

CITIES = ["Leeds", "Porto", "Graz", "Lyon", "Turin", "Ghent", "Malmö", "Quito", "Perth", "Osaka"]


async def models_alone(conversations: list[Conversation]) -> None:
    embedder = await asyncio.to_thread(make_embedder, Settings())
    reader, now = make_fact_reader(Settings()), datetime.now(UTC)
    await reader.prepare()
    embedding = reading = 0.0
    for conversation in conversations:
        notes = [
            StoredNote(**n | {"time": now}, id="", recorded_at=now, layer="message")
            for n in conversation.notes
        ]
        for start in range(0, len(notes), 64):
            began = time.perf_counter()
            await embedder.embed([spoken(note.speaker, note.content) for note in notes[start : start + 64]])
            embedded = time.perf_counter()
            turns = [(n, notes[max(0, at - 2) : at]) for at, n in enumerate(notes[start : start + 64], start)]
            await reader.read([window for turn in turns for window in windows(*turn)])
            embedding, reading = embedding + embedded - began, reading + time.perf_counter() - embedded
    print(
        f"The models alone: embedding {embedding:.1f} s, reading {reading:.1f} s; ratio {reading / embedding:.1f}"
    )


def acknowledgements(services: dict[str, Api], conversation: Conversation) -> None:
    """One turn at a time on an idle service. The two take turns, so that noise reaches them alike."""
    taken = {name: [] for name in services}
    for note in conversation.notes[:150]:
        for name, api in services.items():
            began = time.perf_counter()
            api.post("/v1/notes", namespace=name, notes=[note])
            taken[name].append(1000 * (time.perf_counter() - began))
            api.settle(name)
    print("A write's p50:", ", ".join(f"{median(times[50:]):.0f} ms {name}" for name, times in taken.items()))


def until_readable(api: Api) -> None:
    namespace, waits = f"benchmark-{secrets.token_hex(4)}", []
    for city in 3 * CITIES:
        began = time.perf_counter()
        api.post(
            "/v1/notes", namespace=namespace, notes=[{"content": f"I live in {city} now.", "session": "s"}]
        )
        while city not in api.post("/v1/profile", namespace=namespace)["text"]:
            time.sleep(0.02)
        waits.append(time.perf_counter() - began)
        api.settle(namespace)
    print(
        f"From a write to its fact: {median(waits):.2f} s, and at most {max(waits[1:]):.2f} s after the first"
    )


def imports(name: str, api: Api, conversations: list[Conversation]) -> None:
    began = time.perf_counter()
    namespaces = [api.load(conversation.notes) for conversation in conversations]
    seconds = time.perf_counter() - began
    api.post("/v1/search", namespace=namespaces[0], query="What happened?", mode="deep")
    megabytes = psutil.Process(api.pid).memory_info().rss / 2**20
    print(
        f"All conversations and their jobs, {name}: {seconds:.0f} s; then {megabytes:,.0f} MB with the reranker"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", type=Path, required=True)
    conversations = read_locomo(parser.parse_args().locomo)
    asyncio.run(models_alone(conversations))
    with running_service() as on, running_service(read_facts=False) as off:
        acknowledgements(services := {"reading": on, "not-reading": off}, conversations[0])
        until_readable(on)
        for name, api in services.items():
            imports(name, api, conversations)


if __name__ == "__main__":
    main()
