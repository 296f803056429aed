"""What needs no running Neo4j. tests/process has its starts, crashes and restarts."""

import os
import subprocess
import sys
from contextlib import ExitStack

import platformdirs
import pytest

from notegrove.contract.errors import StartupError
from notegrove.local import java
from notegrove.local.login import neo4j_home, read_login
from notegrove.local.server import LocalNeo4j

CACHE_DIR = platformdirs.user_cache_path("notegrove")
MIRROR = os.environ.get("NOTEGROVE_MAVEN_MIRROR")


@pytest.fixture
def data_dir(tmp_path):
    data_dir = tmp_path / "我的 记忆"
    yield data_dir
    java.end_leftovers(neo4j_home(data_dir))


@pytest.fixture
def run_python():
    with ExitStack() as stack:

        def run(code, *arguments, **options):
            command = [sys.executable, "-c", code, *arguments]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield run


def test_only_our_own_leftovers_are_ended(tmp_path, run_python):
    home = tmp_path / "home"
    home.mkdir()
    ours = run_python("input()", java.MARKER, cwd=home)
    other_home = run_python("input()", java.MARKER, cwd=tmp_path)
    other_program = run_python("input()", cwd=home)
    java.end_leftovers(home)
    assert ours.poll() is not None
    assert other_home.poll() is None
    assert other_program.poll() is None


def test_a_store_that_lost_its_password_is_left_alone(data_dir):
    store = neo4j_home(data_dir) / "data" / "databases"
    store.mkdir(parents=True)
    assert read_login(data_dir) is None
    with pytest.raises(StartupError, match=r"login\.json is missing"):
        LocalNeo4j(data_dir, CACHE_DIR, maven_mirror=MIRROR).launch()
    assert store.exists()
