"""Notes and entities as the store holds them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from notegrove.contract.base import Role
from notegrove.contract.fields import NoteAttributes
from notegrove.contract.generated import StoredAttributes
from notegrove.contract.notes import Mention, NewRelation, Relation
from notegrove.contract.times import FOREVER
from notegrove.domain.speakers import role_of
from notegrove.language.text import distinct, name_key

KEYLESS = "keyless"


class Generated(BaseModel):
    """Attributes that the service wrote, kept apart from those that the user supplied."""

    keywords: list[str] = Field(default_factory=list)
    tags: list[str] = Field(default_factory=list)
    context: str | None = None
    entities: list[Mention] = Field(default_factory=list)
    sources: list[str] = Field(default_factory=list)
    """Every other note that they were made from."""
    by: str | None = None
    """The model's name, or KEYLESS. None until the note is described."""

    def with_sources(self, further: Iterable[str]) -> "Generated":
        return self.model_copy(update={"sources": list(dict.fromkeys([*further, *self.sources]))})


class StoredNote(StoredAttributes):
    id: str
    content: str
    time: datetime
    """With the offset that it was given in."""
    recorded_at: datetime
    layer: str
    session: str | None = None
    position: int = 0
    """Counts the turns of a session from 1. Other notes have 0."""
    sequence: int = 0
    """Order of arrival within the namespace."""
    entities: list[Mention] = Field(default_factory=list)
    relations: list[Relation] = Field(default_factory=list)
    listed: list[str] = Field(default_factory=list)
    """The keys of those ends of its relations that were also listed as entities."""
    key: str | None = None
    version: int = 1
    edited_version: int = 1
    """The version that a user last made. Background work raises `version` alone."""
    superseded_by: str | None = None
    until: datetime = FOREVER
    hits: int = 0
    last_hit_at: datetime | None = None
    repeated_at: datetime | None = None
    """When a duplicate that stated no time last said the same."""
    made_by: str | None = None
    """For an event or a rule that the service made: the model's name, or KEYLESS."""
    generated: Generated = Field(default_factory=Generated)

    @property
    def stamp(self) -> tuple[int, int]:
        """Changes when a user edits the note, or erases it and stores another under its id."""
        return self.sequence, self.edited_version

    @property
    def own_entities(self) -> set[str]:
        """The keys of those that stay if its relations go. Only a listed entity can have been given a type."""
        ends = ends_of(self.relations).difference(self.listed)
        return {
            key for mention in self.entities if (key := name_key(mention.name)) not in ends or mention.type
        }

    @property
    def speaking_role(self) -> Role:
        """`role` holds only what a caller stated."""
        return self.role or role_of(self.speaker)

    @property
    def is_from_program(self) -> bool:
        return self.speaking_role != "user"

    @property
    def is_read_for_facts(self) -> bool:
        """A caller who stated relations has said what the facts are."""
        return not (self.relations or self.made_by or self.is_from_program)

    @property
    def all_tags(self) -> list[str]:
        return distinct(self.tags + self.generated.tags)

    def public_fields(self) -> dict[str, Any]:
        """The fields of a `Note`, with supplied attributes ahead of generated ones."""
        supplied = {name_key(mention.name) for mention in self.entities}
        further = [m for m in self.generated.entities if not supplied or name_key(m.name) not in supplied]
        return {
            **vars(self),
            "role": self.speaking_role,
            "keywords": distinct(self.keywords + self.generated.keywords),
            "tags": self.all_tags,
            "context": self.context or self.generated.context,
            "entities": self.entities + further,
        }


@dataclass
class StoredEntity:
    id: str
    key: str
    name: str
    type: str | None = None
    generated: bool = False
    """No user has named it yet, so its spelling and type are only a guess."""
    merged_into: str | None = None
    """The key that it was merged into, which may since have been merged itself."""
    same_as: str | None = None
    """The key at the end of that chain."""
    merged_by: str | None = None
    """The note whose text says that the two are one."""
    kept_apart: bool | None = None
    """A user undid a merge of it, so no reader makes another."""

    @property
    def root(self) -> str:
        return self.same_as or self.key


def stored_attributes(sent: NoteAttributes, names: Iterable[str]) -> dict[str, Any]:
    """These attributes as a note holds them: each label once, and the default in place of a null."""
    defaults = StoredAttributes()
    values = {name: getattr(defaults if getattr(sent, name) is None else sent, name) for name in names}
    return {name: distinct(value) if isinstance(value, list) else value for name, value in values.items()}


def ends_of(relations: Iterable[Relation | NewRelation]) -> set[str]:
    return {name_key(name) for relation in relations for name in (relation.source, relation.target)}
