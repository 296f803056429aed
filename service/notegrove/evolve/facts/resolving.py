"""Turns one note's proposals into facts between named entities."""

from dataclasses import dataclass, replace
from datetime import datetime

from notegrove.domain.claims import Stance
from notegrove.domain.proposals import EITHER_WAY, PERSON, SAME_AS, End, Proposal, Tie, orders
from notegrove.evolve.facts.cast import FAMILY, PERSONAL_TIES, Cast, Referent
from notegrove.evolve.facts.forms import NAMED
from notegrove.evolve.facts.referents import referent
from notegrove.evolve.facts.relatives import name_relative
from notegrove.evolve.facts.times import stated_time
from notegrove.language.names import digits_differ, resembles


@dataclass(frozen=True)
class Fact:
    source: Referent
    relation: str
    target: Referent
    stance: Stance
    quote: str
    confidence: float
    since: datetime | None = None


def resolve(cast: Cast) -> list[Fact]:
    """Also leaves the merges to make in `cast`."""
    proposals = sorted(cast.proposals, key=lambda proposal: -proposal.confidence)
    ends = dict.fromkeys(end for p in proposals for end in (p.source, p.target) if end)
    referents: dict[End | None, Referent | None] = {end: referent(cast, end) for end in ends}
    facts: list[Fact] = []
    for proposal in proposals:
        source, target = referents.get(proposal.source), referents.get(proposal.target)
        if (proposal.source and not source) or (proposal.target and not target):
            continue
        if proposal.relation == SAME_AS and source and target:
            if source.type not in NAMED or not digits_differ(source.name, target.name):
                cast.merge(target.name, source.name, source.type, stated=True)
        elif proposal.ended:
            facts += _endings(cast, proposal, source, target)
        elif source and target:
            facts += _assertion(cast, proposal, source, target)
    return _consistent(cast, _with_ties(cast, facts))


def _fact(cast: Cast, proposal: Proposal, source: Referent, target: Referent, stance: Stance) -> Fact:
    words = [end.words for end in (proposal.source, proposal.target) if end and end.words]
    since = None if target.type == "Date" else stated_time(proposal.quote, words, cast.note.time)
    return Fact(source, proposal.relation, target, stance, proposal.quote, proposal.confidence, since)


def _ends_of(tie: Tie) -> tuple[Referent, Referent]:
    sources = (tie.note_id,)
    return Referent(tie.source, tie.source_type, sources), Referent(tie.target, tie.target_type, sources)


def _assertion(cast: Cast, proposal: Proposal, source: Referent, target: Referent) -> list[Fact]:
    relation = proposal.relation
    if relation in PERSONAL_TIES:
        name_relative(cast, source, relation, target, False, proposal.quote)
        name_relative(cast, target, relation, source, relation not in EITHER_WAY, proposal.quote)
    pair = {cast.root(source.name), cast.root(target.name)}
    facts = []
    for tie in cast.ties:
        held = {cast.root(tie.source), cast.root(tie.target)}
        is_reverse = held == pair and cast.root(tie.source) != cast.root(source.name)
        if held == pair and {tie.relation, relation} <= FAMILY:
            if tie.relation != relation or (is_reverse and relation not in EITHER_WAY):
                return []  # nobody is the partner of their own child
            source, target = (target, source) if is_reverse else (source, target)
        elif tie.relation == relation in EITHER_WAY & cast.schema.single_valued and tie.begun and held & pair:
            # The timeline closes only the earlier facts of this one's source.
            facts.append(_fact(cast, proposal, *_ends_of(tie), "ended"))
    own = _fact(cast, proposal, source, target, "also" if proposal.also else "holds")
    return [own, *(fact for fact in facts if cast.root(fact.source.name) != cast.root(source.name))]


def _endings(cast: Cast, proposal: Proposal, source: Referent | None, target: Referent | None) -> list[Fact]:
    """An ending is about a fact that holds, so its words may be looser than a name's."""
    relation = proposal.relation

    def fits(said: Referent | None, name: str, loosely: bool) -> bool:
        if not said or cast.same(said.name, name):
            return True
        # Mark is not Mary, and the export bug is not the import bug if both are known.
        misspelt = said.type != PERSON and not cast.is_known(said.name)
        return loosely and said != cast.speaker and resembles(said.name, name, misspelt)

    # "Peanuts" must not end an allergy to nuts.
    for loosely in (False,) if relation == "allergic_to" else (False, True):
        meant = [
            tie
            for tie in cast.ties
            for one, other in orders(source, relation, target)
            if tie.relation == relation
            and tie.begun
            and fits(one, tie.source, loosely)
            and fits(other, tie.target, loosely)
        ]
        if source and not target and any(fits(source, tie.source, False) for tie in meant):
            break  # the timeline tells which, also when the earlier note arrives later
        if len(meant) == 1 or (meant and not source and relation == "blocks"):
            return [_fact(cast, proposal, *_ends_of(tie), "ended") for tie in meant]
    if not source:
        return []
    if not target:
        return [_fact(cast, proposal, source, source, "ended_unnamed")]
    return [_fact(cast, proposal, one, other, "ended") for one, other in orders(source, relation, target)]


def _with_ties(cast: Cast, facts: list[Fact]) -> list[Fact]:
    """An unnamed relative becomes an entity only through a fact of their own, and then with the tie."""
    ties = {(frozenset((one.name, other.name)), relation) for one, relation, other in cast.new_ties.values()}
    own = [f for f in facts if (frozenset((f.source.name, f.target.name)), f.relation) not in ties]
    # "My sister's husband" is tied first, and brings in the sister.
    for name, (source, relation, target) in reversed(cast.new_ties.items()):
        if about := [
            f for f in own if name in (f.source.name, f.target.name) and f.stance in ("holds", "also")
        ]:
            own.append(
                replace(about[0], source=source, relation=relation, target=target, stance="holds", since=None)
            )
    return own


def _consistent(cast: Cast, facts: list[Fact]) -> list[Fact]:
    """Of facts that exclude each other, the one that comes first stays."""
    kept: dict[object, Fact] = {}
    for fact in facts:
        source, target = cast.root(fact.source.name), cast.root(fact.target.name)
        asserts, single = fact.stance in ("holds", "also"), fact.relation in cast.schema.single_valued
        if source == target and fact.stance != "ended_unnamed":
            continue
        opposed = next(
            (pair for pair in cast.schema.opposed if fact.relation in pair and asserts), fact.relation
        )
        places: list[object] = [(source, opposed, target)]
        if asserts and single:
            places.append((source, fact.relation))
        if asserts and fact.relation in FAMILY and fact.source.type == PERSON:
            places.append(frozenset((source, target)))
        if kept.keys().isdisjoint(places):
            kept |= dict.fromkeys(places, fact)
    return list(dict.fromkeys(kept.values()))
