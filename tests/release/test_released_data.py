"""Data that a release wrote must open whole in every later one. Never make these files anew: add others.

store_1.jsonl has every node and edge of a store of format 1, and export_1.jsonl is its export.
"""

import json
from datetime import datetime
from functools import partial
from pathlib import Path

import pytest

from harness import Memory, Service, cypher, emptied, scripted_models
from notegrove.graph.queries import migrations, query_text
from scripted import embeddings

HERE = Path(__file__).parent


def load_store(login, path):
    def typed(value):
        return datetime.fromisoformat(value["datetime"]) if value.keys() == {"datetime"} else value

    rows = [
        json.loads(line, object_hook=typed) for line in path.read_text(encoding="utf-8").split("\n") if line
    ]
    for statement in migrations()[1]:
        cypher(login, statement)
    [made] = cypher(login, query_text("copying.create_nodes"), rows=[row for row in rows if "labels" in row])
    ids = dict(made["ids"])
    edges = [row | {"start": ids[row["start"]], "end": ids[row["end"]]} for row in rows if "type" in row]
    cypher(login, query_text("copying.create_relationships"), rows=edges)


def holds(record, released):
    return all(record.get(name) == value for name, value in released.items())


@pytest.fixture(scope="module")
def opened(spare_neo4j, embedder, tmp_path_factory):
    load_store(emptied(spare_neo4j, 64), HERE / "store_1.jsonl")
    # As erasing a rule and a turn left a store of that format.
    cypher(spare_neo4j, "MATCH (n:Note {layer: 'event'}) WHERE n.dismissed IS NULL SET n.dismissed = ['']")
    cypher(
        spare_neo4j,
        "CREATE (:Session {namespace: 'released', name: 'emptied', id: 'e', position: 1, cursor: 1, "
        "active_at: datetime('0001-01-01T00:00Z')})",
    )
    embedder.script = partial(embeddings, dimensions=64)
    with Service(
        tmp_path_factory.mktemp("released") / "data", spare_neo4j, **scripted_models(embedder)
    ) as service:
        yield service


@pytest.mark.parametrize("namespace", ["released", "imported"])
def test_a_released_store_and_a_released_export_open_whole(opened, namespace):
    memory = Memory(opened, namespace)
    if namespace == "imported":
        opened.command("import", HERE / "export_1.jsonl", "--namespace", namespace)
    released, now = (
        [json.loads(line) for line in text.split("\n")[2:-2]]
        for text in ((HERE / "export_1.jsonl").read_text(encoding="utf-8"), memory.exported())
    )
    assert [record for record in released if not any(holds(other, record) for other in now)] == []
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
