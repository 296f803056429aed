"""How soon a restart answers, beside Neo4j alone on the same store: python -m benchmarks.restart."""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.service import Api, prepare_machine
from notegrove.app.neo4j import launched
from notegrove.config.settings import Settings
from notegrove.local.login import read_login
from tests.support.harness import Service, cypher


def neo4j_alone(data_dir: Path) -> float:
    started = time.perf_counter()
    with launched(Settings(), data_dir) as (_, server):
        server.wait_until_ready()
        cypher(read_login(data_dir), "RETURN 1")
        return time.perf_counter() - started


def service(data_dir: Path, **settings: object) -> tuple[float, float]:
    """Until it is ready, and until it has answered a first search."""
    started = time.perf_counter()
    with Service(data_dir, neo4j_java_options="", **settings) as running:
        ready = time.perf_counter() - started
        reply = running.http.post(
            "/v1/search", json={"namespace": "demo", "query": "what blocks the launch?"}
        )
        assert reply.json()["hits"]
        return ready, time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    prepare_machine()
    with tempfile.TemporaryDirectory() as folder:
        data_dir = Path(folder) / "data"
        with Service(data_dir, flags=["--demo"]) as first:
            Api(first.url).settle("demo")
        times = [(neo4j_alone(data_dir), *service(data_dir)) for _ in range(rounds)]
        alone, ready, searched = map(median, zip(*times, strict=True))
        print(f"Neo4j alone answers after {alone:.1f} s")
        print(f"notegrove is ready after {ready:.1f} s, {ready - alone:.1f} s later")
        print(f"It has answered a search after {searched:.1f} s")
        print(
            "Without the start cache: {:.1f} s and {:.1f} s".format(
                *service(data_dir, neo4j_start_cache=False)
            )
        )


if __name__ == "__main__":
    main()
