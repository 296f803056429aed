"""The schema's hold on writes, and entities."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import fact, triple


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        (("Launch", "blocked_by", "Bug"), ("Bug", "blocks", "Launch")),
        (("Mia", "child_of", "Ana"), ("Ana", "has_child", "Mia")),
        (("小林", "负责", "发布"), ("发布", "owned_by", "小林")),
        (("小林", "住在", "成都"), ("小林", "lives_in", "成都")),
        (("Docs", "Depends-On", "API"), ("Docs", "depends_on", "API")),
    ],
)
def test_aliases_are_normalised_and_inverses_swap_the_ends(memory, sent, stored):
    [note_id] = memory.add(fact(*sent, type="Bug"))
    assert memory.facts(sent[0]) == {stored}
    assert (memory.note(note_id)["type"], triple(memory.note(note_id)["relations"][0])) == ("issue", stored)


@pytest.mark.parametrize(
    ("relation", "reason"),
    [
        (("Ana", "owned_by", "Ben"), "the source of owned_by must be one of"),
        (("Ana", "lives_in", "ANA"), "itself"),
        (("Ana", "co-owns", "Shop"), "depends_on"),
        (("Ana", "x`]->() DETACH DELETE n //", "Shop"), "not one of"),
        (("Ana", "NEXT", "Shop"), "not one of"),
    ],
)
def test_a_relation_that_breaks_a_rule_is_reported_and_its_note_kept(memory, relation, reason):
    memory.add({"content": "Ana joined.", "entities": [{"name": "Ana", "type": "Person"}]})
    [result] = memory.write(fact(*relation))
    [rejected] = result["rejected_relations"]
    assert (result["status"], triple(rejected["relation"])) == ("stored", relation)
    assert reason in rejected["reason"]
    assert memory.status()["relations"] == 0


def test_unknown_types_are_reported(memory):
    [result] = memory.write({"content": "x", "type": "musing", "entities": [{"name": "Rex", "type": "Job"}]})
    assert [word in warning for word, warning in zip(("musing", "Job"), result["warnings"], strict=True)] == [
        True
    ] * 2
    assert memory.note(result["id"])["type"] == "insight"
    assert memory.graph("Rex")["nodes"] == [{"name": "Rex", "type": None}]


def test_the_schema_is_shown(memory):
    schema = memory.get("/v1/schema")
    assert "Incident" in schema["entityTypes"]
    assert schema["inverseRelationAliases"]["blocked_by"] == "blocks"


def test_twenty_racing_spellings_make_one_node(memory):
    spellings = ["KVB", "kvb", "ＫＶＢ", "K V B"] * 5
    with ThreadPoolExecutor(20) as pool:
        list(
            pool.map(
                lambda at: memory.add({"content": f"ticket {at}", "entities": [spellings[at]]}), range(20)
            )
        )
    assert [entity["mentions"] for entity in memory.get("/v1/entities")["entities"]] == [20]


def test_an_alias_leads_to_its_entity(memory):
    memory.add(
        {"content": "We use it.", "entities": [{"name": "Kubernetes", "aliases": ["k8s"]}]},
        fact("API", "uses", "K8S"),
    )
    assert memory.facts("k8s") == {("API", "uses_tech", "Kubernetes")}
    assert [(e["name"], e["aliases"]) for e in memory.get("/v1/entities")["entities"]] == [
        ("API", []),
        ("Kubernetes", ["k8s"]),
    ]


def test_merging_joins_timelines_and_unmerging_parts_them(memory):
    apart = [
        ("Rob", "lives_in", "Oslo"),
        ("Robert", "lives_in", "Graz"),
        ("Shop", "owned_by", "Rob"),
        ("Rob", "cares_for", "Robert"),
    ]
    memory.add(*(fact(*stated, f"202{at}-01-01") for at, stated in enumerate(apart)))
    assert memory.post("/v1/entities/merge", entity="rob", into="robert")["aliases"] == ["Rob"]
    assert memory.facts("Rob") == {apart[1], ("Shop", "owned_by", "Robert")}
    assert memory.facts("Robert", as_of="2020-06-01") == {("Robert", "lives_in", "Oslo")}
    memory.post("/v1/entities/unmerge", entity="Rob")
    assert memory.facts("Rob", depth=2) == set(apart)
    memory.post("/v1/entities/unmerge", expect=409, entity="Rob")
    memory.post("/v1/entities/merge", expect=404, entity="Nobody", into="Rob")


def test_twins_are_suggested_and_digits_veto(memory):
    memory.add(
        {
            "content": "x",
            "entities": [
                "Postgres",
                "PostgreSQL",
                "Invoice 4471",
                "Invoice 4472",
                "Ana",
                "Ben",
                "Oslo",
                "Graz",
            ],
        }
    )
    assert [set(pair["names"]) for pair in memory.get("/v1/entities/twins")["twins"]] == [
        {"Postgres", "PostgreSQL"}
    ]
    memory.post("/v1/entities/merge", expect=409, entity="Invoice 4471", into="Invoice 4472")


def test_co_occurrence_is_derived(memory):
    [note_id] = memory.add({"content": "They had lunch.", "entities": ["Ana", "Ben"]})
    for options in ({}, {"rel": "co_occurrence"}):
        [edge] = memory.graph("Ana", **options)["edges"]
        assert (triple(edge), edge["note_ids"]) == (("Ana", "co_occurrence", "Ben"), [note_id])
    assert memory.status()["relations"] == 0


def test_a_hub_is_capped_and_says_so(memory):
    memory.add(
        {
            "content": "x",
            "relations": [{"source": f"Task {at}", "type": "blocks", "target": "Hub"} for at in range(30)],
        }
    )
    assert [(len(r["edges"]), r["truncated"]) for r in (memory.graph("Hub", limit=n) for n in (29, 30))] == [
        (29, True),
        (30, False),
    ]
