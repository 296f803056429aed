"""notegrove beside Mem0 and neo4j-agent-memory: python -m benchmarks.compare --locomo FILE [--deep].

The systems run one after the other, with the same embedder and text and no LLM. For each conversation,
each stores the notes, answers the questions once unmeasured, and answers them again on the clock.
notegrove is called through HTTP, and the peers as libraries. It also builds a context for each question, and stores
the notes once more with its fact reader off.
"""

import argparse
import json
import math
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from benchmarks.datasets import Conversation, read_locomo
from benchmarks.peers import databases
from benchmarks.peers.environments import python_with
from benchmarks.peers.processes import run
from benchmarks.plot import Point, recall_against_latency
from benchmarks.recall import Outcome, ask, recall_of
from benchmarks.service import running_service
from notegrove.providers.embedder import DEFAULT_EMBEDDER

DIMENSIONS = 384
ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Peer:
    title: str
    name: str
    packages: tuple[str, ...]
    database: Callable[[], AbstractContextManager[dict]]


MEM0 = Peer("Mem0 2.2.1", "mem0", ("mem0ai==2.2.1", "psycopg[binary,pool]"), databases.postgres)
AGENT_MEMORY = Peer(
    "neo4j-agent-memory 0.8.0",
    "agent_memory",
    ("neo4j-agent-memory[sentence-transformers]==0.8.0",),
    databases.neo4j,
)


@dataclass(frozen=True)
class Result:
    system: str
    outcomes: list[Outcome]
    findable_per_second: float
    notes_per_second: float
    """Until all work on them is done."""
    context_p50: float | None = None

    @property
    def recall(self) -> float:
        return fmean(outcome.recall for outcome in self.outcomes)

    @property
    def p50(self) -> float:
        return median(outcome.milliseconds for outcome in self.outcomes)

    @property
    def p95(self) -> float:
        times = sorted(outcome.milliseconds for outcome in self.outcomes)
        return times[math.ceil(0.95 * len(times)) - 1]


def measure_notegrove(conversations: list[Conversation], mode: str, read_facts: bool = True) -> Result:
    """Each mode has a service of its own, so that the hits of one do not rank the other."""
    system = f"notegrove, {mode}" + ("" if read_facts else ", reader off")
    print(f"Measuring {system}", file=sys.stderr)
    outcomes, contexts, storing, settling = [], [], 0.0, 0.0
    with running_service(read_facts=read_facts) as api:
        # As for the peers, the first write and search are not on the clock.
        api.post("/v1/search", namespace=api.load([{"content": "warm up"}]), query="warm up", mode=mode)
        for conversation in conversations:
            started = time.perf_counter()
            namespace = api.store(conversation.notes)
            storing += time.perf_counter() - started
            api.settle(namespace)
            settling += time.perf_counter() - started
            uncounted = {"namespace": namespace, "now": conversation.now, "track_hits": False}
            for question in conversation.answerable:
                api.post("/v1/search", query=question.text, **uncounted)
            outcomes += ask(api, namespace, conversation, mode)
            for question in conversation.answerable if mode == "fast" else ():
                started = time.perf_counter()
                api.post("/v1/context", query=question.text, **uncounted)
                contexts.append(1000 * (time.perf_counter() - started))
    count = _note_count(conversations)
    return Result(system, outcomes, count / storing, count / settling, median(contexts) if contexts else None)


def measure_peer(conversations: list[Conversation], peer: Peer) -> Result:
    print(f"Measuring {peer.title}", file=sys.stderr)
    python = python_with(peer.name, peer.packages)
    with tempfile.TemporaryDirectory(prefix="peer-") as name, peer.database() as database:
        task_file, result_file = Path(name) / "task.json", Path(name) / "result.json"
        task = {
            "model": DEFAULT_EMBEDDER,
            "dimensions": DIMENSIONS,
            "database": database,
            "conversations": [_as_task(conversation) for conversation in conversations],
        }
        task_file.write_text(json.dumps(task), encoding="utf-8")
        environment = os.environ | {
            "PYTHONPATH": str(ROOT),
            "TMPDIR": name,
            "MEM0_DIR": name,
            "MEM0_TELEMETRY": "False",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        }
        script = f"benchmarks.peers.run_{peer.name}"
        run([python, "-m", script, task_file, result_file], cwd=name, env=environment)
        replies = json.loads(result_file.read_text(encoding="utf-8"))
    outcomes = [
        Outcome(
            conversation.name, question.category, recall_of(question, found["labels"]), found["milliseconds"]
        )
        for conversation, reply in zip(conversations, replies, strict=True)
        for question, found in zip(conversation.answerable, reply["searches"], strict=True)
    ]
    rate = _note_count(conversations) / sum(reply["ingest_seconds"] for reply in replies)
    return Result(peer.title, outcomes, rate, rate)


def _as_task(conversation: Conversation) -> dict:
    return {
        "notes": [
            {"text": f"{note['speaker']}: {note['content']}", "label": note["metadata"]["label"]}
            for note in conversation.notes
        ],
        "questions": [question.text for question in conversation.answerable],
    }


def _note_count(conversations: list[Conversation]) -> int:
    return sum(len(conversation.notes) for conversation in conversations)


def report(ours: list[Result], mem0: Result, agent_memory: Result) -> None:
    print("| System | Recall@10 | Search p50, ms | Search p95, ms | Notes/s, findable | Notes/s, all done |")
    print("|---|---|---|---|---|---|")
    for result in (*ours, mem0, agent_memory):
        print(
            f"| {result.system} | {result.recall:.3f} | {result.p50:.1f} | {result.p95:.1f} "
            f"| {result.findable_per_second:.1f} | {result.notes_per_second:.1f} |"
        )
    print(f"\nOn {len(mem0.outcomes)} questions:\n")
    for result in ours:
        context = (
            result.context_p50 and f"; context {result.context_p50 / result.p50:.2f} times its search's time"
        )
        print(
            f"- {result.system}: search {mem0.p50 / result.p50:.2f} times as fast as {mem0.system}; "
            f"notes findable {result.findable_per_second / agent_memory.findable_per_second:.2f} times as fast as "
            f"{agent_memory.system}, and all done {result.notes_per_second / mem0.notes_per_second:.2f} times as "
            f"fast as {mem0.system}{context or ''}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", type=Path, required=True, help="conversations in LoCoMo's JSON format")
    parser.add_argument("--conversations", type=int, metavar="N", help="only the first N")
    parser.add_argument("--deep", action="store_true", help="also measure notegrove's deep mode")
    parser.add_argument("--plot", type=Path, metavar="OUT.svg", help="draw recall against latency")
    options = parser.parse_args()
    if not options.locomo.is_file():
        parser.error(f"{options.locomo} is not a file")
    if options.conversations is not None and options.conversations < 1:
        parser.error("--conversations must be 1 or more")
    if options.plot and not options.plot.parent.is_dir():
        parser.error(f"{options.plot.parent} is not a folder")
    conversations = read_locomo(options.locomo)[: options.conversations]
    if not any(conversation.answerable for conversation in conversations):
        parser.error(f"{options.locomo} has no question with evidence")

    # Unwinding stops the servers and removes their folders.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    ours = [
        measure_notegrove(conversations, mode) for mode in (["fast", "deep"] if options.deep else ["fast"])
    ]
    unread = measure_notegrove(conversations, "fast", read_facts=False)
    peers = [measure_peer(conversations, peer) for peer in (MEM0, AGENT_MEMORY)]
    report([*ours, unread], *peers)
    if options.plot:
        results = ours + peers
        points = [Point(result.system, result.recall, result.p50, result in ours) for result in results]
        title = f"Recall against latency on LoCoMo, {len(results[0].outcomes):,} questions"
        options.plot.write_text(recall_against_latency(points, title), encoding="utf-8")


if __name__ == "__main__":
    main()
