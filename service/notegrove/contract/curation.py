"""Listing, editing and erasing; entities, conflicts and the audit log."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, field_validator

from notegrove.contract import limits
from notegrove.contract.base import (
    AnyCase,
    Attribute,
    Content,
    Count,
    LastMoment,
    Name,
    Reply,
    Request,
    Scoped,
)
from notegrove.contract.generated import ShownAttributes
from notegrove.contract.notes import Mention, Note, NoteChanges, NoteIds, Relation
from notegrove.contract.search import Filters


class Paged(Request):
    limit: int = Field(50, ge=1, le=limits.PAGE)
    cursor: Attribute | None = None
    """The `next_cursor` of the page before."""


class NoteListing(Scoped, Paged, Filters):
    as_of: LastMoment | None = None


class NotePage(Reply):
    notes: list[Note]
    next_cursor: str | None


class NoteEdit(NoteChanges, Scoped):
    """Only the fields that are sent change. A null clears one."""

    expected_version: Count | None = None
    """The edit is refused if someone has edited the note since this version."""
    content: Content | None = None


class Revision(ShownAttributes):
    """A note as it was before one change."""

    version: int
    replaced_at: datetime
    cause: str
    """What replaced it: `edit`, `repeat`, `describe`, `evolve` or `revert`."""
    actor: str
    evidence: list[str]
    """The notes that prompted the change."""
    content: str
    time: datetime
    entities: list[Mention]
    relations: list[Relation]


class Revert(Scoped):
    version: Count
    """The revision to go back to."""
    expected_version: Count | None = None
    """It is refused if someone has edited the note since this version."""


class History(Reply):
    revisions: list[Revision]


class Receipt(Reply):
    """How much was erased."""

    notes: int = 0
    revisions: int = 0
    claims: int = 0
    entities: int = 0
    note_ids: list[str] = Field(default_factory=list)
    """Of the first 1,000 notes. Erasing a namespace lists none."""

    def __add__(self, other: "Receipt") -> "Receipt":
        total = Receipt(**{name: value + getattr(other, name) for name, value in self})
        del total.note_ids[limits.PAGE :]
        return total


class Erasure(Scoped):
    filters: Filters
    dry_run: bool = False
    """Only count what would go."""

    @field_validator("filters")
    @classmethod
    def _chooses(cls, filters: Filters) -> Filters:
        if not any(value for name, value in filters if name != "include_superseded"):
            raise ValueError("name at least one; DELETE /v1/namespaces/{name} erases everything")
        # In a search an empty list lets every note through, which here would erase what nobody chose.
        if empty := [name for name in sorted(filters.model_fields_set) if getattr(filters, name) in ([], {})]:
            raise ValueError(f"{empty[0]} is empty; give it a value or leave it out")
        return filters


class EntityListing(Scoped, Paged):
    type: Name | None = None


class Entity(Reply):
    id: str
    name: str
    type: str | None
    aliases: list[str]
    mentions: int


class EntityPage(Reply):
    entities: list[Entity]
    next_cursor: str | None


class TwinListing(EntityListing):
    entity: Name | None = None
    """Look at this entity only, rather than at a page of them."""


class Twins(Reply):
    names: tuple[str, str]
    similarity: float


class TwinPage(Reply):
    twins: list[Twins]
    next_cursor: str | None


class Merge(Scoped):
    entity: Name
    into: Name
    force: bool = False
    """Merge even names whose digits differ."""


class Unmerge(Scoped):
    entity: Name


class ConflictListing(Scoped):
    status: Annotated[Literal["pending", "accepted", "rejected", "all"], AnyCase] = "pending"
    limit: int = Field(50, ge=1, le=limits.PAGE)


class ClaimedFact(Reply):
    source: str
    type: str
    target: str
    time: datetime
    note_id: str
    quote: str | None
    reader: str | None = None
    confidence: float | None = None
    ends: bool = False
    """The note says that the fact no longer holds."""


class FactConflict(Reply):
    id: str
    status: str
    candidate: ClaimedFact
    existing: ClaimedFact | None
    """The fact that it clashes with, unless that has been erased."""
    recorded_at: datetime
    updated_at: datetime


class ConflictPage(Reply):
    conflicts: list[FactConflict]


class Decision(Scoped):
    action: Annotated[Literal["accept", "reject"], AnyCase]


class Rejection(Scoped):
    """A fact that was read from text, as a graph reply or a note's `read_facts` gives it."""

    source: Name
    type: Name
    target: Name
    ends: bool = False
    """Reject the reading that the fact has ended, rather than the fact."""
    supplied: bool = False
    """Reject it also where a note gave it in `relations`."""
    note_ids: NoteIds = Field(default_factory=list)
    """Only as these notes state it, such as for one of the times that it held."""


class Rejected(Reply):
    ids: list[str]
    """Accepting these in the conflict queue undoes it."""


class NamespaceListing(Paged):
    prefix: Attribute = ""
    """Only those whose name starts with this."""


class NamespaceSummary(Reply):
    name: str
    notes: int
    created_at: datetime


class NamespacePage(Reply):
    namespaces: list[NamespaceSummary]
    next_cursor: str | None


class AuditListing(Scoped, Paged):
    id: Name | None = None
    """Only the entries about this note, entity or conflict."""


class AuditEntry(Reply):
    sequence: int
    at: datetime
    actor: str
    action: str
    ids: list[str]


class AuditPage(Reply):
    entries: list[AuditEntry]
    next_cursor: str | None
