"""One tenant searches while another sends the heaviest requests allowed: python -m benchmarks.neighbours."""

import argparse
import json
import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import quantiles

import httpx
import psutil

from benchmarks.filler import sentence
from benchmarks.service import Api, running_service, shared_neo4j
from notegrove.contract import limits

QUIET, HEAVY = "quiet", "heavy"
WARMING_SEARCHES = 1_500
chance = random.Random(0)


def prose(characters: int) -> str:
    return " ".join(sentence(chance) for _ in range(characters // 30))[:characters]


def facts() -> list[dict]:
    return [
        {
            "content": f"Batch {n}",
            "relations": [
                {"source": f"a{n} {at}", "type": "blocks", "target": f"b{n} {at}"}
                for at in range(limits.ITEMS_PER_NOTE)
            ],
        }
        for n in range(limits.ITEMS_PER_REQUEST // limits.ITEMS_PER_NOTE)
    ]


def longest(make: Callable[[int], str], count: int) -> list[dict]:
    return [{"content": make(limits.NOTE_CHARACTERS)[: limits.NOTE_CHARACTERS], "session": "s"}] * count


# Each gives a path and a body. Searches run on what the request before them has stored.
REQUESTS: dict[str, Callable[[], tuple[str, dict]]] = {
    "1,000 notes": lambda: (
        "/v1/notes",
        {"notes": [{"content": prose(600), "session": "s"} for _ in range(1000)]},
    ),
    "Longest query, 200 hits, deep": lambda: (
        "/v1/search",
        {"query": prose(limits.QUERY_CHARACTERS), "top_k": 200, "mode": "deep"},
    ),
    "50,000 relations": lambda: ("/v1/notes", {"notes": facts()}),
    "One fact, 1,000 times": lambda: (
        "/v1/notes",
        {
            "notes": [
                {
                    "content": "Ana lives in Oslo",
                    "relations": [{"source": "Ana", "type": "lives_in", "target": "Oslo"}],
                }
            ]
            * 1000
        },
    ),
    "Largest metadata": lambda: (
        "/v1/notes",
        {"notes": [{"content": "Log", "session": "s", "metadata": {"lines": ["x" * 20] * 10_000}}] * 120},
    ),
    "Refused 32 MB": lambda: ("/v1/notes", {"notes": facts() * 9}),
    "Runs of marks": lambda: (
        "/v1/notes",
        {"notes": longest(lambda n: "a" + "\u0301" * (n // 2) + "\u0316" * (n // 2), 7)},
    ),
    "Runs of question marks": lambda: (
        "/v1/notes",
        {"notes": longest(lambda n: ("?" * 340 + " " * 340 + "a. ") * 3000, 15)},
    ),
    "15 longest notes": lambda: ("/v1/notes", {"notes": longest(prose, 15)}),
    "Search among those": lambda: ("/v1/search", {"query": sentence(chance), "top_k": 200}),
}


def p95(api: Api, seconds: float) -> float:
    """In ms. A search that fails raises."""
    times, deadline = [], time.monotonic() + seconds
    while (started := time.monotonic()) < deadline:
        api.post("/v1/search", namespace=QUIET, query=sentence(chance))
        times.append(1000 * (time.monotonic() - started))
        time.sleep(0.02)
    return quantiles(times, n=20)[-1]


def send(url: str, body: bytes, finished: threading.Event) -> list[int]:
    statuses, headers = [], {"Content-Type": "application/json"}
    with suppress(httpx.TransportError), httpx.Client(timeout=None, trust_env=False) as client:
        while not finished.is_set():
            statuses.append(client.post(url, content=body, headers=headers).status_code)
    return statuses


def beside(api: Api, path: str, body: dict, senders: int, seconds: float) -> tuple[float, Counter]:
    """It ends by killing the service, as the heaviest requests take minutes."""
    data, finished = json.dumps(body | {"namespace": HEAVY}, ensure_ascii=False).encode(), threading.Event()
    with ThreadPoolExecutor(senders) as pool:
        sending = [pool.submit(send, api.url + path, data, finished) for _ in range(senders)]
        try:
            busy = p95(api, seconds)
        finally:
            finished.set()
            psutil.Process(api.pid).kill()
    return busy, Counter(status for sender in sending for status in sender.result())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--only", nargs="*", choices=REQUESTS, default=REQUESTS)
    parser.add_argument("--senders", type=int, default=4)
    options = parser.parse_args()
    with shared_neo4j() as neo4j:
        with running_service(**neo4j) as api:
            api.load([{"content": sentence(chance)} for _ in range(500)], QUIET)
            for _ in range(WARMING_SEARCHES):
                api.post("/v1/search", namespace=QUIET, query=sentence(chance))
            idle = p95(api, options.seconds)
        print("| The other tenant sends | p95, ms | Ratio | Its replies meanwhile |\n|---|---|---|---|")
        print(f"| Nothing | {idle:.0f} | | |")
        for name in options.only:
            path, body = REQUESTS[name]()
            with running_service(**neo4j) as api:
                if path == "/v1/notes":
                    api.call("DELETE", f"/v1/namespaces/{HEAVY}")
                busy, statuses = beside(api, path, body, options.senders, options.seconds)
            print(f"| {name} | {busy:.0f} | {busy / idle:.1f} | {dict(statuses)} |", flush=True)


if __name__ == "__main__":
    main()
