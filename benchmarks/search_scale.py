"""Latency as a namespace grows and during an import, and the room that it takes.

python -m benchmarks.search_scale --locomo FILE

Two services start with the same 1,000 notes, and one of them gets filler. They answer the same requests in turn,
so that both are as warm and a change in the machine's speed reaches them alike.
"""

import asyncio
import random
import threading
import time
from collections.abc import Callable
from itertools import cycle
from statistics import median, quantiles

import psutil

from benchmarks.datasets import read_locomo
from benchmarks.filler import sentence
from benchmarks.filling import fill
from benchmarks.recall import data_options
from benchmarks.service import Api, running_service
from notegrove.local.disk import megabytes_in

NAMESPACE, SMALLEST = "growing", 1_000
WARMING_ROUNDS = 5

Call = Callable[[Api, str], object]
CALLS: dict[str, tuple[Call, int]] = {
    "Search": (lambda api, text: api.post("/v1/search", namespace=NAMESPACE, query=text), 400),
    "Context": (lambda api, text: api.post("/v1/context", namespace=NAMESPACE, query=text), 200),
    "A write": (
        lambda api, text: api.post(
            "/v1/notes",
            namespace=NAMESPACE,
            notes=[{"content": sentence(random.Random(text)), "session": "s"}],
        ),
        60,
    ),
    "A page of notes": (lambda api, _: api.call("GET", f"/v1/notes?namespace={NAMESPACE}"), 20),
    "A page of conversations": (
        lambda api, _: api.call("GET", f"/v1/sessions?namespace={NAMESPACE}"),
        5,
    ),
    "Status": (lambda api, _: api.call("GET", f"/v1/status?namespace={NAMESPACE}"), 5),
}
SEARCH = CALLS["Search"][0]


def milliseconds(call: Call, api: Api, text: str) -> float:
    started = time.perf_counter()
    call(api, text)
    return 1000 * (time.perf_counter() - started)


def in_turn(call: Call, apis: list[Api], texts: list[str]) -> list[float]:
    """The p50 of each service."""
    return list(
        map(median, zip(*([milliseconds(call, api, text) for api in apis] for text in texts), strict=True))
    )


def java_of(api: Api) -> psutil.Process:
    [java] = [child for child in psutil.Process(api.pid).children() if "java" in child.name()]
    return java


def wait_for_quiet(api: Api) -> None:
    """Until Neo4j has finished merging its index segments."""
    while java_of(api).cpu_percent(interval=2) > 15:
        pass


def during_import(api: Api, turns: list[dict], questions: list[str]) -> None:
    idle = quantiles([milliseconds(SEARCH, api, text) for text in questions], n=20)[-1]
    importing = threading.Thread(target=Api(api.url).load, args=[turns])
    importing.start()
    taken, asked = [], cycle(questions)
    while importing.is_alive():
        taken.append(milliseconds(SEARCH, api, next(asked)))
    busy = quantiles(taken, n=20)[-1]
    print(
        f"Search p95: {idle:.1f} ms idle, {busy:.1f} ms during an import and its jobs; ratio {busy / idle:.2f}"
    )


def compare(small: Api, large: Api, size: int, questions: list[str], unasked: list[str]) -> None:
    in_turn(SEARCH, [small, large], questions)
    print(f"\n| p50, ms | {SMALLEST:,} notes | {size:,} | Ratio |\n|---|---|---|---|")
    for name, (call, count) in CALLS.items():
        before, after = in_turn(call, [small, large], unasked[:count])
        print(f"| {name} | {before:.1f} | {after:.1f} | {after / before:.2f} |", flush=True)
        for api in (small, large):
            api.settle(NAMESPACE)
    store = large.data_dir / "neo4j" / "data" / "databases" / "neo4j"
    vectors = sum(map(megabytes_in, (store / "schema" / "index").glob("vector*")))
    service, java = (each.memory_info().rss / 2**20 for each in (psutil.Process(large.pid), java_of(large)))
    print(
        f"The store: {megabytes_in(store):,.0f} MB, of which vector indexes {vectors:,.0f}. "
        f"In memory: the service {service:,.0f} MB, and Neo4j {java:,.0f} with its mapped files",
        flush=True,
    )


def main() -> None:
    parser = data_options(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    options = parser.parse_args()
    conversations = read_locomo(options.locomo)
    turns = [note | {"session": f"{c.name} {note['session']}"} for c in conversations for note in c.notes]
    questions = [question.text for c in conversations for question in c.answerable]
    random.Random(0).shuffle(questions)
    # Those on the clock have not been asked before, so what they find is in no cache for that reason.
    warming, unasked = questions[: len(questions) // 2], questions[len(questions) // 2 :]
    # The filler's sessions must not end, which would queue jobs for all of it.
    lasting = {"session_idle_minutes": 10_000}
    with running_service(**lasting) as small, running_service(**lasting) as large:
        for api in (small, large):
            api.load(turns[:SMALLEST], NAMESPACE)
        # An assistant's turns are not read for facts, and only their vectors are wanted.
        model = large.load([turn | {"role": "assistant"} for turn in turns])
        in_turn(SEARCH, [small, large], WARMING_ROUNDS * warming)
        filled = SMALLEST
        for size in options.sizes:
            started = time.perf_counter()
            asyncio.run(fill(large.data_dir, NAMESPACE, turns, model, range(filled, size)))
            wait_for_quiet(large)
            print(f"\nFilled to {size:,} in {time.perf_counter() - started:,.0f} s", flush=True)
            compare(small, large, filled := size, warming, unasked)
        during_import(large, turns[:300], unasked)


if __name__ == "__main__":
    main()
