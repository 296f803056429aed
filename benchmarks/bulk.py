"""Time and memory at ten times the size, and a body of a gigabyte: python -m benchmarks.bulk."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import httpx
import psutil

from benchmarks.filler import sentence
from benchmarks.service import Api, running_service
from notegrove.local.disk import megabytes_in
from tests.support.harness import environment


def measured(api: Api, work: Callable[[], object]) -> tuple[float, float, float]:
    """Seconds, and the peak megabytes of the service and of any command that ran."""
    service, peaks, started = psutil.Process(api.pid), [0, 0], time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not running.done():
            with suppress(psutil.Error):
                commands = [child for child in psutil.Process().children() if child.pid != api.pid]
                now = service.memory_info().rss, sum(command.memory_info().rss for command in commands)
                peaks = [max(pair) for pair in zip(peaks, now, strict=True)]
            time.sleep(0.02)
        running.result()
    return time.perf_counter() - started, peaks[0] / 2**20, peaks[1] / 2**20


def command(api: Api, verb: str, file: Path, namespace: str) -> None:
    arguments = [sys.executable, "-m", "notegrove", verb, str(file), "--namespace", namespace]
    subprocess.run(arguments, env=environment(url=api.url), check=True, capture_output=True)
    api.settle(namespace)


def steps(api: Api, folder: Path, notes: int) -> dict[str, Callable[[], object]]:
    chance, source, export = random.Random(notes), folder / f"{notes}.jsonl", folder / f"{notes}-export.jsonl"
    lines = (json.dumps({"content": sentence(chance), "session": f"s{at // 25}"}) for at in range(notes))
    source.write_text("\n".join(lines), encoding="utf-8")
    long = " ".join(sentence(chance) for _ in range(5 * notes))[: 200 * notes]
    return {
        "Import of notes": partial(command, api, "import", source, f"notes-{notes}"),
        "Export": partial(command, api, "export", export, f"notes-{notes}"),
        "Import of that export": partial(command, api, "import", export, f"copy-{notes}"),
        "One note of 200 characters for each": partial(api.load, [{"content": long}]),
    }


def send_gigabyte(api: Api, stated: bool) -> None:
    """This client sends it all before it reads the reply, which is the worst case for the service."""
    headers = {"Content-Type": "application/json"} | ({"Content-Length": str(2**30)} if stated else {})
    response = httpx.post(
        f"{api.url}/v1/notes", content=iter([b" " * 2**20] * 1024), headers=headers, trust_env=False
    )
    assert response.status_code == 413


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=500, help="the usual size")
    usual = parser.parse_args().notes
    with running_service() as api, tempfile.TemporaryDirectory() as folder:
        for work in steps(api, Path(folder), usual - 1).values():
            work()  # so that the usual size is not measured on a cold JVM
        print(f"| {usual:,} and {10 * usual:,} notes | Seconds | Ratio | Service, MB | Command, MB |")
        print("|---" * 5 + "|")
        small, large = steps(api, Path(folder), usual), steps(api, Path(folder), 10 * usual)
        for name in small:
            a, b = measured(api, small[name]), measured(api, large[name])
            cells = [
                f"{a[0]:.1f}; {b[0]:.1f}",
                f"{b[0] / a[0]:.1f}",
                *(f"{a[at]:.0f}; {b[at]:.0f}" for at in (1, 2)),
            ]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
        stored = megabytes_in(api.data_dir / "neo4j" / "data" / "databases" / "neo4j")
        notes = sum(each["notes"] for each in api.call("GET", "/v1/namespaces")["namespaces"])
        print(f"The store, with the long notes: {stored:.0f} MB for {notes:,} notes")
        for stated in (True, False):
            before = psutil.Process(api.pid).memory_info().rss / 2**20
            seconds, peak, _ = measured(api, partial(send_gigabyte, api, stated))
            print(
                f"1 GB, its length {'' if stated else 'not '}stated: {seconds:.1f} s, {peak - before:+.0f} MB at peak"
            )


if __name__ == "__main__":
    main()
