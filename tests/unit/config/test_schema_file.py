import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notegrove.bundled import bundled
from notegrove.config.schema_file import load_schema
from notegrove.contract.errors import StartupError

# In the shape of Cortex Memory's files: JSON, with aliases from name to type.
CORTEX_A8 = {
    "eventTypes": ["decision", "issue", "insight"],
    "eventTypeAliases": {"snag": "issue"},
    "relationTypes": ["blocks", "owned_by", "resolves", "related_to"],
    "relationTypeAliases": {"blocked_by": "blocks", "owner_of": "owned_by"},
    "relationRules": [{"type": "blocks", "fromTypes": ["issue"], "toTypes": [], "allowSelfLoop": False}],
    "defaultEntityType": "Concept",
}
CORTEX_HEAD = CORTEX_A8 | {
    "entityTypes": ["Issue", "Person"],
    "entityAliases": {"Person": ["我"]},
    "relatedToMaxRatio": 0,
}


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.yaml").write_text(text, encoding=encoding, newline="\r\n")
    return load_schema(tmp_path / "mine.yaml")


@pytest.mark.parametrize("document", [CORTEX_A8, CORTEX_HEAD])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_cortex_files_load_and_get_what_they_lack(tmp_path, document, encoding):
    schema = load(tmp_path, json.dumps(document, indent="\t", ensure_ascii=False), encoding)
    assert schema.relation("blocked_by") == ("blocks", True)
    assert schema.relation("lives_in") is None
    assert schema.events.find("Snag") == "issue"
    assert schema.entities.find("我") is None
    assert schema.single_valued == {"owned_by"}
    assert [rule.type for rule in schema.endings] == ["resolves"]
    assert schema.violation("blocks", "Person", None, loop=False)
    assert not schema.violation("blocks", "Issue", "Person", loop=False)


def test_the_shown_schema_is_a_schema_file(tmp_path):
    assert load(tmp_path, json.dumps(load_schema().as_document())) == load_schema()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("eventTypes: [a]\nrelationTypes: [a\nentityTypes: [B]", "line 3: expected ','"),
        ("entityTypes:\n  - Pet\n  - Job", "line 3: Job is part of the graph's own structure"),
        ("\nrelationTypes: [next]", "line 2: next is part"),
        ("relationTypes: ['a`b']", "line 1: 'a`b' is not a type name"),
        ("relationRules:\n  - type: blocks\n    toTypes: [Moon]", "line 3: 'Moon' is not one of"),
        ("relationRules:\n  - toTypes: [Task]", "line 2: type is missing"),
        ("eventTypes: plan", "line 1: expected a list"),
        ("evenTypes: [a]", "line 1: unknown key 'evenTypes'"),
        ("", "line 1: the file is empty"),
    ],
)
def test_a_broken_file_is_named_with_its_line_and_cause(tmp_path, text, message):
    with pytest.raises(StartupError, match=f"mine.yaml, {message}"):
        load(tmp_path, text)


@settings(max_examples=40)
@given(st.integers(0, 7000), st.integers(0, 30), st.text("[]{}:,&*!-\n\t\"'a ?\0", max_size=4))
def test_a_damaged_file_loads_or_is_refused(tmp_path, start, length, noise):
    text = bundled("schema", "graph.schema.yaml").read_text(encoding="utf-8")
    with suppress(StartupError):
        assert load(tmp_path, text[:start] + noise + text[start + length :]).relations.names


def test_a_file_that_had_a_later_built_in_name_keeps_its_meaning(tmp_path):
    aliased = load(tmp_path, "relationTypeAliases: {prefers: [likes], visited: lives_in}")
    assert (aliased.relation("likes"), aliased.relation("visited")) == (
        ("prefers", False),
        ("lives_in", False),
    )
    declared = load(tmp_path, "relationTypes: [reports_to, lives_in]")
    assert declared.single_valued == declared.rules.keys() == {"lives_in"}
    typed = load(tmp_path, "entityTypes: [Person, Pet]")
    assert not typed.rules and not typed.loose_types
