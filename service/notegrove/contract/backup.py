"""The lines of an export. Files outlive programs, so a change to these needs a new VERSION and a reader for the old."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, Field

from notegrove.contract import limits
from notegrove.contract.base import (
    Attribute,
    Content,
    Key,
    Layer,
    Metadata,
    Name,
    Namespace,
    NoteId,
    Request,
    Role,
    Scoped,
)
from notegrove.contract.sources import CURSOR_CHARACTERS

VERSION = 2
READABLE_VERSIONS = (1, 2)
"""Version 2 only adds fields."""

# Wider than a request's times, which can cross those bounds on their way to UTC.
Instant = Annotated[
    AwareDatetime, Field(gt=datetime(50, 1, 1, tzinfo=UTC), lt=datetime(9500, 1, 1, tzinfo=UTC))
]
# A count that was brought in at the limit and has grown since must not make the store impossible to export.
Count = Annotated[int, Field(ge=0), AfterValidator(lambda count: min(count, limits.COUNT))]


class ExportHeader(Request):
    kind: Literal["export"] = "export"
    format: Literal["notegrove"] = "notegrove"
    version: int = VERSION
    scope: Literal["namespace", "all"]


class ExportEnd(Request):
    kind: Literal["end"] = "end"
    records: Count
    """How many lines stand between the header and this one."""


class NamespaceRecord(Request):
    """The records after it belong to this namespace."""

    kind: Literal["namespace"] = "namespace"
    name: Namespace
    created_at: Instant
    sequence: Count = 0
    reflected: Count = 0
    """The sequence of the last event that rules were made from."""
    llm_calls: Count = 0
    prompt_tokens: Count = 0
    completion_tokens: Count = 0
    facts_left_out: Count = 0


class Named(Request):
    name: Name
    type: Name | None = None


class MentionRecord(Named):
    generated: bool = False


class EntityRecord(MentionRecord):
    kind: Literal["entity"] = "entity"
    id: NoteId
    merged_into: Attribute | None = None
    """The key of the entity that a merge named, which may since have been merged itself."""
    same_as: Attribute | None = None
    """The key of the entity at the end of that chain, which stands for this one."""
    merged_by: NoteId | None = None
    """The note whose words a reader merged it on."""
    kept_apart: bool | None = None


class Triple(Request):
    source: Name
    type: Name
    target: Name
    valid_to: Instant | None = None


class ClaimRecord(Triple):
    id: NoteId
    time: Instant
    recorded_at: Instant
    sequence: Count = 0
    generated: bool = False
    quote: Attribute | None = None
    reader: Attribute | None = None
    confidence: float | None = None
    stance: Literal["holds", "also", "ended", "ended_unnamed"] | None = None
    since: Instant | None = None
    sources: list[NoteId] | None = None
    conflict: Literal["pending", "accepted", "rejected", "overruled"] | None = None
    rival_id: NoteId | None = None
    accepted: Count = 0
    ended_at: Instant | None = None
    updated_at: Instant | None = None


class LinkRecord(Request):
    type: Name
    direction: Literal["outgoing", "incoming"]
    id: NoteId
    reason: Attribute | None = None
    strength: float | None = None
    made_for: NoteId | None = None
    by: Attribute | None = None
    sources: list[NoteId] | None = None


class GeneratedRecord(Request):
    keywords: list[Attribute] = []
    tags: list[Attribute] = []
    context: Attribute | None = None
    entities: list[Named] = []
    sources: list[NoteId] = []
    by: Attribute | None = None


class Revisable(Request):
    time: Instant
    speaker: Name | None = None
    role: Role | None = None
    type: Name | None = None
    keywords: list[Name] = []
    tags: list[Name] = []
    context: Attribute | None = None
    outcome: Attribute | None = None
    entities: list[Named] = []
    relations: list[Triple] = []
    listed: list[str] = []
    """The keys of those ends of its relations that were also listed as entities."""
    source: Attribute | None = None
    metadata: Metadata = Field(default_factory=dict)
    pinned: bool = False
    expires_at: Instant | None = None
    version: Count = 1
    made_by: Attribute | None = None
    generated: GeneratedRecord = GeneratedRecord()


class NoteRecord(Revisable):
    """A note with all that hangs on it. A link stands with both its ends, so that either can restore it."""

    kind: Literal["note"] = "note"
    id: NoteId
    content: Content
    layer: Layer
    recorded_at: Instant
    key: Key | None = None
    session: Key | None = None
    position: Count = 0
    sequence: Count = 0
    edited_version: Count = 1
    hits: Count = 0
    last_hit_at: Instant | None = None
    repeated_at: Instant | None = None
    dismissed: list[Name] = []
    """The types of the notes that were made from it, and that a user erased."""
    jobs: list[Literal["enrich", "describe", "link", "evolve"]] = []
    read_by: Attribute | None = None
    unread: bool = False
    """It waits for the local reader."""
    mentions: list[MentionRecord] = []
    claims: list[ClaimRecord] = []
    links: list[LinkRecord] = []


class RevisionRecord(Revisable):
    kind: Literal["revision"] = "revision"
    note_id: NoteId
    recorded_at: Instant
    """Of the note, to tell it from another with the same id."""
    content: Content | None = None
    """Only if the change replaced it."""
    replaced_at: Instant
    cause: Name
    actor: Attribute
    evidence: list[NoteId] = []


class FactRecord(Triple):
    """An edge. An import builds it again from the claims."""

    kind: Literal["fact"] = "fact"
    valid_from: Instant
    note_ids: list[NoteId] = []


class SessionRecord(Request):
    kind: Literal["session"] = "session"
    name: Key
    position: Count = 0
    cursor: Count = 0
    active_at: Instant | None = None


class SourceRecord(Request):
    kind: Literal["source"] = "source"
    name: Key
    cursor: str = Field(max_length=CURSOR_CHARACTERS)
    read_at: Instant


class AuditRecord(Request):
    kind: Literal["audit"] = "audit"
    sequence: Count
    at: Instant
    actor: Attribute
    action: Name
    ids: list[Attribute] = []


Record = Annotated[
    NamespaceRecord
    | EntityRecord
    | NoteRecord
    | RevisionRecord
    | FactRecord
    | SessionRecord
    | SourceRecord
    | AuditRecord,
    Field(discriminator="kind"),
]


class RestoreRequest(Scoped):
    records: list[Record] = Field(max_length=limits.NOTES_PER_BATCH)
    """The next lines of one namespace's export, in order."""
