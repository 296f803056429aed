"""The fixtures that start Neo4j or a service. One plugin, so that all folders share each of them."""

import io
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from harness import QUICK_JAVA, Memory, Service, emptied, scripted_models
from notegrove.app.rehearsal import make_start_cache
from notegrove.cli.main import main
from notegrove.config.settings import Settings
from notegrove.local.login import read_login
from notegrove.local.server import LocalNeo4j
from scripted import ScriptedEndpoint


@pytest.fixture(scope="session")
def start_cache():
    """It saves more than it takes, as the tests start Neo4j often."""
    make_start_cache(Settings().cache_dir)


@pytest.fixture(scope="session")
def service(tmp_path_factory, start_cache):
    """The service with its defaults. NOTEGROVE_TEST_DATA_DIR borrows a Neo4j that already runs there."""
    folder = tmp_path_factory.mktemp("service")
    borrowed = os.environ.get("NOTEGROVE_TEST_DATA_DIR")
    data_dir, login = (
        (Path(borrowed), read_login(Path(borrowed))) if borrowed else (folder / "我的 data", None)
    )
    with Service(data_dir, login, ["--demo"], folder / "service.log") as running:
        yield running


@pytest.fixture
def memory(service):
    return Memory(service)


@pytest.fixture
def demo(service):
    return Memory(service, "demo")


@pytest.fixture(scope="session")
def spare_neo4j(tmp_path_factory, start_cache):
    server = LocalNeo4j(
        tmp_path_factory.mktemp("spare"), Settings().cache_dir, java_options=QUICK_JAVA.split()
    )
    try:
        login = server.launch()
        server.wait_until_ready()
        yield login
    finally:
        server.stop()


@pytest.fixture
def empty_neo4j(spare_neo4j):
    """A Neo4j with no store in it, for tests that need another embedder or the job queue to themselves."""
    return emptied(spare_neo4j)


@pytest.fixture(scope="module")
def embedder():
    with ScriptedEndpoint() as server:
        yield server


@pytest.fixture(scope="module")
def team(spare_neo4j, embedder, tmp_path_factory):
    """Two services with a key that start together on one empty store. The second goes through routing."""
    folder, login = tmp_path_factory.mktemp("team"), emptied(spare_neo4j)
    shared = {
        **scripted_models(embedder),
        "api_key": "sesame",
        "rules_dir": folder / "rules",
        "job_lease_seconds": 3,
    }
    routed = replace(login, uri=login.uri.replace("bolt:", "neo4j:"))
    first = Service(folder / "first", login, **shared)
    second = Service(
        folder / "second", routed, **shared, log_format="json", max_requests=4, allowed_hosts="a.example"
    )
    try:
        for service in (first.launch(), second.launch()):
            service.wait_until_ready()
        yield first, second
    finally:
        first.stop()
        second.stop()


@pytest.fixture
def run_anywhere(monkeypatch, capsys):
    """Runs a command in this process, which is far quicker than starting one."""
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments, expect=0, stdin=b"", terminal=False):
        stream = io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8")
        stream.isatty = lambda: terminal
        monkeypatch.setattr(sys, "stdin", stream)
        monkeypatch.setattr(sys, "argv", ["notegrove", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        printed = capsys.readouterr()
        assert ended.value.code == expect, printed.err
        return printed

    return run


@pytest.fixture
def run(run_anywhere, service, memory, monkeypatch):
    monkeypatch.setenv("NOTEGROVE_URL", service.url)
    monkeypatch.setenv("NOTEGROVE_NAMESPACE", memory.namespace)
    return run_anywhere
