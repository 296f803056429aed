"""How dedup and graph queries grow with the store: python -m benchmarks.graph_scale."""

import argparse
import random
import secrets
import time
from collections.abc import Callable
from statistics import median

from benchmarks.filler import sentence
from benchmarks.service import Api, running_service


def alternating_p50(calls: dict[int, Callable[[], object]], rounds: int) -> dict[int, float]:
    """The calls take turns, so that warming up and noise reach them alike."""
    times = {size: [] for size in calls}
    for _ in range(2 * rounds):
        for size, call in calls.items():
            started = time.perf_counter()
            call()
            times[size].append(1000 * (time.perf_counter() - started))
    return {size: median(taken[rounds:]) for size, taken in times.items()}


def show(what: str, p50: dict[int, float]) -> None:
    (small, quick), (large, slow) = p50.items()
    print(
        f"{what}: {quick:.1f} ms at {small:,}, {slow:.1f} ms at {large:,}; ratio {slow / quick:.2f}",
        flush=True,
    )


def writes(api: Api, chance: random.Random) -> None:
    """The namespace is the whole store, so that the indexes grow too."""
    namespace, stored, p50 = f"benchmark-{secrets.token_hex(4)}", 0, {}

    def write() -> None:
        api.post("/v1/notes", namespace=namespace, notes=[{"content": sentence(chance)}])

    # The JVM compiles the write path during these, and would otherwise flatter the ratio.
    for _ in range(1_000):
        write()
        stored += 1
    for size in (2_000, 20_000):
        api.load([{"content": sentence(chance)} for _ in range(size - stored)], namespace)
        p50 |= alternating_p50({size: write}, 150)
        stored = size
    show("A write with dedup, by notes", p50)


def hubs(api: Api) -> None:
    calls = {}
    for size in (100, 10_000):
        edges = [{"source": f"Task {at}", "type": "blocks", "target": "Hub"} for at in range(size)]
        namespace = api.load(
            [{"content": f"Batch {at}", "relations": edges[at : at + 10]} for at in range(0, size, 10)]
        )
        calls[size] = lambda namespace=namespace: api.post(
            "/v1/graph/query", namespace=namespace, entity="Hub"
        )
    print("The large hub's reply is capped:", calls[10_000]()["truncated"])
    show("A graph query, by edges", alternating_p50(calls, 100))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="measure this running service instead of a fresh one")
    with running_service(parser.parse_args().url) as api:
        writes(api, random.Random(0))
        hubs(api)


if __name__ == "__main__":
    main()
