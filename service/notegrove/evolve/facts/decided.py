"""Keeps a new reading from undoing what a user has decided about an earlier one."""

from dataclasses import replace

from notegrove.contract.notes import ReadFact
from notegrove.domain.proposals import EITHER_WAY
from notegrove.evolve.facts.cast import Cast
from notegrove.evolve.facts.resolving import Fact
from notegrove.graph import reading
from notegrove.graph.database import Transaction


async def undecided(tx: Transaction, cast: Cast, found: list[Fact]) -> list[Fact]:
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


async def turned_as_rejected(tx: Transaction, cast: Cast, found: list[Fact]) -> list[Fact]:
    """A fact that holds either way is turned to meet its rejection, if that stands the other way round."""
    reverse = {
        fact: (cast.root(fact.target.name), fact.relation, cast.root(fact.source.name))
        for fact in found
        if fact.relation in EITHER_WAY and fact.stance == "holds"
    }
    rejected = await reading.rejected_among(tx, list(reverse.values()))
    return [replace(f, source=f.target, target=f.source) if reverse.get(f) in rejected else f for f in found]
