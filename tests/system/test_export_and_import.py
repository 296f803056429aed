"""Export and import, on a namespace that holds some of everything."""

import json

import pytest

from harness import Memory, Service, emptied, fact, scripted_models
from notegrove import Client, NotFound
from notegrove.cli.backup import export_to
from notegrove.cli.importing import import_path
from notegrove.contract.errors import InvalidRequest
from scripted import ScriptedEndpoint

LONG = (
    " ".join(f"Crate {number} holds spare gaskets." for number in range(240)) + " The zither is in the attic."
)


@pytest.fixture(scope="module")
def rich(service):
    return with_some_of_everything(Memory(service))


def with_some_of_everything(memory):
    turns = [
        "Is the boiler fixed?",
        "No, the boiler is still broken.",
        "Stray.",
        "I fixed it: the valve was stuck.",
    ]
    _, _, stray, _ = memory.add(
        *(
            {"content": text, "session": "chat/1", "speaker": "Zoë", "time": "2025-03-01T23:30-08:00"}
            for text in turns
        )
    )
    memory.delete(f"/v1/notes/{stray}")
    old, edited, *_ = memory.add(
        {"content": "The ferry leaves at nine.", "key": "ferry", "metadata": {"a": [None, 1.5], "b": {}}},
        {"content": "我的猫叫团子\u2028<b>x</b>", "tags": ["猫"], "pinned": True, "type": "preference"},
        {
            "content": "Pia joined.",
            "entities": [{"name": "Pia", "type": "Person", "aliases": ["Pi"]}, "P. Lund"],
        },
        fact("Pia", "lives_in", "Oslo", "2021-01-01"),
        fact("P. Lund", "lives_in", "Graz", "2025-01-01"),
        fact("Ravi", "lives_in", "Pune", "2024-01-01"),
        fact("Ravi", "lives_in", "Agra", "2024-01-01"),
        fact("Mona", "lives_in", "Bern", "2024-01-01"),
        fact("Mona", "lives_in", "Chur", "2024-01-01"),
        {"content": LONG, "role": "tool"},
        {"content": "Back up before you migrate.", "layer": "rule"},
    )
    memory.add({"content": "The ferry leaves at ten from now on.", "supersedes": [old]})
    memory.patch(f"/v1/notes/{edited}", content="我的猫叫汤圆\u2028<b>x</b>")
    memory.post("/v1/entities/merge", entity="P. Lund", into="Pia")
    memory.post(f"/v1/conflicts/{memory.get('/v1/conflicts')['conflicts'][0]['id']}", action="accept")
    memory.post("/v1/sources", name="a-file", cursor="12")
    assert memory.post("/v1/sessions/end", session="chat/1")["queued"]
    memory.settle()
    return memory


def content(memory):
    return memory.exported().replace(memory.namespace, "")


def restore(memory, text, folder):
    path = folder / "memory.jsonl"
    path.write_text(text, encoding="utf-8")
    with Client(memory.service.url) as client:
        return import_path(client, path, None, memory.namespace, as_json=True)


def graph_of(memory):
    """Every node and edge as Neo4j holds it, without what is made anew or names the namespace."""
    anew = {"namespace", "embedding_a", "scope", "card", "signatures", "terms"}

    def kept(labels, properties):
        left_out = anew | ({"id"} if labels == ["Session"] else set())
        return repr((sorted(labels), sorted((k, v) for k, v in properties.items() if k not in left_out)))

    rows = memory.cypher(
        "MATCH (n {namespace: $namespace}) WHERE coalesce(n.action, '') <> 'note.restored' "
        "RETURN labels(n) AS labels, properties(n) AS own, "
        "[(n)-[r]->(m) | [type(r), properties(r), labels(m), properties(m)]] AS out"
    )
    return sorted(
        (
            kept(row["labels"], row["own"]),
            sorted((kept([kind], edge), kept(*end)) for kind, edge, *end in row["out"]),
        )
        for row in rows
    )


def test_the_export_holds_some_of_everything(rich):
    lines = [json.loads(line) for line in rich.exported().splitlines()]
    kinds = {"namespace", "entity", "note", "revision", "fact", "session", "source", "audit"}
    assert {line["kind"] for line in lines[1:-1]} == kinds
    assert (lines[0]["version"], lines[-1]) == (2, {"kind": "end", "records": len(lines) - 2})
    assert {"supersedes", "derived_from"} < {link["type"] for line in lines for link in line.get("links", [])}
    assert {claim.get("conflict") for line in lines for claim in line.get("claims", [])} >= {
        "pending",
        "accepted",
    }


def test_a_copy_under_another_name_is_the_same_graph(rich, memory, tmp_path):
    assert restore(memory, rich.exported(), tmp_path)
    memory.settle()
    assert content(memory) == content(rich)
    assert graph_of(memory) == graph_of(rich)
    assert memory.ids("汤圆")[0] == rich.ids("汤圆")[0]
    assert "zither" in memory.search("zither")[0]["excerpt"]
    # Writing goes on from where the original stood.
    assert memory.write("The ferry leaves at ten from now on.")[0]["status"] == "duplicate"
    [turn] = memory.add({"content": "Thanks!", "session": "chat/1"})
    assert memory.cypher(
        "MATCH (a)-[:NEXT]->(:Note {namespace: $namespace, id: $id}) RETURN a.position AS at", id=turn
    ) == [{"at": 4}]


def test_an_empty_store_with_another_embedder_gets_it_all_and_asks_no_llm(empty_neo4j, endpoint, tmp_path):
    first, second, whole = (tmp_path / f"{name}.jsonl" for name in ("first", "second", "whole"))
    with Service(tmp_path / "data", empty_neo4j, **scripted_models(endpoint)) as original:
        rich = with_some_of_everything(Memory(original))
        original.command("export", first, "--namespace", rich.namespace)
    emptied(empty_neo4j)
    with ScriptedEndpoint() as llm:
        models = scripted_models(endpoint) | {
            "embedding_model": "other",
            "llm_base_url": llm.url,
            "llm_model": "any",
        }
        with Service(tmp_path / "data", empty_neo4j, **models) as other:
            other.command("import", first)
            copy = Memory(other, rich.namespace)
            copy.settle()
            other.command("export", second, "--namespace", rich.namespace)
            assert second.read_bytes() == first.read_bytes()
            assert "valve" in copy.search("valve stuck")[0]["content"]

            assert restore(Memory(other, "second"), first.read_text(encoding="utf-8"), tmp_path)
            Memory(other, "second").settle()
            other.command("export", whole, "--all")
            for name in (rich.namespace, "second"):
                other.http.delete(f"/v1/namespaces/{name}")
            assert restore(Memory(other, "second"), whole.read_text(encoding="utf-8"), tmp_path)
            assert copy.status()["notes"] == 0
            other.command("import", whole)
            assert copy.exported() == first.read_text(encoding="utf-8")
        assert llm.requests == []


@pytest.mark.parametrize("kind", ["note", "fact", "end"])
@pytest.mark.parametrize("into_the_line", [0, 9])
def test_a_file_cut_short_is_reported_and_the_whole_one_completes_it(
    rich, memory, tmp_path, kind, into_the_line
):
    text = rich.exported()
    with pytest.raises(InvalidRequest, match="cut short"):
        restore(memory, text[: text.rindex(f'{{"kind": "{kind}"') + into_the_line], tmp_path)
    assert memory.status()["notes"] >= rich.status()["notes"] - 1
    assert restore(memory, text, tmp_path)
    assert content(memory) == content(rich)


def test_a_backup_brings_back_what_was_erased_and_keeps_what_changed(rich, memory, tmp_path, capsys):
    text = rich.exported()
    restore(memory, text, tmp_path)
    by_content = {note["content"]: note["id"] for note in memory.get("/v1/notes")["notes"]}
    for erased in ("No, the boiler is still broken.", "P. Lund lives_in Graz"):
        memory.delete(f"/v1/notes/{by_content[erased]}")
    memory.patch(f"/v1/notes/{by_content['Ravi lives_in Pune']}", content="Ravi likes Pune", relations=[])
    assert memory.facts("Pia") == {("Pia", "lives_in", "Oslo")}
    capsys.readouterr()
    restore(memory, text, tmp_path)
    assert "has other content" in capsys.readouterr().err
    assert memory.facts("Pia") == {("Pia", "lives_in", "Graz")}
    assert memory.facts("Ravi") == {("Ravi", "lives_in", "Agra")}
    assert chain(memory) == [[1, 2], [2, 4]]


def chain(memory):
    rows = memory.cypher(
        "MATCH (a:Note {namespace: $namespace})-[:NEXT]->(b) RETURN [a.position, b.position] AS pair"
    )
    return sorted(row["pair"] for row in rows)


def test_importing_into_a_namespace_in_use_adds_to_it(rich, memory, tmp_path):
    memory.add({"content": "Hello.", "session": "chat/1"}, fact("pia", "works_at", "Norvo"))
    assert restore(memory, rich.exported(), tmp_path)
    assert memory.status()["notes"] == rich.status()["notes"] + 2
    assert memory.facts("Pi") == {("pia", "lives_in", "Graz"), ("pia", "works_at", "Norvo")}
    assert chain(memory) == [[1, 2], [2, 3], [3, 4]]


def test_types_in_a_file_must_be_the_schemas(rich, memory, tmp_path):
    with pytest.raises(InvalidRequest, match=r"'Job'.*entityTypes"):
        restore(memory, rich.exported().replace('"Person"', '"Job"'), tmp_path)
    assert memory.status()["entities"] == 0


def test_a_failed_export_leaves_the_earlier_file(memory, tmp_path):
    path = tmp_path / "backup.jsonl"
    path.write_text("earlier", encoding="utf-8")
    with Client(memory.service.url, namespace=memory.namespace) as client, pytest.raises(NotFound):
        export_to(client, path, everything=False, as_json=False)
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["earlier"]


def test_a_count_that_has_grown_past_its_limit_is_still_exported(memory):
    memory.add({"content": "The ferry leaves at nine.", "hits": 2**53})
    assert memory.write("The ferry leaves at nine.")[0]["status"] == "duplicate"
    assert f'"hits": {2**53}' in memory.exported()
