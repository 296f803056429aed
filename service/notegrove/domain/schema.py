"""The vocabulary of the graph: its types, their aliases and the rules between them."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

from notegrove.language.text import fold, terms

STRUCTURAL_LABELS = frozenset(
    {"note", "entity", "claim", "passage", "revision", "store", "namespace", "session", "job", "mutation"}
    | {"source", "apikey"}
)
STRUCTURAL_EDGES = frozenset(
    {"next", "mentions", "states", "subject", "object", "has_passage", "had", "derived_from", "shaped_by"}
    | {"same_as", "co_occurrence"}
)


def type_key(name: str) -> str:
    """What `depends_on`, `Depends On`, `depends-on` and `dependsOn` share."""
    return re.sub(r"[\s_-]+", "", fold(name))


@dataclass(frozen=True)
class Vocabulary:
    """Canonical names, and aliases that lead to them."""

    names: tuple[str, ...]
    aliases: Mapping[str, str]

    def find(self, name: str) -> str | None:
        return self._by_key.get(type_key(name))

    @cached_property
    def _by_key(self) -> dict[str, str]:
        spellings = {**self.aliases, **{name: name for name in self.names}}
        return {type_key(spelling): name for spelling, name in spellings.items()}

    def __str__(self) -> str:
        return ", ".join(self.names)


@dataclass(frozen=True)
class RelationRule:
    """An empty list allows every type."""

    from_types: tuple[str, ...] = ()
    to_types: tuple[str, ...] = ()
    allow_self_loop: bool = False


@dataclass(frozen=True)
class EndingRule:
    type: str
    ends: str
    of: Literal["source", "target"]


@dataclass(frozen=True)
class Schema:
    events: Vocabulary
    default_event_type: str
    entities: Vocabulary
    relations: Vocabulary
    inverses: Vocabulary
    rules: Mapping[str, RelationRule]
    single_valued: frozenset[str]
    opposed: frozenset[frozenset[str]]
    endings: tuple[EndingRule, ...]
    links: Vocabulary
    usually_single: frozenset[str] = frozenset()
    loose_types: frozenset[str] = frozenset()

    def relation(self, name: str) -> tuple[str, bool] | None:
        """The canonical type, and whether the name reads in the opposite direction."""
        if canonical := self.relations.find(name):
            return canonical, False
        inverse = self.inverses.find(name)
        return (inverse, True) if inverse else None

    def violation(
        self, relation: str, source_type: str | None, target_type: str | None, loop: bool
    ) -> str | None:
        """Why the relation may not join these two, or None if it may."""
        rule = self.rules.get(relation, RelationRule())
        if loop and not rule.allow_self_loop:
            return f"{relation} cannot join an entity to itself"
        ends = ("source", source_type, rule.from_types), ("target", target_type, rule.to_types)
        for end, actual, allowed in ends:
            if actual and allowed and actual not in allowed:
                return f"the {end} of {relation} must be one of {', '.join(allowed)}, not {actual}"
        return None

    def as_document(self) -> dict[str, Any]:
        """In the form of a schema file."""
        return {
            "eventTypes": self.events.names,
            "defaultEventType": self.default_event_type,
            "eventTypeAliases": self.events.aliases,
            "entityTypes": self.entities.names,
            "looseEntityTypes": sorted(self.loose_types),
            "entityTypeAliases": self.entities.aliases,
            "relationTypes": self.relations.names,
            "relationTypeAliases": self.relations.aliases,
            "inverseRelationAliases": self.inverses.aliases,
            "relationRules": [
                {
                    "type": name,
                    "fromTypes": rule.from_types,
                    "toTypes": rule.to_types,
                    "allowSelfLoop": rule.allow_self_loop,
                }
                for name, rule in self.rules.items()
            ],
            "singleValuedRelations": sorted(self.single_valued),
            "usuallySingleRelations": sorted(self.usually_single),
            "opposedRelations": sorted(map(sorted, self.opposed)),
            "endingRules": [asdict(rule) for rule in self.endings],
            "linkTypes": self.links.names,
        }

    @cached_property
    def relation_terms(self) -> dict[str, set[str]]:
        return {name: set(terms(name)) for name in self.relations.names}

    @cached_property
    def rivalrous(self) -> frozenset[str]:
        """The types whose facts can depend on facts about other targets of the same source."""
        return self.with_opposites(self.single_valued | self.usually_single)

    def with_opposites(self, types: frozenset[str]) -> frozenset[str]:
        while (wider := types.union(*(pair for pair in self.opposed if pair & types))) != types:
            types = wider
        return types
