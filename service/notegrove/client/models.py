"""What the clients take and return, for annotations."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, TypedDict

from notegrove.contract.backup import Record
from notegrove.contract.conversations import ConversationPage, TurnPage
from notegrove.contract.curation import (
    ConflictPage,
    Entity,
    EntityPage,
    FactConflict,
    History,
    NamespacePage,
    NotePage,
    Receipt,
    Rejected,
    Revision,
)
from notegrove.contract.diagnostics import Diagnostics
from notegrove.contract.generated import GivenAttributes
from notegrove.contract.graph import Edge, GraphReply
from notegrove.contract.jobs import EnrichReply
from notegrove.contract.keys import ApiKey, CreatedKey, KeyPage
from notegrove.contract.notes import (
    LinkedNote,
    NewEntity,
    NewNote,
    NewRelation,
    Note,
    Status,
    WriteReply,
    WriteResult,
)
from notegrove.contract.profile import Profile
from notegrove.contract.search import Answer, Citation, Context, Filters, Hit, InSight, SearchReply
from notegrove.contract.sources import ImportReport, MessagesReply
from notegrove.contract.timeline import Timeline

__all__ = [
    "Answer",
    "ApiKey",
    "Citation",
    "ConflictPage",
    "Context",
    "ContextOptions",
    "ConversationPage",
    "CreatedKey",
    "Diagnostics",
    "Edge",
    "EditFields",
    "EnrichReply",
    "Entity",
    "EntityPage",
    "FactConflict",
    "Filters",
    "FiltersLike",
    "GraphOptions",
    "GraphReply",
    "History",
    "Hit",
    "ImportReport",
    "InSight",
    "KeyPage",
    "LinkedNote",
    "MessageOptions",
    "MessagesReply",
    "NamespacePage",
    "NewEntity",
    "NewNote",
    "NewRelation",
    "Note",
    "NoteFields",
    "NoteLike",
    "NotePage",
    "Profile",
    "QueryOptions",
    "Receipt",
    "Record",
    "Rejected",
    "Revision",
    "SearchReply",
    "Status",
    "Timeline",
    "TurnPage",
    "UploadOptions",
    "When",
    "WriteReply",
    "WriteResult",
]

When = datetime | str | None
NoteLike = NewNote | Mapping[str, Any] | str
FiltersLike = Filters | Mapping[str, Any] | None


class _Attributes(GivenAttributes, total=False):
    time: When
    entities: Sequence[NewEntity | Mapping[str, Any] | str] | None
    relations: Sequence[NewRelation | Mapping[str, Any]] | None
    supersedes: Sequence[str] | None


class NoteFields(_Attributes, total=False):
    """`NewNote` describes each."""

    session: str | None
    layer: Literal["message", "event", "rule"] | None
    key: str | None
    id: str | None


class EditFields(_Attributes, total=False):
    """Only the fields that are given change. None clears one."""

    content: str
    expected_version: int | None


class QueryOptions(TypedDict, total=False):
    """`SearchRequest` describes each."""

    top_k: int | None
    mode: Literal["fast", "deep"]
    now: When
    as_of: When
    filters: FiltersLike
    track_hits: bool
    explain: bool
    namespaces: Sequence[str] | None


class ContextOptions(QueryOptions, total=False):
    in_sight: InSight | Mapping[str, Any] | None


class UploadOptions(TypedDict, total=False):
    """What every note gets."""

    tags: Sequence[str] | None
    metadata: Mapping[str, Any] | None
    expires_at: When


class MessageOptions(UploadOptions, total=False):
    session: str | None
    speaker: str | None
    time: When
    mask_secrets: bool


class GraphOptions(TypedDict, total=False):
    """`GraphQuery` describes each."""

    rel: Sequence[str] | str | None
    dir: str
    depth: int
    path_to: str | None
    max_depth: int | None
    as_of: When
    limit: int | None
