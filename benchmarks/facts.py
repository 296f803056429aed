"""Precision and recall of the facts that are read from the stories: python -m benchmarks.facts."""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from urllib.parse import urlencode

from benchmarks.datasets import read_story
from benchmarks.service import Api, running_service
from notegrove.domain.proposals import EITHER_WAY
from training.lines import ENDS

STORIES = Path(__file__).parent / "stories"
# An LLM may choose these, which say the same.
ALIKE = {
    "has_spouse": "has_partner",
    "assigned_to": "owned_by",
    "prefers": "likes",
    "planned_for": "scheduled_for",
}


def current_edges(api: Api, namespace: str) -> list[dict]:
    listed = api.call("GET", "/v1/entities?" + urlencode({"namespace": namespace, "limit": 1000}))["entities"]
    edges = (
        edge | {"type": ALIKE.get(edge["type"], edge["type"])}
        for entity in listed
        for edge in api.post("/v1/graph/query", namespace=namespace, entity=entity["name"], dir="out")[
            "edges"
        ]
    )
    return [edge for edge in edges if edge["type"] in ENDS]


def _is_one_of(name: str, names: list[str]) -> bool:
    """One may hold the other, if it is at most three times as long."""
    own, *others = (re.sub(r"^(?:the|an?|my|our) ", "", each.casefold().strip()) for each in (name, *names))
    pairs = (sorted((own, other), key=len) for other in others)
    return any(short in long and len(long) <= 3 * len(short) for short, long in pairs)


def _states(edge: dict, fact: dict) -> bool:
    ends = edge["source"], edge["target"]
    return edge["type"] == fact["type"] and any(
        _is_one_of(source, fact["source"]) and _is_one_of(target, fact["target"])
        for source, target in ((ends, ends[::-1]) if fact["type"] in EITHER_WAY else (ends,))
    )


def score(api: Api, story: dict, namespace: str, verbose: bool = False) -> tuple[list[bool], list[bool]]:
    """Whether each edge is right, and whether each of the story's current facts is an edge."""
    edges = current_edges(api, namespace)
    right = [any(_states(edge, f) for f in story["facts"] if f["state"] != "ended") for edge in edges]
    current = [fact for fact in story["facts"] if fact["state"] == "current"]
    found = [any(_states(edge, fact) for edge in edges) for fact in current]
    for edge in (edge for edge, good in zip(edges, right, strict=True) if verbose and not good):
        print(
            "wrong:", *(edge[name] for name in ("source", "type", "target", "confidence", "quote")), sep="  "
        )
    for fact in (fact for fact, good in zip(current, found, strict=True) if verbose and not good):
        print("missing:", fact["source"][0], fact["type"], fact["target"][0], *fact["refs"], sep="  ")
    return right, found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="*", type=Path, default=sorted(STORIES.glob("*.json")))
    parser.add_argument("--url", help="a service that runs already, such as one with an LLM")
    parser.add_argument("--verbose", action="store_true", help="list what is wrong or missing")
    options = parser.parse_args()
    right, found = defaultdict(list), defaultdict(list)
    with running_service(options.url) as api:
        for path in options.stories:
            story = json.loads(path.read_text(encoding="utf-8"))
            edges, facts = score(api, story, api.load(read_story(path).notes), options.verbose)
            for group in (story["language"], "all"):
                right[group] += edges
                found[group] += facts
    print("| Stories | Facts | Precision | Recall |\n|---|---|---|---|")
    for group in sorted(found, reverse=True):
        print(f"| {group} | {len(found[group])} | {fmean(right[group]):.2f} | {fmean(found[group]):.2f} |")


if __name__ == "__main__":
    main()
