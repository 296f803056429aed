from harness import Memory, Service, emptied, scripted_models, wait_for

TEXTS = "I live in Leeds.", "I am allergic to walnuts."
SCHEMA = (
    "entityTypes: [Person, City]\nrelationTypes: [resides_in]\nrelationTypeAliases: {lives_in: resides_in}\n"
)


def test_off_then_without_its_model_then_on_under_another_schema(spare_neo4j, endpoint, tmp_path):
    def service(**settings):
        return Service(tmp_path / "data", spare_neo4j, **scripted_models(endpoint) | settings)

    emptied(spare_neo4j)
    with service() as off:
        stored = Memory(off)
        stored.add(
            *({"content": text, "speaker": "Ana"} for text in TEXTS),
            {"content": "Hi", "speaker": "assistant"},
        )
        stored.settle()
        assert stored.status()["relations"] == 0
        assert "NOTEGROVE_LLM_BASE_URL" in stored.post("/v1/enrich", expect=409)["error"]["message"]

    (tmp_path / "empty").mkdir()
    with service(read_facts=True, reader_base_model=tmp_path / "empty") as broken:
        waiting = Memory(broken)
        [note_id] = waiting.add(TEXTS[0])
        [job] = wait_for(lambda: waiting.get("/v1/jobs", status="failed")["jobs"])
        assert "base model" in job["error"] and waiting.ids("Leeds") == [note_id]
        checks = {check["name"]: check["passed"] for check in waiting.get("/v1/diagnostics")["checks"]}
        assert not checks["Fact reader"]

    (tmp_path / "schema.yaml").write_text(SCHEMA, encoding="utf-8")
    with service(read_facts=True, schema_file=tmp_path / "schema.yaml") as on:
        stored, waiting = (Memory(on, each.namespace) for each in (stored, waiting))
        wait_for(lambda: waiting.facts("user"), 900)
        assert "2 notes for the local fact reader" in on.command("enrich", "--namespace", stored.namespace)
        stored.settle()
        assert stored.facts("Ana") == {("Ana", "resides_in", "Leeds")}
        assert stored.status()["facts_left_out"] == 1 and "walnuts" not in str(stored.get("/v1/entities"))
        assert stored.post("/v1/enrich", dry_run=True)["notes"] == 0
        assert "Ana resides in Leeds" in on.command("profile", "--namespace", stored.namespace)
        on.command("reject", "Ana", "lives_in", "Leeds", "--namespace", stored.namespace)
        assert stored.facts("Ana") == set()
