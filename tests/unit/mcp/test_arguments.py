import json

import pytest
from pydantic import ValidationError

from notegrove.mcp.definitions import definitions
from notegrove.mcp.tools import TOOLS


def read(tool, **sent):
    return TOOLS[tool].arguments.model_validate(sent).model_dump(exclude_unset=True)


def test_the_definitions_are_short_and_have_nothing_that_some_hosts_refuse():
    text = json.dumps(
        [tool.model_dump(by_alias=True, exclude_none=True) for tool in definitions()], separators=",:"
    )
    # Under 1,500 tokens: one of GPT-2's holds four characters of this JSON, and one of a later model's more.
    assert len(text) <= 5_600
    assert not any(
        word in text for word in ("maxLength", "maxItems", "$ref", "anyOf", "additionalProperties")
    )


def test_the_definitions_name_every_argument():
    for tool in definitions():
        assert tool.input_schema["properties"].keys() == TOOLS[tool.name].arguments.model_fields.keys()


def test_lists_may_come_as_text():
    assert read(
        "remember", content="x", tags="a, b", entities='["Ines"]', relations="a|blocks|b; c|blocks|d"
    ) == {
        "content": "x",
        "tags": ["a", "b"],
        "entities": [{"name": "Ines"}],
        "relations": [{"source": s, "type": "blocks", "target": t} for s, t in ("ab", "cd")],
    }
    assert read("recall", query="x", speaker="Varga, Ines", tags="a, b") == {
        "query": "x",
        "speaker": ["Varga, Ines"],
        "tags": ["a", "b"],
    }


def test_a_blank_is_left_out_unless_it_is_required():
    assert read("recall", query="x", as_of="", top_k=" ") == {"query": "x"}
    with pytest.raises(ValidationError):
        read("recall", query="")
