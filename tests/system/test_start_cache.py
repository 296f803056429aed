"""The fixtures have made the cache, as a service does behind its start."""

import os
import shutil
import subprocess
import sys

import psutil
import pytest

from harness import environment, wait_for
from notegrove.config.settings import Settings
from notegrove.local import java
from notegrove.local.jars import jar_directory, pinned_jars
from notegrove.local.start_cache import StartCache

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads a process's mapped files")

JARS = jar_directory(Settings().cache_dir.resolve(), pinned_jars())


@pytest.fixture
def other_jars(service, tmp_path):
    return shutil.copytree(JARS, tmp_path / JARS.name)


def test_neo4j_runs_from_the_cache(service):
    assert str(StartCache(JARS).path) in {mapped.path for mapped in service.java().memory_maps()}


def test_java_runs_with_a_damaged_cache_and_changed_jars_get_a_new_one(other_jars, tmp_path):
    cache, whole = StartCache(other_jars), StartCache(JARS).path.read_bytes()
    cache.path.write_bytes(whole[:100_000].ljust(len(whole), b"\0"))
    with java.spawn(
        [*cache.options, "-version"], home=tmp_path, jar_dir=JARS, log=tmp_path / "log"
    ) as process:
        assert cache.options and process.wait() == 0
    os.utime(next(other_jars.glob("*.jar")), (0, 0))
    assert StartCache(other_jars).options == []


def test_a_rehearsal_that_is_stopped_leaves_nothing_behind(other_jars, tmp_path):
    command = [sys.executable, "-m", "notegrove.app.rehearsal", tmp_path]
    with subprocess.Popen(command, env=environment()) as rehearsal:
        children = wait_for(psutil.Process(rehearsal.pid).children)
        rehearsal.terminate()
    assert rehearsal.returncode == 0 and not any(child.is_running() for child in children)
    assert {path.name for path in tmp_path.iterdir()} <= {JARS.name, "rehearsal.lock"}
