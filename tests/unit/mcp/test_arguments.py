import json

import pytest
from pydantic import ValidationError

from notegrove.config.schema_file import load_schema
from notegrove.mcp.arguments import input_schema
from notegrove.mcp.tools import TOOLS


def read(tool, **sent):
    return TOOLS[tool].arguments.model_validate(sent).model_dump(exclude_unset=True)


@pytest.mark.parametrize("tool", TOOLS)
def test_no_schema_has_the_bounds_that_some_hosts_refuse(tool):
    published = json.dumps(input_schema(TOOLS[tool].arguments, load_schema().as_document()))
    assert "maxLength" not in published and "maxItems" not in published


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
