"""Search with a filter on metadata, beside a plain one: python -m benchmarks.filters.

A scripted embedder stands in, which leaves more of each search's time to the filter.
"""

import argparse
import random
import time
from collections import defaultdict
from statistics import median

from benchmarks.filler import sentence
from benchmarks.service import running_service
from tests.support.harness import scripted_models
from tests.support.scripted import ScriptedEndpoint

RARE, HITS, SEARCHES = 5, 10, 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=20_000)
    count, chance = parser.parse_args().notes, random.Random(0)
    rare = set(chance.sample(range(count), RARE))
    notes = [
        {
            "id": str(at),
            "content": sentence(chance),
            "session": str(at // 25),
            "metadata": {"team": "ops" if at in rare else "web", "number": at},
        }
        for at in range(count)
    ]
    cases = {
        "No filter": ({}, set(range(count))),
        "Five, by a value": ({"team": "ops"}, rare),
        "Five, by a range": ({"number": {"gte": count - RARE}}, set(range(count - RARE, count))),
        "One in twenty": ({"number": {"lt": count // 20}}, set(range(count // 20))),
        "Nearly all": ({"team": "web"}, set(range(count)) - rare),
    }
    times = defaultdict(list)
    with (
        ScriptedEndpoint() as embedder,
        running_service(**scripted_models(embedder), link_notes=False) as api,
    ):
        asked = {"namespace": api.load(notes), "track_hits": False, "top_k": HITS}
        for query in (sentence(chance) for _ in range(SEARCHES)):
            for name, (wanted, matching) in cases.items():
                started = time.perf_counter()
                hits = api.post("/v1/search", query=query, filters={"metadata": wanted}, **asked)["hits"]
                times[name].append(1000 * (time.perf_counter() - started))
                if len(matching & {int(hit["id"]) for hit in hits}) != min(HITS, len(matching)):
                    raise RuntimeError(f"{name}: a search missed notes that match")
    # The first half warms the JVM.
    usual = {name: median(each[SEARCHES // 2 :]) for name, each in times.items()}
    print("| Notes that the filter matches | p50, ms | Ratio |\n|---|---|---|")
    for name, milliseconds in usual.items():
        print(f"| {name} | {milliseconds:.1f} | {milliseconds / usual['No filter']:.1f} |")


if __name__ == "__main__":
    main()
