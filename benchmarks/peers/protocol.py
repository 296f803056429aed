"""What every peer's script does: read a task as JSON, measure, and write labels and times as JSON.

This runs in the peers' environments, so it imports only the standard library.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

TOP_K = 10


class Peer(Protocol):
    def empty(self) -> None: ...

    def add(self, notes: list[dict]) -> None:
        """Stores notes, each with a `text` and a `label`, and returns once they can be found."""

    def search(self, query: str) -> list[str]:
        """The labels of the best notes."""

    def close(self) -> None: ...


def measure(connect: Callable[[dict], Peer]) -> None:
    task_file, result_file = map(Path, sys.argv[1:])
    task = json.loads(task_file.read_text(encoding="utf-8"))
    peer = connect(task)
    try:
        # Loads the model and makes tables and indexes before the clock starts.
        peer.add([{"text": "warm up", "label": ""}])
        peer.search("warm up")
        results = [_conversation(peer, **conversation) for conversation in task["conversations"]]
    finally:
        peer.close()
    result_file.write_text(json.dumps(results), encoding="utf-8")


def _conversation(peer: Peer, notes: list[dict], questions: list[str]) -> dict:
    peer.empty()
    started = time.perf_counter()
    peer.add(notes)
    ingest_seconds = time.perf_counter() - started
    for question in questions:
        peer.search(question)
    searches = []
    for question in questions:
        started = time.perf_counter()
        labels = peer.search(question)
        elapsed = 1000 * (time.perf_counter() - started)
        # A broken peer must not pass for one that is fast and recalls little.
        if len(labels) < min(TOP_K, len(notes)):
            raise RuntimeError(f"only {len(labels)} notes came back for {question!r}")
        searches.append({"labels": labels, "milliseconds": elapsed})
    return {"ingest_seconds": ingest_seconds, "searches": searches}
