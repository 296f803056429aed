import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("harness")

from harness import Memory, Service, cypher  # noqa: E402
from notegrove.config import Settings  # noqa: E402
from notegrove.local.login import read_login  # noqa: E402
from notegrove.local.server import LocalNeo4j  # noqa: E402
from scripted import ScriptedEndpoint  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
    server = LocalNeo4j(tmp_path_factory.mktemp("spare"), Settings().cache_dir)
    try:
        login = server.launch()
        server.wait_until_ready()
        yield login
    finally:
        server.stop()


@pytest.fixture
def empty_neo4j(spare_neo4j):
    """A Neo4j with no store in it, for tests that need another embedder or the job queue to themselves."""
    cypher(spare_neo4j, "MATCH (n) DETACH DELETE n")
    for index in cypher(spare_neo4j, "SHOW VECTOR INDEXES YIELD name"):
        cypher(spare_neo4j, "DROP INDEX $name", name=index["name"])
    return spare_neo4j


@pytest.fixture
def endpoint():
    with ScriptedEndpoint() as server:
        yield server
