"""What each tool takes. Names, limits and help come from the service's own request models."""

from typing import Any

from pydantic import BaseModel, Field, create_model, field_validator

from notegrove.contract import limits
from notegrove.contract.base import Count, NoteId
from notegrove.contract.curation import NoteEdit, Paged
from notegrove.contract.graph import GraphQuery
from notegrove.contract.notes import NewNote
from notegrove.contract.search import Filters, SearchRequest
from notegrove.contract.tools import ToolArguments, without_bounds


def _fields(model: type[BaseModel], *names: str) -> dict[str, Any]:
    return {name: (model.model_fields[name].annotation, model.model_fields[name]) for name in names}


class OneNote(ToolArguments):
    id: NoteId
    """The id of a note, as another tool gave it."""


class ReadNote(OneNote):
    offset: Count = 0
    """Where to go on in a long note: the `next_offset` of the call before."""


class _Stating(ToolArguments):
    @field_validator("relations", mode="before", check_fields=False)
    @classmethod
    def _from_triples(cls, relations: Any) -> Any:
        def read(item: Any) -> Any:
            is_triple = isinstance(item, str) and item.count("|") == 2
            return (
                dict(zip(("source", "type", "target"), item.split("|"), strict=True)) if is_triple else item
            )

        return list(map(read, relations)) if isinstance(relations, list) else relations


LISTED_NOTES = 20
_ATTRIBUTES = ("content", "time", "speaker", "role", "type", "tags", "entities", "relations", "pinned")
FILTERS = (
    "layer",
    "type",
    "tags",
    "supplied_tags",
    "speaker",
    "session",
    "since",
    "until",
    "include_superseded",
)

Remember = create_model(
    "Remember", __base__=_Stating, **_fields(NewNote, *_ATTRIBUTES, "session", "supersedes", "key")
)
Recall = create_model(
    "Recall",
    __base__=ToolArguments,
    **_fields(SearchRequest, "query", "top_k", "mode", "as_of"),
    **_fields(Filters, *FILTERS),
)
ListNotes = create_model(
    "ListNotes",
    __base__=ToolArguments,
    limit=(int, Field(LISTED_NOTES, ge=1, le=limits.TOP_K)),
    **_fields(Paged, "cursor"),
    **_fields(Filters, *FILTERS),
)
FollowGraph = create_model(
    "FollowGraph",
    __base__=ToolArguments,
    **_fields(GraphQuery, "entity", "rel", "dir", "depth", "path_to", "max_depth", "as_of"),
)
Correct = create_model("Correct", __base__=(OneNote, _Stating), **_fields(NoteEdit, *_ATTRIBUTES))


def input_schema(model: type[BaseModel], schema: dict[str, Any]) -> dict[str, Any]:
    """With the graph schema's types spelt out. They are no `enum`, because aliases are welcome too."""
    shape = model.model_json_schema()
    shared = shape.pop("$defs", {})
    typed = [
        (shape["properties"].get("type"), "eventTypes"),
        (shape["properties"].get("rel"), "relationTypes"),
        (shared.get("NewEntity", {}).get("properties", {}).get("type"), "entityTypes"),
        (shared.get("NewRelation", {}).get("properties", {}).get("type"), "relationTypes"),
    ]
    for field, section in typed:
        if field:
            field["description"] = f"One of: {', '.join(schema[section])}."
    return dict(without_bounds(_simplified(shape, shared)))


def _simplified(shape: Any, shared: dict[str, Any]) -> Any:
    """Without references, titles and null alternatives: some hosts refuse those, and all pay tokens for them."""
    if isinstance(shape, list):
        return [_simplified(item, shared) for item in shape]
    if not isinstance(shape, dict):
        return shape
    if "$ref" in shape:
        shape = shared[shape["$ref"].rpartition("/")[2]] | shape
    if len(options := [option for option in shape.get("anyOf", ()) if option != {"type": "null"}]) == 1:
        shape = {key: value for key, value in (options[0] | shape).items() if key != "anyOf"}
    return {
        key: _simplified(value, shared)
        for key, value in shape.items()
        if key not in ("$ref", "title", "format") and value is not None
    }
