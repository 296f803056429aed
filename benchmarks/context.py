"""How much of what a question needs is in 400 tokens of context: python -m benchmarks.context [STORIES]."""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.datasets import Conversation, read_story
from benchmarks.facts import STORIES
from benchmarks.service import Api, running_service

TOKENS = 400


def score(api: Api, story: Conversation, namespace: str) -> dict[str, list[float]]:
    """By kind of question. One that needs no memory scores if the context is empty."""
    labels = api.labels(namespace)
    scores = defaultdict(list)
    for question in story.questions:
        asked = {"namespace": namespace, "query": question.text, "now": story.now, "track_hits": False}
        reply = api.post("/v1/context", max_tokens=TOKENS, **asked)
        cited = {
            labels.get(at)
            for at in reply["note_ids"] + [at for fact in reply["facts"] for at in fact["note_ids"]]
        }
        need = question.evidence
        scores[question.category].append(len(cited & need) / len(need) if need else not reply["text"])
        if need:
            scores["notes in a context"].append(len(reply["note_ids"]))
        if question.outdated:
            found = (labels.get(hit["id"]) for hit in api.post("/v1/search", **asked)["hits"])
            first = next((label for label in found if label in need | question.outdated), None)
            scores["current before outdated"].append(first in need)
        if question.category == "unchanged":
            best = api.post("/v1/search", **asked)["hits"][0]
            scores["unchanged answer first"].append(labels.get(best["id"]) in need)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="*", type=Path, default=sorted(STORIES.glob("*.json")))
    parser.add_argument("--url", help="measure this running service instead of a fresh one")
    options = parser.parse_args()
    scores = defaultdict(list)
    with running_service(options.url) as api:
        for story in map(read_story, options.stories):
            for kind, values in score(api, story, api.load(story.notes)).items():
                scores[kind] += values
    print("| Measure | Questions | Mean |\n|---|---|---|")
    for kind, values in sorted(scores.items()):
        print(f"| {kind} | {len(values)} | {fmean(values):.2f} |")


if __name__ == "__main__":
    main()
