"""Decides what the claims that were read from text may do: which wait, what they end, and from when."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

from notegrove.contract.times import FOREVER
from notegrove.domain.claims import Claim
from notegrove.domain.schema import Schema

# A claim is weighed against this many facts of its type, which keeps the work linear.
MOST_WEIGHED = 50


@dataclass
class Weighed:
    claims: list[Claim] = field(default_factory=list)
    """With each ending as a claim whose `valid_to` ends one fact."""
    pending: dict[str, str] = field(default_factory=dict)
    closers: set[str] = field(default_factory=set)


@dataclass
class _Held:
    claim: Claim
    """The supplied one, if there is any."""
    until: datetime
    beside: bool


def weigh(claims: Sequence[Claim], schema: Schema) -> Weighed:
    """Goes through one subject's claims as they were said, keeping track of what holds."""
    weighed = Weighed()
    by_type = defaultdict(list)
    for claim in claims:
        by_type[claim.type].append(claim)
    for relation, group in by_type.items():
        if any(claim.generated for claim in group):
            _Sweep(relation, schema, weighed).through(group)
        else:
            weighed.claims += group
    return weighed


class _Sweep:
    def __init__(self, relation: str, schema: Schema, weighed: Weighed) -> None:
        self._weighed = weighed
        self._single = relation in schema.single_valued
        self._one_at_a_time = self._single or relation in schema.usually_single
        # "It no longer blocks anything" leaves no doubt, however many things it blocked.
        self._ends_together = any(rule.ends == relation for rule in schema.endings)
        self._held: dict[str, _Held] = {}
        self._changed_at: datetime | None = None

    def through(self, claims: list[Claim]) -> None:
        rejected = {
            (claim.target, claim.is_ending): claim
            for claim in claims
            if claim.rejected and claim.stance != "ended_unnamed"
        }
        for claim in sorted(claims, key=lambda c: (c.time, c.generated, not c.is_ending, c.sequence)):
            if claim.rejected:
                continue
            earlier = rejected.get((claim.target, claim.is_ending))
            if not claim.generated:
                self._supplied(claim)
            elif earlier and not claim.accepted:
                self._weighed.pending[claim.id] = earlier.id
            elif claim.is_ending:
                self._ending(claim)
            else:
                self._assertion(claim)

    def _supplied(self, claim: Claim) -> None:
        self._weighed.claims.append(claim)
        until = min(claim.valid_to or FOREVER, claim.note_until)
        if until > claim.time and self._one_at_a_time:
            rivals = [held for held in self._rivals(claim) if self._single or held.claim.generated]
            self._close(rivals, claim, claim.time)
        self._held[claim.target], self._changed_at = _Held(claim, until, beside=False), claim.time

    def _ending(self, claim: Claim) -> None:
        if claim.stance == "ended":
            ended = self._holding(claim, [claim.target])
        else:
            ended = self._latest(claim)
            ended = [held for held in ended if not held.beside] or ended
        if (len(ended) == 1 or self._ends_together) and not self._waits(claim, ended):
            self._close(ended, claim, claim.since or claim.time)
            self._changed_at = claim.time

    def _assertion(self, claim: Claim) -> None:
        same = next(iter(self._holding(claim, [claim.target])), None)
        beside = not self._single and (claim.stance == "also" or bool(same and same.beside))
        rivals = self._rivals(claim) if self._one_at_a_time and not beside and not same else []
        if self._waits(claim, rivals):
            return
        # What was said in between was still true then, whatever date the text gives.
        clear = (
            not self._one_at_a_time or not self._changed_at or (claim.since or claim.time) > self._changed_at
        )
        start = claim.since if claim.since and clear and not same else claim.time
        self._close(rivals, claim, start)
        self._weighed.claims.append(replace(claim, time=start))
        stands_for = same.claim if same and not same.claim.generated else claim
        self._held[claim.target] = _Held(
            stands_for, max(claim.note_until, same.until if same else claim.time), beside
        )
        self._changed_at = claim.time

    def _holding(self, claim: Claim, targets: list[str]) -> list[_Held]:
        for target in targets:
            if target in self._held and self._held[target].until <= claim.time:
                del self._held[target]
        return [self._held[target] for target in targets if target in self._held]

    def _latest(self, claim: Claim) -> list[_Held]:
        return self._holding(claim, list(islice(reversed(self._held), MOST_WEIGHED)))

    def _rivals(self, claim: Claim) -> list[_Held]:
        """What one note says of two employers holds of both."""
        others = (held for held in self._latest(claim) if held.claim.target != claim.target)
        return [
            held
            for held in others
            if not held.beside and (held.claim.time < claim.time or not held.claim.generated)
        ]

    def _waits(self, claim: Claim, ended: list[_Held]) -> bool:
        supplied = next((held.claim for held in ended if not held.claim.generated), None)
        if supplied and not claim.accepted:
            self._weighed.pending[claim.id] = supplied.id
        return claim.id in self._weighed.pending

    def _close(self, ended: list[_Held], claim: Claim, at: datetime) -> None:
        for held in ended:
            del self._held[held.claim.target]
            # The timeline closes a single-valued fact by itself.
            if claim.is_ending or not self._single:
                limit = replace(claim, target=held.claim.target, valid_to=at, stance="ended")
                self._weighed.claims.append(limit)
                self._weighed.closers.add(claim.id)
