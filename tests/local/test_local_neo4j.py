"""Runs the real Neo4j. Launches are slow, so one story covers the three that matter."""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress

import httpx
import neo4j
import platformdirs
import psutil
import pytest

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

server = LocalNeo4j(Path(sys.argv[1]), Path(sys.argv[2]), maven_mirror=sys.argv[3] or None)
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


def query(login, text):
    """The first value of the result. The driver retries for as long as Neo4j is away."""
    patience = {"max_transaction_retry_time": 180, "retry_delay_multiplier": 1.1}
    with neo4j.GraphDatabase.driver(login.uri, auth=(login.user, login.password), **patience) as driver:
        return driver.execute_query(text).records[0][0]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_write_survives_the_death_of_the_service_and_then_of_neo4j(data_dir, run_python):
    # A first start that fails half-way and leaves half a store behind.
    with pytest.raises(StartupError, match=r"(?s)console\.log.*Invalid maximum heap size"):
        LocalNeo4j(data_dir, CACHE_DIR, maven_mirror=MIRROR, heap="plenty").launch()
    half_a_store = neo4j_home(data_dir) / "data" / "databases" / "system"
    half_a_store.mkdir(parents=True)
    (half_a_store / "neostore").write_bytes(b"cut short")

    unhelpful = {**os.environ, "LC_ALL": "C", "PATH": "", "JAVA_TOOL_OPTIONS": "-XX:+NoSuchOption"}
    service = run_python(SERVICE, data_dir, CACHE_DIR, MIRROR or "", env=unhelpful)
    leftover = psutil.Process(int(service.stdout.readline()))
    first_login = read_login(data_dir)
    query(first_login, "CREATE (n:Note {text: '团子'}) RETURN n.text")
    assert_is_private(data_dir, leftover)

    service.kill()
    service.wait()
    assert is_alive(leftover)

    server = LocalNeo4j(data_dir, CACHE_DIR)
    try:
        login = server.launch()
        assert not is_alive(leftover)
        assert login.password == first_login.password
        server.wait_until_ready()

        killed = psutil.Process(server.pid)
        killed.kill()
        assert query(login, "MATCH (n:Note) RETURN n.text") == "团子"
        restarted = psutil.Process(server.pid)
        assert restarted != killed
    finally:
        server.stop()
    assert not is_alive(restarted)
    assert server.pid is None
    server.stop()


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
