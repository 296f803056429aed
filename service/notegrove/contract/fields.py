"""A note's attributes, each declared once with what it is used for.

To add one, declare it here and in `backup.Revisable`, and run `scripts/generate.py`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from notegrove.contract.base import Attribute, Key, Metadata, Moment, Name, Names, Request, Role


@dataclass(frozen=True)
class Use:
    searched: bool = False
    """Its words go into the full-text index."""
    reembeds: bool = False
    """The note's vectors are made from it too."""
    joined: bool = False
    """A repeat adds its value to the original's. Otherwise a note with another value is no repeat."""
    personal: bool = True
    """It may hold a name, so erasing an entity looks here."""


class NoteAttributes(Request):
    speaker: Annotated[Name | None, Use(reembeds=True)] = None
    role: Annotated[Role | None, Use(personal=False)] = None
    """The default follows from a speaker such as `assistant`, and is `user` for any other."""
    type: Annotated[Name | None, Use(personal=False)] = None
    """An event type of the schema."""
    keywords: Annotated[Names, Use(searched=True, joined=True)] = Field(default_factory=list)
    tags: Annotated[Names, Use(searched=True, joined=True)] = Field(default_factory=list)
    context: Annotated[Attribute | None, Use(searched=True)] = None
    outcome: Annotated[Attribute | None, Use(searched=True)] = None
    source: Annotated[Key | None, Use()] = None
    """Where it came from, such as a document and its page. Context cites it."""
    metadata: Annotated[Metadata | None, Use()] = None
    """Any JSON object. It is returned unchanged, and filters can ask for its values."""
    pinned: Annotated[bool, Use(joined=True, personal=False)] = False
    """A pinned note never decays."""
    expires_at: Annotated[Moment | None, Use(personal=False)] = None
    """From then on it is erased, with all that was made from it."""


def _used(how: Callable[[Use], bool]) -> tuple[str, ...]:
    return tuple(
        name
        for name, field in NoteAttributes.model_fields.items()
        if how(next((each for each in field.metadata if isinstance(each, Use)), Use()))
    )


ATTRIBUTES = tuple(NoteAttributes.model_fields)
SEARCHED = _used(lambda use: use.searched)
EMBEDDED = _used(lambda use: use.reembeds)
JOINED = _used(lambda use: use.joined)
COMPARED = _used(lambda use: not use.joined)
PERSONAL = _used(lambda use: use.personal)


def searched_texts(note: object) -> Iterator[str]:
    for name in SEARCHED:
        value = getattr(note, name)
        yield from value if isinstance(value, list) else filter(None, [value])
