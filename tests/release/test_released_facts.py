"""store_6.jsonl is a store of format 6 with read facts, a document and an expiry, and store_6_export.jsonl its export.

Never make these files anew: add others.
"""

from pathlib import Path

import pytest

from harness import Memory
from released import load_store, lost_records, service_on

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def opened(spare_neo4j, embedder, tmp_path_factory):
    load_store(spare_neo4j, HERE / "store_6.jsonl", 6)
    with service_on(spare_neo4j, embedder, tmp_path_factory.mktemp("released")) as service:
        yield service


@pytest.mark.parametrize("namespace", ["released", "imported"])
def test_read_facts_open_with_their_endings_and_rejections(opened, namespace):
    memory = Memory(opened, namespace)
    if namespace == "imported":
        opened.command("import", HERE / "store_6_export.jsonl", "--namespace", namespace)
    assert lost_records(HERE / "store_6_export.jsonl", memory) == []
    lasting = {("Noor", "allergic_to", "walnuts"), ("Noor", "works_at", "Fernhill Labs")}
    assert memory.facts("Noor") == {*lasting, ("Noor", "lives_in", "Porto")}
    assert memory.facts("Noor", as_of="2025-03-01") == {*lasting, ("Noor", "lives_in", "Ghent")}
    assert "kiln.md" in memory.search("celadon")[0]["source"]
    assert memory.search("gate code")[0]["expires_at"].startswith("2999-01-01")
    [filtered] = memory.search("allergy", filters={"metadata": {"rank": {"gte": 3}}})
    assert "walnuts" in filtered["content"]
