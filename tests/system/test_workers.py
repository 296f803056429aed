import subprocess
import sys

import pytest

from harness import Service, emptied, environment, wait_for
from stand_in import BOILER, INVOICE, REPAIR, VIOLIN, Memory, history, settled


@pytest.fixture(scope="module")
def served(spare_neo4j, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    with Service(folder / "data", emptied(spare_neo4j), workers=False) as running:
        yield running


@pytest.fixture(scope="module")
def workers(served, llm):
    """Starts `notegrove worker` until as many run as are asked for."""
    settings = environment(
        data_dir=served.data_dir, llm_base_url=llm.url, llm_model="m", job_lease_seconds=2, **served.settings
    )
    started = []

    def exactly(count):
        running = [process for process in started if process.poll() is None]
        for process in running[count:]:
            process.terminate()
            process.wait(60)
        for _ in range(count - len(running)):
            running.append(subprocess.Popen([sys.executable, "-m", "notegrove", "worker"], env=settings))
            started.append(running[-1])
        return running[:count]

    yield exactly
    exactly(0)


def test_a_worker_killed_mid_job_is_replaced_and_the_job_is_done_once(served, model, workers):
    workers(0)
    memory, gate = Memory(served), model.hold("describe")
    [boiler] = memory.add(BOILER)
    assert memory.status()["jobs"]["pending"] == 1 and memory.note(boiler)["keywords"] == []
    [first] = workers(1)
    gate.reached()
    first.kill()
    first.wait()
    workers(1)
    memory.settle()
    assert memory.note(boiler)["context"].startswith("Described")
    assert [revision["cause"] for revision in history(memory, boiler)] == ["describe"]
    assert len(model.asked("describe")) == 2


def test_two_workers_that_evolve_one_neighbour_lose_no_update(served, model, workers):
    workers(2)
    memory = Memory(served)
    [boiler] = settled(memory, BOILER)
    stale = model.hold("evolve")
    memory.add(REPAIR)
    stale.reached()
    memory.add(INVOICE)
    wait_for(lambda: INVOICE["content"] in memory.note(boiler)["context"])
    stale.open()
    # With both workers held at later jobs, the first has tried to commit its stale result.
    both = model.hold("describe", calls=2)
    memory.add(VIOLIN, "Tomatoes need more sun.")
    both.reached()
    both.open()
    memory.settle()
    context = memory.note(boiler)["context"]
    assert REPAIR["content"] in context and INVOICE["content"] in context
    versions = [revision["version"] for revision in history(memory, boiler)]
    assert versions == list(range(len(versions), 0, -1))
