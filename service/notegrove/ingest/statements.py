"""Enters what notes say about entities into the graph, under the schema's rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from notegrove.contract.ids import new_id
from notegrove.contract.notes import Mention, NewEntity, NewRelation, RejectedRelation, Relation
from notegrove.domain.claims import Evidence
from notegrove.domain.records import StoredEntity
from notegrove.domain.schema import Schema
from notegrove.graph import entities, facts
from notegrove.graph.database import Transaction
from notegrove.graph.entities import NewMention
from notegrove.graph.facts import NewClaim, Touched
from notegrove.language.text import name_key
from notegrove.providers.embedder import Vector


@dataclass(frozen=True)
class Statement:
    """The entities and relations of one note, as they were sent."""

    entities: Sequence[NewEntity] = ()
    relations: Sequence[NewRelation] = ()
    generated: bool = False
    evidence: Mapping[int, Evidence] = field(default_factory=dict)
    """By the position of a relation that a reader drew from the text."""

    def listed(self) -> set[str]:
        """The keys of the entities that were named for their own sake."""
        return {name_key(entity.name) for entity in self.entities}

    def names(self) -> Iterator[str]:
        for entity in self.entities:
            yield from (entity.name, *entity.aliases)
        for relation in self.relations:
            yield from (relation.source, relation.target)


@dataclass
class Entered:
    """What became of a statement."""

    mentions: dict[str, Mention] = field(default_factory=dict)
    relations: dict[str, Relation] = field(default_factory=dict)
    """By the id of the claim."""
    rejected: list[RejectedRelation] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class StatementWriter:
    """Call `enter` for each note, create the notes, then `save`."""

    def __init__(self, tx: Transaction, schema: Schema, known: dict[str, StoredEntity]) -> None:
        self._tx = tx
        self._schema = schema
        self._known = known
        self._changed: dict[str, StoredEntity] = {}
        self._mentions: list[NewMention] = []
        self._claims: list[NewClaim] = []
        self.touched = Touched(schema)

    @classmethod
    async def open(cls, tx: Transaction, schema: Schema, statements: Iterable[Statement]) -> Self:
        keys = {name_key(name) for statement in statements for name in statement.names()}
        return cls(tx, schema, await entities.get_many(tx, keys))

    def enter(self, note_id: str, time: datetime, statement: Statement) -> Entered:
        entered = Entered()
        for entity in statement.entities:
            entity_type = entity.type and self._schema.entities.find(entity.type)
            if entity.type and not entity_type:
                entered.warnings.append(
                    f"{entity.name!r} is stored with no type, because {entity.type!r} is not one of "
                    f"{self._schema.entities}"
                )
            stored = self._mention(note_id, entity.name, entity_type, statement.generated, entered)
            for alias in entity.aliases:
                self._alias(note_id, alias, stored, entered)
        claimed = set()
        for position, relation in enumerate(statement.relations):
            evidence = statement.evidence.get(position)
            outcome = self._checked(relation, entered, evidence)
            if isinstance(outcome, str):
                entered.rejected.append(RejectedRelation(relation=Relation(**dict(relation)), reason=outcome))
                continue
            source, target = (
                self._mention(note_id, name, None, statement.generated, entered)
                for name in (outcome.source, outcome.target)
            )
            if (fact := (source.key, outcome.type, target.key, outcome.valid_to)) in claimed:
                continue
            claimed.add(fact)
            claim = NewClaim(
                new_id(),
                note_id,
                source.key,
                outcome.type,
                target.key,
                time,
                outcome.valid_to,
                evidence,
            )
            self._claims.append(claim)
            self.touched.fact(source.root, outcome.type, target.root)
            entered.relations[claim.id] = outcome
        return entered

    async def save(self, vectors: Mapping[str, Vector]) -> set[str]:
        """Returns the ids of the claims that wait in the conflict queue."""
        await entities.save(self._tx, list(self._changed.values()), vectors)
        await entities.mention(self._tx, self._mentions)
        await facts.add_claims(self._tx, self._claims)
        return await facts.rebuild(self._tx, self.touched)

    def _checked(self, relation: NewRelation, entered: Entered, evidence: Evidence | None) -> Relation | str:
        """The relation in the schema's terms, or the reason why it breaks a rule."""
        found = self._schema.relation(relation.type)
        if found is None:
            return f"{relation.type!r} is not one of the relation types {self._schema.relations}"
        canonical, inverse = found
        source, target = (relation.target, relation.source) if inverse else (relation.source, relation.target)
        loop = self._root(source) == self._root(target)
        source_type, target_type = (
            None if (kind := self._type(name, entered)) in self._schema.loose_types else kind
            for name in (source, target)
        )
        if evidence and evidence.stance == "ended_unnamed":
            target_type, loop = None, False
        reason = self._schema.violation(canonical, source_type, target_type, loop)
        return reason or Relation(source=source, type=canonical, target=target, valid_to=relation.valid_to)

    def _root(self, name: str) -> str:
        key = name_key(name)
        return self._known[key].root if key in self._known else key

    def _type(self, name: str, entered: Entered) -> str | None:
        """The type that this note gives, else the one that a user gave before. A guess binds nobody."""
        own, stored = entered.mentions.get(name_key(name)), self._known.get(self._root(name))
        return (own and own.type) or (stored.type if stored and not stored.generated else None)

    def _mention(
        self, note_id: str, name: str, entity_type: str | None, generated: bool, entered: Entered
    ) -> StoredEntity:
        key = name_key(name)
        stored = self._known.get(key)
        if stored is None:
            stored = self._known[key] = self._changed[key] = StoredEntity(
                new_id(), key, name, entity_type, generated
            )
        elif stored.generated and not generated:
            stored.name, stored.type, stored.generated = name, entity_type, False
            self._changed[key] = stored
        elif entity_type and not stored.type and generated == stored.generated:
            stored.type = entity_type
            self._changed[key] = stored
        if key not in entered.mentions:
            entered.mentions[key] = Mention(name=name, type=entity_type)
            self._mentions.append(NewMention(note_id, key, name, entity_type, generated))
        return stored

    def _alias(self, note_id: str, alias: str, entity: StoredEntity, entered: Entered) -> None:
        """An alias is an entity of its own, merged from birth."""
        key = name_key(alias)
        if key not in self._known:
            self._known[key] = self._changed[key] = StoredEntity(
                new_id(), key, alias, merged_into=entity.key, same_as=entity.root
            )
        if self._known[key].root == entity.root:
            self._mentions.append(NewMention(note_id, key, alias, None, generated=False))
        else:
            entered.warnings.append(
                f"{alias!r} is already an entity of its own; POST /v1/entities/merge joins it to {entity.name!r}"
            )
