"""Enters what a reader proposed into the graph, one note after the other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

from notegrove.domain.proposals import PERSON, SPEAKER, End, Proposal
from notegrove.domain.records import StoredNote
from notegrove.domain.schema import Schema
from notegrove.domain.speakers import USER
from notegrove.evolve.facts.cast import LONGEST_NAME, PERSONAL_TIES, Cast, Referent, spelt
from notegrove.evolve.facts.decided import turned_as_rejected, undecided
from notegrove.evolve.facts.relatives import relatives_names
from notegrove.evolve.facts.resolving import Fact, resolve
from notegrove.evolve.facts.saving import save
from notegrove.graph import audit, entities, reading
from notegrove.graph.database import Transaction
from notegrove.ingest.retraction import Retraction
from notegrove.language.kin import kin_of
from notegrove.language.names import left_over
from notegrove.language.text import name_key
from notegrove.providers.embedder import Vector
from notegrove.runtime.tenant import Tenant

# The surest of a long note's proposals. Resolving compares each with the others.
MOST_PROPOSALS = 200
NEAR_NAMES = 12


@dataclass(frozen=True)
class Read:
    note: StoredNote
    proposals: Sequence[Proposal]

    @classmethod
    def of(cls, note: StoredNote, proposals: Iterable[Proposal]) -> "Read":
        return cls(note, sorted(proposals, key=lambda proposal: -proposal.confidence)[:MOST_PROPOSALS])

    @property
    def ends(self) -> list[End]:
        return list(dict.fromkeys(end for p in self.proposals for end in (p.source, p.target) if end))

    @property
    def names(self) -> list[str]:
        names = (self.note.speaker or USER if end == SPEAKER else spelt(end) for end in self.ends)
        return [name for name in names if 0 < len(name) <= LONGEST_NAME]


@dataclass
class Names:
    """The slow part, done before the lock is taken: vectors for the names, and the known names near them."""

    vectors: dict[str, Vector]
    near: set[str] = field(default_factory=set)

    @classmethod
    async def survey(cls, tenant: Tenant, reads: Sequence[Read]) -> "Names":
        names = [name for read in reads for name in read.names]
        vectors = await tenant.space.embed_names(names)
        slot = tenant.space.record.slot
        near = await entities.near_any(tenant.reader, slot, list(vectors.values()), NEAR_NAMES)
        return cls(vectors, {*names, *near})

    def forms_of(self, names: Sequence[str]) -> set[str]:
        return {
            other
            for name, other in product(names, self.near)
            if left_over(name, other) or left_over(other, name)
        }


async def enter(tenant: Tenant, tx: Transaction, reads: Sequence[Read], names: Names, reader: str) -> None:
    """Replaces what was read from these notes before. Each is resolved against what the ones before it left."""
    if not (ids := [read.note.id for read in reads]):
        return
    if again := await reading.already_read(tx, ids):
        retraction = Retraction(tenant.engine, tx)
        await retraction.read([read.note for read in reads if read.note.id in again])
        await retraction.finish()
    left_out = 0
    for read in reads:
        if read.proposals:
            cast = await _cast(tenant, tx, read, names)
            found = resolve(cast)
            found = await turned_as_rejected(tx, cast, found)
            if read.note.id in again:
                found = await undecided(tx, cast, found)
            allowed = [fact for fact in found if _is_allowed(fact, tenant.schema)]
            left_out += len(found) - len(allowed)
            await save(tenant, tx, cast, allowed, names.vectors, reader)
    await reading.mark(tx, ids, reader, left_out)
    if stating := [read.note.id for read in reads if read.proposals]:
        await audit.record(tx, reader, [("note.read", stating)])


async def _cast(tenant: Tenant, tx: Transaction, read: Read, names: Names) -> Cast:
    speaker = await _speaker(tx, read.note)
    people = [speaker.name, *(spelt(end) for end in read.ends if end.type == PERSON)]
    relatives = [
        name
        for owner, noun in product(people, filter(kin_of, people))
        for name in relatives_names(owner, noun)
    ]
    forms = {name_key(name) for name in names.forms_of(read.names)}
    known = await entities.get_many(tx, {*map(name_key, [*people, *read.names, *relatives]), *forms})
    relations = PERSONAL_TIES | {proposal.relation for proposal in read.proposals if proposal.ended}
    around = [entity.root for entity in known.values()]
    ties = await reading.ties(tx, around, relations, read.note.time) if around else []
    named_in = await reading.named_in(tx, forms & known.keys())
    return Cast(read.note, speaker, read.proposals, tenant.schema, known, named_in, ties)


async def _speaker(tx: Transaction, note: StoredNote) -> Referent:
    """With none named, "I" is the namespace's user: the one person who spoke first, if there is only one."""
    if note.speaker:
        return Referent(note.speaker, PERSON)
    people = await reading.first_people(tx)
    (first, note_id), named = next(iter(people.items()), (None, "")), people.keys() - {None}
    return Referent(first, PERSON, (note_id,)) if first and len(named) == 1 else Referent(USER, PERSON)


def _is_allowed(fact: Fact, schema: Schema) -> bool:
    if not (found := schema.relation(fact.relation)):
        return False
    relation, inverse = found
    source, target = (end.type and schema.entities.find(end.type) for end in (fact.source, fact.target))
    if fact.stance == "ended_unnamed":
        return not inverse and not schema.violation(relation, source, None, loop=False)
    is_one_too_many = fact.stance == "also" and relation in schema.single_valued
    return not is_one_too_many and not schema.violation(
        relation, *((target, source) if inverse else (source, target)), loop=False
    )
