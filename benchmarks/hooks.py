"""What the prompt hook adds to its context call, and how long it takes with no service: python -m benchmarks.hooks."""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.filler import sentence
from benchmarks.service import running_service
from notegrove.integrations.hooks.projects import project_namespace
from tests.support.harness import free_port
from tests.support.hooked import Hooked

NOTES, PROMPTS = 500, 60


def milliseconds(work) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", help="a service that already runs")
    chance, times = random.Random(0), defaultdict(list)
    with tempfile.TemporaryDirectory() as home, running_service(parser.parse_args().url) as api:
        # A service that the hook starts finds no Neo4j there, and so stays away.
        away = {"neo4j_uri": f"bolt://127.0.0.1:{free_port()}", "neo4j_password": "none"}
        hooked = Hooked(Path(home), "claude-code", api.url, **away)
        project = hooked.project("shop")
        namespaces = [project_namespace(project, hooked.person), hooked.person]
        api.load(
            [{"content": sentence(chance), "session": str(at // 25)} for at in range(NOTES)], namespaces[0]
        )
        same = {"namespaces": namespaces, "max_tokens": 900, "in_sight": {"session": "claude-code:s"}}
        prompt = partial(hooked.send, "UserPromptSubmit", "s", project)
        for query in (sentence(chance) for _ in range(PROMPTS)):
            times["The prompt hook"].append(milliseconds(partial(prompt, prompt=query)))
            call = partial(api.post, "/v1/context", query=f"{query} ", track_hits=False, **same)
            times["Its context call alone"].append(milliseconds(call))
        hooked.configure(url=f"http://127.0.0.1:{free_port()}")
        for query in (sentence(chance) for _ in range(PROMPTS // 3)):
            times["The hook, with the service stopped"].append(milliseconds(partial(prompt, prompt=query)))
        for process in hooked.background():
            for each in (*process.children(), process):
                each.terminate()
        psutil.wait_procs(hooked.background())
        waiting = len(hooked.spool.waiting())
    print("| | p50, ms | Slowest, ms |\n|---|---|---|")
    for name, each in times.items():
        # The first third warms the JVM.
        measured = each[-2 * PROMPTS // 3 :]
        print(f"| {name} | {median(measured):.0f} | {max(measured):.0f} |")
    print(f"{waiting} of {PROMPTS + PROMPTS // 3} prompts wait in the spool.")


if __name__ == "__main__":
    main()
