"""Data that a release wrote must open whole in every later one. Never make these files anew: add others.

store_1.jsonl has every node and edge of a store of format 1, and export_1.jsonl is its export.
"""

from pathlib import Path

import pytest

from harness import Memory, cypher
from released import load_store, lost_records, service_on

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def opened(spare_neo4j, embedder, tmp_path_factory):
    load_store(spare_neo4j, HERE / "store_1.jsonl", 1)
    # As erasing a rule and a turn left a store of that format.
    cypher(spare_neo4j, "MATCH (n:Note {layer: 'event'}) WHERE n.dismissed IS NULL SET n.dismissed = ['']")
    cypher(
        spare_neo4j,
        "CREATE (:Session {namespace: 'released', name: 'emptied', id: 'e', position: 1, cursor: 1, "
        "active_at: datetime('0001-01-01T00:00Z')})",
    )
    with service_on(spare_neo4j, embedder, tmp_path_factory.mktemp("released")) as service:
        yield service


@pytest.mark.parametrize("namespace", ["released", "imported"])
def test_a_released_store_and_a_released_export_open_whole(opened, namespace):
    memory = Memory(opened, namespace)
    if namespace == "imported":
        opened.command("import", HERE / "export_1.jsonl", "--namespace", namespace)
    assert lost_records(HERE / "export_1.jsonl", memory) == []
    assert "汤圆" in memory.search("汤圆")[0]["content"]
    assert memory.facts("Pi") == {("Pia", "lives_in", "Graz")}
    assert memory.write("The ferry leaves at ten from now on.")[0]["status"] == "duplicate"


def test_a_released_store_is_indexed_anew(opened):
    memory = Memory(opened, "released")
    tagged = memory.cypher(
        "MATCH (n:Note {namespace: $namespace}) WHERE n.tags IS NOT NULL RETURN n.id AS id, n.tags[0] AS tag"
    )
    assert tagged
    for note in tagged:
        assert note["id"] in memory.ids(
            "anything", filters={"supplied_tags": note["tag"], "include_superseded": True}
        )
