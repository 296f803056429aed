"""Mixed load on two API processes that share one Neo4j, and many namespaces: python -m benchmarks.load."""

import argparse
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

import psutil

from benchmarks.filler import WHERE, WHO, sentence
from benchmarks.service import Api, Refusal, running_service, shared_neo4j
from notegrove.local.login import Login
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


def client(number: int, urls: list[str], finished: threading.Event) -> tuple[Counter, list[float]]:
    chance, apis, own = random.Random(number), [Api(url) for url in urls], []
    outcomes, seconds = Counter(), []
    while not finished.is_set():
        [action], started = chance.choices(list(MIX), list(MIX.values())), time.perf_counter()
        try:
            act(chance.choice(apis), action, f"team-{number % SHARED_NAMESPACES}", own, chance)
            outcomes["200"] += 1
        except Refusal as refusal:
            outcomes["429" if refusal.status == 429 else f"{action}: {refusal}"] += 1
        seconds.append(time.perf_counter() - started)
    return outcomes, seconds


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--namespaces", type=int, default=3000)
    options = parser.parse_args()
    with shared_neo4j() as neo4j, running_service(**neo4j) as first, running_service(**neo4j) as second:
        finished = threading.Event()
        with ThreadPoolExecutor(options.clients) as pool:
            clients = [
                pool.submit(client, n, [first.url, second.url], finished) for n in range(options.clients)
            ]
            try:
                for minute in range(1, options.minutes + 1):
                    time.sleep(60)
                    held = [psutil.Process(api.pid).memory_info().rss // 2**20 for api in (first, second)]
                    print(f"Minute {minute}: {held[0]} and {held[1]} MB", flush=True)
            finally:
                finished.set()
        seconds = [one for each in clients for one in each.result()[1]]
        print(dict(sum((each.result()[0] for each in clients), Counter())))
        print(
            f"p50 {1000 * median(seconds):.0f} ms, p95 {1000 * quantiles(seconds, n=20)[-1]:.0f} ms",
            flush=True,
        )
        if options.namespaces:
            many_namespaces(
                [first, second],
                Login(neo4j["neo4j_uri"], "neo4j", neo4j["neo4j_password"], ""),
                options.namespaces,
            )


if __name__ == "__main__":
    main()
