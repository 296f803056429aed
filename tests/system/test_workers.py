import subprocess
import sys

import pytest

from harness import Service, emptied, environment, wait_for
from stand_in import BOILER, INVOICE, REPAIR, VIOLIN, Memory, history, settled


@pytest.fixture(scope="module")
def served(spare_neo4j, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    with Service(folder / "data", emptied(spare_neo4j), workers=False, read_facts=False) as running:
        yield running


@pytest.fixture(scope="module")
def workers(served, llm):
    """Starts `notegrove worker` until as many run as are asked for."""
    settings = environment(
        data_dir=served.data_dir,
        llm_base_url=llm.url,
        llm_model="m",
        job_lease_seconds=2,
        llm_window_seconds=0,
        llm_window_notes=1,
        **served.settings,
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
    memory, gate = Memory(served), model.hold("window")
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
    assert len(model.asked("window")) == 2


def test_two_workers_that_evolve_one_neighbour_lose_no_update(served, model, workers):
    workers(2)
    memory = Memory(served)
    [boiler] = settled(memory, BOILER)
    stale = model.hold("window")
    memory.add(REPAIR)
    stale.reached()
    memory.add(INVOICE)
    wait_for(lambda: INVOICE["content"] in memory.note(boiler)["context"])
    stale.open()
    # With both workers held at later jobs, the first has tried to commit its stale result.
    both = model.hold("window", calls=2)
    memory.add(VIOLIN, "Tomatoes need more sun.")
    both.reached()
    both.open()
    memory.settle()
    context = memory.note(boiler)["context"]
    assert REPAIR["content"] in context and INVOICE["content"] in context
    versions = [revision["version"] for revision in history(memory, boiler)]
    assert versions == list(range(len(versions), 0, -1))


def test_notes_that_come_one_by_one_wait_to_fill_a_window(served, model, llm, workers):
    workers(0)
    settings = {"llm_base_url": llm.url, "llm_model": "m", "llm_window_notes": 3, "llm_window_seconds": 600}
    with Service(served.data_dir, served.login, read_facts=False, **settings) as gathering:
        memory = Memory(gathering)
        for note in (BOILER, VIOLIN, REPAIR, INVOICE):
            [note_id] = memory.add(note)
            wait_for(lambda: memory.note(note_id)["keywords"])  # noqa: B023
        wait_for(lambda: memory.status()["usage"]["calls"])
        assert [len(call.texts) for call in model.calls] == [3]
        assert f"describe:{note_id}" in [
            job["id"] for job in memory.get("/v1/jobs", status="pending")["jobs"]
        ]
        memory.delete(f"/v1/namespaces/{memory.namespace}")
