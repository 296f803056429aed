"""Notes as they are written and read."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from notegrove.contract import limits
from notegrove.contract.base import (
    Content,
    Count,
    Key,
    Layer,
    Moment,
    Name,
    Names,
    NoteId,
    NullIsEmpty,
    OneOrMany,
    Reply,
    Request,
    Scoped,
)
from notegrove.contract.fields import NoteAttributes
from notegrove.contract.generated import ShownAttributes


class NewEntity(Request):
    name: Name
    type: Name | None = None
    aliases: Names = Field(default_factory=list)
    """Other names of the same entity."""


class NewRelation(Request):
    source: Name
    type: Name
    target: Name
    valid_to: Moment | None = None
    """When the fact ends. It also ends what earlier notes said of the same fact."""


def _named(value: object) -> object:
    return {"name": value} if isinstance(value, str) else value


Entities = Annotated[
    list[Annotated[NewEntity, BeforeValidator(_named, json_schema_input_type=NewEntity | Name)]],
    Field(max_length=limits.ITEMS_PER_NOTE),
    NullIsEmpty,
]
Relations = Annotated[list[NewRelation], Field(max_length=limits.ITEMS_PER_NOTE), NullIsEmpty]
NoteIds = Annotated[list[NoteId], Field(max_length=limits.ITEMS_PER_NOTE), OneOrMany, NullIsEmpty]


class NoteChanges(NoteAttributes):
    """What both a new note and an edit may state."""

    time: Moment | None = None
    """When, in ISO 8601. For a new note the default is now."""
    entities: Entities = Field(default_factory=list)
    """Names, or objects with a name and a type."""
    relations: Relations = Field(default_factory=list)
    """Facts that the note states."""
    supersedes: NoteIds = Field(default_factory=list)
    """Ids of all the notes that this one replaces. In an edit, an empty list brings them back."""

    @field_validator("entities")
    @classmethod
    def _few_aliases(cls, entities: list[NewEntity]) -> list[NewEntity]:
        if sum(len(entity.aliases) for entity in entities) > limits.ITEMS_PER_NOTE:
            raise ValueError(f"together they may have {limits.ITEMS_PER_NOTE:,} aliases")
        return entities


def count_items(note: object) -> int:
    """The entities, aliases and relations of a note, as it was sent or as a model."""

    def listed(holder: object, name: str) -> list[object]:
        value = holder.get(name) if isinstance(holder, dict) else getattr(holder, name, None)
        return value if isinstance(value, list) else []

    return len(listed(note, "relations")) + sum(
        1 + len(listed(each, "aliases")) for each in listed(note, "entities")
    )


class NewNote(NoteChanges):
    content: Content
    """What was said or happened."""
    session: Key | None = None
    """The conversation that this is a turn of."""
    layer: Layer | None = None
    """The default is `message` with a session and `event` without."""
    key: Key | None = None
    """Sending one key twice stores one note."""
    id: NoteId | None = None
    """An id to keep, for imports. Sending one id twice stores one note."""
    hits: Count = 0
    """How often it was recalled before, for imports."""
    last_hit_at: Moment | None = None


class WriteRequest(Scoped):
    notes: list[NewNote] = Field(max_length=limits.NOTES_PER_BATCH)
    mask_secrets: bool = False
    """For text that was captured rather than chosen: keys, tokens and passwords are masked before it is stored."""

    @field_validator("notes", mode="before")
    @classmethod
    def _few_items(cls, notes: Any) -> Any:
        """Before the notes are validated, which for too many would take seconds."""
        if isinstance(notes, list) and sum(map(count_items, notes)) > limits.ITEMS_PER_REQUEST:
            raise ValueError(
                f"together they may have {limits.ITEMS_PER_REQUEST:,} entities, aliases and relations"
            )
        return notes


class Relation(Reply):
    source: str
    type: str
    target: str
    valid_to: datetime | None = None


class RejectedRelation(Reply):
    relation: Relation
    reason: str


class Problem(Reply):
    code: str
    message: str


class WriteResult(Reply):
    id: str | None
    """For a duplicate, the original's id."""
    status: Literal["stored", "duplicate", "refused"]
    rejected_relations: list[RejectedRelation] = Field(default_factory=list)
    conflicts: list[str] = Field(default_factory=list)
    """The ids under which its relations wait in the conflict queue."""
    warnings: list[str] = Field(default_factory=list)
    error: Problem | None = None
    masked_secrets: int = 0


class WriteReply(Reply):
    results: list[WriteResult]


class Mention(Reply):
    name: str
    type: str | None = None


class Link(Reply):
    id: str
    type: str
    direction: Literal["outgoing", "incoming"]
    reason: str | None = None


class _Said(Reply):
    """A base of its own, so that these fields lead the JSON."""

    id: str
    content: str
    time: datetime
    session: str | None
    layer: str


class Note(ShownAttributes, _Said):
    entities: list[Mention]
    relations: list[Relation]
    key: str | None
    version: int
    recorded_at: datetime
    superseded_by: str | None
    hits: int
    """How often it was recalled or repeated."""
    repeated_at: datetime | None = None


class ReadFact(Reply):
    """What a reader drew from a note's text."""

    id: str
    source: str
    type: str
    target: str
    """The source again, if the text ends a fact without naming its target."""
    ends: bool
    quote: str | None
    reader: str | None
    confidence: float | None
    conflict: str | None
    """Its status in the conflict queue."""


class DisputedRelation(Relation):
    conflict: str
    """`pending` or `rejected`."""


class LinkedNote(Note):
    links: list[Link]
    read_facts: list[ReadFact] = Field(default_factory=list)
    disputed_relations: list[DisputedRelation] = Field(default_factory=list)
    """Those of `relations` that are no facts of the graph."""


class JobCounts(Reply):
    pending: int = 0
    running: int = 0
    failed: int = 0


class Usage(Reply):
    """Of the LLM. Tokens are estimated where the endpoint does not report them."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Status(Reply):
    namespace: str
    notes: int
    entities: int
    relations: int
    jobs: JobCounts
    usage: Usage = Usage()
    facts_left_out: int = 0
    """How many facts were read from text that the schema does not allow."""
