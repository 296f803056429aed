from harness import Memory, Service, fact, scripted_models


def test_a_service_obeys_its_own_schema_and_rebuilds_facts_for_it(empty_neo4j, endpoint, tmp_path):
    mine = tmp_path / "mine.yaml"
    mine.write_text("relationTypes: [drives", encoding="utf-8")
    assert "mine.yaml, line" in Service(tmp_path / "data", schema_file=mine).refusal()
    mine.write_text("relationTypes: [drives]", encoding="utf-8")
    with Service(tmp_path / "data", empty_neo4j, schema_file=mine, **scripted_models(endpoint)) as service:
        memory = Memory(service, "cars")
        memory.add(fact("Ana", "drives", "Fiat"), fact("Ana", "drives", "Volvo"))
        assert len(memory.facts("Ana")) == 2
    mine.write_text("relationTypes: [drives]\nsingleValuedRelations: [drives]", encoding="utf-8")
    with Service(tmp_path / "data", empty_neo4j, schema_file=mine, **scripted_models(endpoint)) as service:
        assert Memory(service, "cars").facts("Ana") == {("Ana", "drives", "Volvo")}
