"""Mixed load on two API processes that share one Neo4j, and many namespaces: python -m benchmarks.load.

With --baseline, a clone at another commit gets the same load first.
"""

import argparse
import random
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

import psutil

from benchmarks.filler import WHERE, WHO, sentence
from benchmarks.service import Api, Refusal, running_service
from notegrove.local.login import Login, read_login
from tests.support.harness import cypher

MIX = {
    "search": 35,
    "context": 10,
    "deep": 2,
    "add": 25,
    "list": 8,
    "graph": 8,
    "read": 4,
    "edit": 4,
    "erase": 4,
}
SHARED_NAMESPACES = 8


def act(api: Api, action: str, namespace: str, own: list[str], chance: random.Random) -> None:
    """`own` has the ids of this client's notes. Each is used on whichever process comes next."""
    query = f"What did {chance.choice(WHO)} do in {chance.choice(WHERE)}?"
    if action in ("search", "deep"):
        api.post("/v1/search", namespace=namespace, query=query, mode="deep" if action == "deep" else "fast")
    elif action == "context":
        api.post("/v1/context", namespace=namespace, query=query)
    elif action == "list":
        api.call("GET", f"/v1/notes?namespace={namespace}&limit=20")
    elif action == "graph":
        api.post("/v1/graph/query", namespace=namespace, entity=chance.choice(WHO), depth=2)
    elif action == "add" or not own:
        home = {"source": chance.choice(WHO), "type": "lives_in", "target": chance.choice(WHERE)}
        note = {"content": sentence(chance), **chance.choice([{"session": "chat"}, {"relations": [home]}])}
        [result] = api.post("/v1/notes", namespace=namespace, notes=[note])["results"]
        assert result["status"] != "refused", result
        own += [result["id"]] * (result["status"] == "stored")
    elif action == "read":
        api.call("GET", f"/v1/notes/{own[-1]}?namespace={namespace}")
    elif action == "edit":
        api.call(
            "PATCH", f"/v1/notes/{chance.choice(own)}", {"namespace": namespace, "content": sentence(chance)}
        )
    else:
        api.call("DELETE", f"/v1/notes/{own.pop(chance.randrange(len(own)))}?namespace={namespace}")


@dataclass(frozen=True)
class Request:
    action: str
    outcome: str
    seconds: float


def client(number: int, urls: list[str], finished: threading.Event) -> list[Request]:
    chance, apis, own, requests = random.Random(number), [Api(url) for url in urls], [], []
    while not finished.is_set():
        [action], started = chance.choices(list(MIX), list(MIX.values())), time.perf_counter()
        try:
            act(chance.choice(apis), action, f"team-{number % SHARED_NAMESPACES}", own, chance)
            outcome = "200"
        except Refusal as refusal:
            outcome = "429" if refusal.status == 429 else f"{action}: {refusal}"
        requests.append(Request(action, outcome, time.perf_counter() - started))
    return requests


def p95(seconds: list[float]) -> float:
    return quantiles(seconds, n=20)[-1]


def under_load(apis: list[Api], clients: int, minutes: float) -> tuple[float, float]:
    """The successful requests a second, and the p95 of all in seconds."""
    finished, started = threading.Event(), time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(client, n, [api.url for api in apis], finished) for n in range(clients)]
        try:
            time.sleep(60 * minutes)
        finally:
            finished.set()
    elapsed, requests = time.perf_counter() - started, [one for each in running for one in each.result()]
    outcomes, times = Counter(request.outcome for request in requests), defaultdict(list)
    for request in requests:
        times[request.action].append(request.seconds)
    times["all"] = [request.seconds for request in requests]
    print("| Action | Requests | p50, ms | p95, ms |\n|---|---|---|---|")
    for action in (*MIX, "all"):
        own = times[action]
        print(f"| {action} | {len(own):,} | {1000 * median(own):.0f} | {1000 * p95(own):.0f} |")
    held = [psutil.Process(api.pid).memory_info().rss // 2**20 for api in apis]
    print(
        f"{outcomes['200'] / elapsed:.1f} a second: {dict(outcomes)}. The processes hold {held} MB",
        flush=True,
    )
    return outcomes["200"] / elapsed, p95(times["all"])


def after_load(api: Api) -> None:
    namespaces, started = [f"team-{number}" for number in range(SHARED_NAMESPACES)], time.perf_counter()
    waiting = sum(sum(api.call("GET", f"/v1/status?namespace={n}")["jobs"].values()) for n in namespaces)
    for namespace in namespaces:
        api.settle(namespace)
    print(f"{waiting:,} jobs were left, and done {time.perf_counter() - started:.0f} s later", flush=True)


def many_namespaces(apis: list[Api], login: Login, count: int) -> None:
    def fill(share: int) -> None:
        api = Api(apis[share % 2].url)
        for number in range(share, count, 8):
            api.post(
                "/v1/notes", namespace=f"user-{number}", notes=[{"content": f"Locker {number} is mine."}]
            )

    before = cypher(login, "SHOW INDEXES YIELD name")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(fill, range(8)))
    hits = apis[0].post("/v1/search", namespace="user-7", query="locker")["hits"]
    assert [hit["content"] for hit in hits] == ["Locker 7 is mine."]
    after = cypher(login, "SHOW INDEXES YIELD name")
    print(f"Indexes: {len(before)} before {count:,} namespaces, and {len(after)} after", flush=True)


def measure(options: argparse.Namespace, checkout: Path | None) -> tuple[float, float]:
    print(f"\nMeasuring {checkout or 'this checkout'}", flush=True)
    with running_service(checkout=checkout) as first:
        login = read_login(first.data_dir)
        with running_service(checkout=checkout, neo4j_uri=login.uri, neo4j_password=login.password) as second:
            result = under_load([first, second], options.clients, options.minutes)
            after_load(first)
            if options.namespaces and not checkout:
                many_namespaces([first, second], login, options.namespaces)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--namespaces", type=int, default=3000)
    parser.add_argument("--baseline", type=Path, metavar="CLONE")
    options = parser.parse_args()
    if options.baseline and not (options.baseline / "service" / "notegrove").is_dir():
        parser.error(f"{options.baseline} is not a clone of notegrove")
    before = options.baseline and measure(options, options.baseline)
    rate, tail = measure(options, None)
    if before:
        print(
            f"Against the baseline: {rate / before[0]:.2f} times the rate, {tail / before[1]:.2f} times the p95"
        )


if __name__ == "__main__":
    main()
