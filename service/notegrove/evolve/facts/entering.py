"""Enters what a reader proposed into the graph, one note after the other."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from notegrove.contract.notes import NewEntity, NewRelation, ReadFact
from notegrove.domain.claims import Evidence
from notegrove.domain.proposals import EITHER_WAY, PERSON, SAME_AS, SPEAKER, End, Proposal
from notegrove.domain.records import StoredNote
from notegrove.domain.schema import Schema
from notegrove.domain.speakers import USER
from notegrove.evolve.facts.cast import LONGEST_NAME, PERSONAL_TIES, Cast, Referent, spelt
from notegrove.evolve.facts.relatives import relatives_names
from notegrove.evolve.facts.resolving import Fact, resolve
from notegrove.graph import audit, enrichment, entities, facts, reading
from notegrove.graph.database import Transaction
from notegrove.graph.facts import Touched
from notegrove.ingest.aliases import merge_read
from notegrove.ingest.retraction import Retraction
from notegrove.ingest.statements import Statement, StatementWriter
from notegrove.language.kin import kin_of
from notegrove.language.names import left_over
from notegrove.language.text import holds_name, name_key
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
            found = await _turned_as_rejected(tx, cast, found)
            if read.note.id in again:
                found = await _undecided(tx, cast, found)
            allowed = [fact for fact in found if _is_allowed(fact, tenant.schema)]
            left_out += len(found) - len(allowed)
            await _save(tenant, tx, cast, allowed, names, reader)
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


async def _undecided(tx: Transaction, cast: Cast, found: list[Fact]) -> list[Fact]:
    """What a user has accepted or rejected was kept from the reading before."""
    kept = await reading.of_note(tx, cast.note.id)

    def is_about(decided: ReadFact, fact: Fact) -> bool:
        one, other = (
            [cast.root(name) for name in ends]
            for ends in ((decided.source, decided.target), (fact.source.name, fact.target.name))
        )
        # "I quit" may be read with the employer's name or without.
        is_unnamed = one[0] == other[0] and (one[0] == one[1] or other[0] == other[1])
        is_alike = (decided.type, decided.ends) == (fact.relation, fact.stance.startswith("ended"))
        return is_alike and (one == other or is_unnamed)

    return [fact for fact in found if not any(is_about(decided, fact) for decided in kept)]


async def _turned_as_rejected(tx: Transaction, cast: Cast, found: list[Fact]) -> list[Fact]:
    """A fact that holds either way is turned to meet its rejection, if that stands the other way round."""
    reverse = {
        fact: (cast.root(fact.target.name), fact.relation, cast.root(fact.source.name))
        for fact in found
        if fact.relation in EITHER_WAY and fact.stance == "holds"
    }
    rejected = await reading.rejected_among(tx, list(reverse.values()))
    return [replace(f, source=f.target, target=f.source) if reverse.get(f) in rejected else f for f in found]


async def _save(
    tenant: Tenant, tx: Transaction, cast: Cast, found: list[Fact], names: Names, reader: str
) -> None:
    schema, note = tenant.schema, cast.note
    types = {end.name: end.type for fact in found for end in (fact.source, fact.target)}
    merges = [
        merge for merge in cast.merges.values() if merge.stated or types.keys() & {merge.alias, merge.into}
    ]
    types |= {name: merge.type for merge in merges if merge.stated for name in (merge.alias, merge.into)}
    borrowed = [
        name for name in types if name != (note.speaker or USER) and not holds_name(note.content, name)
    ]
    lenders = await reading.named_in(tx, [*map(name_key, borrowed)])
    evidence = {
        at: Evidence(
            fact.quote, reader, fact.confidence, fact.stance, fact.since, _sources(fact, note, lenders)
        )
        for at, fact in enumerate(found)
    }
    statement = Statement(
        [NewEntity(name=name, type=kind and schema.entities.find(kind)) for name, kind in types.items()],
        [NewRelation(source=fact.source.name, type=fact.relation, target=fact.target.name) for fact in found],
        generated=True,
        evidence=evidence,
    )
    writer = await StatementWriter.open(tx, schema, [statement])
    writer.enter(note.id, note.time, statement)
    if note.repeated_at:
        undated = {at: replace(each, since=None) for at, each in evidence.items()}
        writer.enter(note.id, note.repeated_at, replace(statement, evidence=undated))
    await writer.save(names.vectors)
    touched = Touched(schema)
    for merge in merges:
        await merge_read(
            tx, name_key(merge.alias), name_key(merge.into), note.id if merge.stated else None, touched
        )
    await facts.rebuild(tx, touched)
    sources = {*lenders.values(), *(source for each in evidence.values() for source in each.sources)}
    sources |= {
        end.note_id
        for p in cast.proposals
        if p.relation == SAME_AS
        for end in (p.source, p.target)
        if end and end.note_id
    }
    await enrichment.record_lineage(tx, ((note.id, source) for source in sources - {note.id}))


def _sources(fact: Fact, note: StoredNote, lenders: Mapping[str, str]) -> tuple[str, ...]:
    """A name that stands in the note itself owes nothing to another."""
    borrowed = (
        end
        for end in (fact.source, fact.target)
        if end.name != note.speaker and not holds_name(fact.quote, end.name)
    )
    sources = {
        source for end in borrowed for source in (*end.sources, lenders.get(name_key(end.name), note.id))
    }
    return tuple(sorted(sources - {note.id}))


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
