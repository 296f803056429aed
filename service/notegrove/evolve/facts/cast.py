"""The entities and facts around one note, among which its words are resolved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from notegrove.domain.proposals import PERSON, End, Proposal, Tie
from notegrove.domain.records import StoredEntity, StoredNote
from notegrove.domain.schema import Schema
from notegrove.language.names import without_article
from notegrove.language.text import name_key, one_line

LONGEST_NAME = 80
FAMILY = frozenset({"has_partner", "has_child", "has_sibling"})
PERSONAL_TIES = FAMILY | {"reports_to", "has_pet"}


@dataclass(frozen=True)
class Referent:
    name: str
    type: str | None
    sources: tuple[str, ...] = ()
    """The other notes that gave it this name."""


@dataclass(frozen=True)
class Merge:
    alias: str
    into: str
    type: str | None
    stated: bool
    """The note says so, and the merge lasts as long as the note. Otherwise the names alone decide."""


@dataclass
class Cast:
    note: StoredNote
    speaker: Referent
    proposals: Sequence[Proposal]
    schema: Schema
    entities: dict[str, StoredEntity]
    """Those that the words name, and those with names near them."""
    named_in: dict[str, str]
    ties: list[Tie]
    merges: dict[str, Merge] = field(default_factory=dict)
    """Those to make, by the key of the entity that they move."""
    new_ties: dict[str, tuple[Referent, str, Referent]] = field(default_factory=dict)
    """For each unnamed relative who is new here, the fact that says whose they are."""

    def root(self, name: str) -> str:
        """The key that will stand for the name."""
        key = name_key(name)
        key = self.entities[key].root if key in self.entities else key
        return self.root(self.merges[key].into) if key in self.merges else key

    def same(self, one: str, other: str) -> bool:
        return self.root(one) == self.root(other)

    def merge(self, alias: str, into: str, kind: str | None, stated: bool) -> None:
        if not self.same(alias, into):
            self.merges[self.root(alias)] = Merge(alias, into, kind, stated)

    def is_known(self, name: str) -> bool:
        """A name that was only picked up for its capital letter has no type."""
        entity = self.entities.get(name_key(name))
        return bool(entity and (entity.type or entity.same_as))


def spelt(end: End) -> str:
    words = one_line(end.words).strip(" .,;:!?\"'“”‘’()（）。，；：！？、*`《》")
    return re.sub("['’]s$", "", words) if end.type == PERSON else without_article(words)
