"""Runs the real Neo4j. tests/process has its crashes and restarts."""

import os
import subprocess
import sys
from contextlib import ExitStack

import httpx
import platformdirs
import psutil
import pytest

from harness import QUICK_JAVA, cypher
from notegrove.core.errors import StartupError
from notegrove.local import java
from notegrove.local.login import login_file, neo4j_home, read_login
from notegrove.local.server import LocalNeo4j

CACHE_DIR = platformdirs.user_cache_path("notegrove")
MIRROR = os.environ.get("NOTEGROVE_MAVEN_MIRROR")
SERVICE = """
import sys
from pathlib import Path
from notegrove.local.server import LocalNeo4j

server = LocalNeo4j(Path(sys.argv[1]), Path(sys.argv[2]), maven_mirror=sys.argv[3] or None, java_options=sys.argv[4:])
server.launch()
server.wait_until_ready()
print(server.pid, flush=True)
sys.stdin.read()
"""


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


def test_neo4j_starts_privately_after_a_failed_first_start_and_in_any_environment(data_dir, run_python):
    # A first start that fails half-way and leaves half a store behind.
    with pytest.raises(StartupError, match=r"(?s)console\.log.*Invalid maximum heap size"):
        LocalNeo4j(data_dir, CACHE_DIR, maven_mirror=MIRROR, heap="plenty").launch()
    half_a_store = neo4j_home(data_dir) / "data" / "databases" / "system"
    half_a_store.mkdir(parents=True)
    (half_a_store / "neostore").write_bytes(b"cut short")

    unhelpful = {**os.environ, "LC_ALL": "C", "PATH": "", "JAVA_TOOL_OPTIONS": "-XX:+NoSuchOption"}
    service = run_python(SERVICE, data_dir, CACHE_DIR, MIRROR or "", QUICK_JAVA, env=unhelpful)
    leftover = psutil.Process(int(service.stdout.readline()))
    first_login = read_login(data_dir)
    assert cypher(first_login, "CREATE (n:Note {text: '团子'}) RETURN n.text AS text") == [{"text": "团子"}]
    assert_is_private(data_dir, leftover)

    service.kill()
    service.wait()
    assert not java.has_ended(leftover, 0)
    java.end_leftovers(neo4j_home(data_dir))
    assert java.has_ended(leftover, 0)


def assert_is_private(data_dir, process):
    login = read_login(data_dir)
    browser = httpx.get(f"{login.http_url}/browser/", trust_env=False, timeout=60)
    assert "Neo4j Browser" in browser.text
    assert browser.headers["Content-Security-Policy"].startswith("default-src 'self'; img-src 'self' data:;")
    addresses = {connection.laddr.ip.removeprefix("::ffff:") for connection in process.net_connections()}
    assert addresses == {"127.0.0.1"}
    if os.name == "posix":
        assert login_file(data_dir).stat().st_mode & 0o077 == 0
        assert os.getpgid(process.pid) != os.getpgid(0)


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
