"""Recall and search latency: python -m benchmarks.recall --locomo FILE [other sets]."""

import argparse
import os
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from benchmarks.datasets import Conversation, Question, read_haystacks, read_locomo, read_madial, read_own
from benchmarks.service import Api, running_service


@dataclass(frozen=True)
class Outcome:
    conversation: str
    category: str
    recall: float
    milliseconds: float


def recall_of(question: Question, labels: list[str], depth: int = 10) -> float:
    return len(question.evidence & set(labels[:depth])) / len(question.evidence)


def ask(api: Api, namespace: str, conversation: Conversation, mode: str = "fast") -> list[Outcome]:
    outcomes = []
    for question in conversation.answerable:
        started = time.perf_counter()
        reply = api.post(
            "/v1/search", namespace=namespace, query=question.text, now=conversation.now, mode=mode
        )
        elapsed = 1000 * (time.perf_counter() - started)
        if reply["degraded"]:
            raise RuntimeError(f"a search skipped {reply['degraded']}")
        labels = [hit["metadata"]["label"] for hit in reply["hits"]]
        found = recall_of(question, labels, conversation.depth)
        outcomes.append(Outcome(conversation.name, question.category, found, elapsed))
    return outcomes


def report(title: str, outcomes: list[Outcome]) -> None:
    groups = defaultdict(list)
    for group in ("conversation", "category"):
        for outcome in outcomes:
            groups[getattr(outcome, group)].append(outcome)
    print(f"\n| {title} | Questions | Recall | Search p50, ms |\n|---|---|---|---|")
    for name, members in {**groups, "all": outcomes}.items():
        recall, latency = fmean(o.recall for o in members), median(o.milliseconds for o in members)
        print(f"| {name} | {len(members)} | {recall:.3f} | {latency:.1f} |", flush=True)


def data_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--locomo", type=Path, required=True, help="conversations in LoCoMo's JSON format")
    parser.add_argument("--madial", type=Path, nargs=2, metavar=("MEMORIES", "DIALOGUES"))
    parser.add_argument("--chats", type=Path, nargs="+", default=[], help="haystacks to score at 10 hits")
    parser.add_argument("--passages", type=Path, nargs="+", default=[], help="haystacks to score at 5 hits")
    parser.add_argument("--url", help="measure this running service instead of a fresh one")
    return parser


def llm_options(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("--llm-url", help="an OpenAI-compatible base URL")
    parser.add_argument("--llm-model")
    parser.add_argument("--llm-concurrency", type=int, default=1)
    return parser


def llm_settings(options: argparse.Namespace) -> dict[str, str]:
    key = os.environ.get("NOTEGROVE_LLM_API_KEY", "")
    return (
        {
            "llm_base_url": options.llm_url,
            "llm_model": options.llm_model,
            "llm_api_key": key,
            "llm_concurrency": options.llm_concurrency,
            "llm_timeout_seconds": 3600,
            # Renewing leases would take the cores from a local LLM.
            "job_lease_seconds": 3600,
        }
        if options.llm_url
        else {}
    )


def data_sets(options: argparse.Namespace) -> dict[str, list[Conversation]]:
    chinese = {"MADial": read_madial(*options.madial)} if options.madial else {}
    haystacks = {
        path.stem: read_haystacks(path, depth)
        for paths, depth in ((options.chats, 10), (options.passages, 5))
        for path in paths
    }
    return {"LoCoMo": read_locomo(options.locomo), **chinese, **haystacks, "own": read_own()}


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--modes", nargs="+", default=["fast"], choices=["fast", "deep"])
    options = parser.parse_args()
    with running_service(options.url) as api:
        for name, conversations in data_sets(options).items():
            started = time.perf_counter()
            namespaces = [api.load(conversation.notes) for conversation in conversations]
            rate = sum(len(c.notes) for c in conversations) / (time.perf_counter() - started)
            print(f"\n{name}: {rate:.0f} notes a second, with their jobs settled")
            # The default reranker reads English only.
            for mode in options.modes if name == "LoCoMo" else ["fast"]:
                pairs = zip(namespaces, conversations, strict=True)
                report(f"{name}, {mode}", [outcome for pair in pairs for outcome in ask(api, *pair, mode)])


if __name__ == "__main__":
    main()
