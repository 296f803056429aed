import pytest
from hypothesis import HealthCheck, settings

from scripted import ScriptedEndpoint

pytest.register_assert_rewrite("harness", "walk")
pytest_plugins = ["services"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """A Neo4j is slow to start and to warm up, so all tests of one run in the same process, in order."""
    for item in items:
        folder = item.path.relative_to(config.rootpath / "tests").parts[0]
        item.add_marker(folder)
        if folder != "unit":
            group = "spare" if "spare_neo4j" in item.fixturenames else "main"
            item.add_marker(pytest.mark.xdist_group(group))
        elif {"service", "spare_neo4j"} & set(item.fixturenames):
            raise pytest.UsageError(
                f"{item.nodeid} needs Neo4j, so it belongs in tests/service or tests/system"
            )


@pytest.fixture
def endpoint():
    with ScriptedEndpoint() as server:
        yield server
