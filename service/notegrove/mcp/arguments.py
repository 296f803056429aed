"""What each tool takes. Names and limits come from the service's own request models."""

from typing import Any

from pydantic import BaseModel, Field, create_model, field_validator

from notegrove.contract import limits
from notegrove.contract.base import Count, NoteId
from notegrove.contract.curation import NoteEdit, Paged
from notegrove.contract.graph import GraphQuery
from notegrove.contract.notes import NewNote
from notegrove.contract.profile import ProfileRequest
from notegrove.contract.search import ContextRequest, Filters, SearchRequest
from notegrove.contract.tools import ToolArguments


def _fields(model: type[BaseModel], *names: str) -> dict[str, Any]:
    return {name: (model.model_fields[name].annotation, model.model_fields[name]) for name in names}


class OneNote(ToolArguments):
    id: NoteId


class ReadNote(OneNote):
    offset: Count = 0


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
GetContext = create_model(
    "GetContext", __base__=ToolArguments, **_fields(ContextRequest, "query", "max_tokens")
)
GetProfile = create_model(
    "GetProfile", __base__=ToolArguments, **_fields(ProfileRequest, "subject", "max_tokens")
)
