import io
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright

pytest.register_assert_rewrite("harness")

from harness import QUICK_JAVA, Memory, Service, emptied, scripted_models  # noqa: E402
from scripted import ScriptedEndpoint  # noqa: E402

from notegrove.cli.main import main  # noqa: E402
from notegrove.config.settings import Settings  # noqa: E402
from notegrove.local.login import read_login  # noqa: E402
from notegrove.local.server import LocalNeo4j  # noqa: E402

QUIET_CHROMIUM = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"),
    *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A Neo4j is slow to start and to warm up, so all tests of one run in the same process, in order."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("spare" if "spare_neo4j" in item.fixturenames else "main"))


@pytest.fixture(scope="session")
def service(tmp_path_factory):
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
def spare_neo4j(tmp_path_factory):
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
def endpoint():
    with ScriptedEndpoint() as server:
        yield server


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


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
        chromium = playwright.chromium.launch(executable_path=next(found, None), args=QUIET_CHROMIUM)
        page = chromium.new_page(viewport={"width": 1200, "height": 800})
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        yield page
        chromium.close()
