"""Turns what notes claimed about one subject into the intervals in which each fact held."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from heapq import heappop, heappush

from notegrove.contract.times import FOREVER
from notegrove.domain.claims import Claim
from notegrove.domain.schema import Schema
from notegrove.domain.weighing import Weighed, weigh

Endings = Mapping[str, Sequence[datetime]]
"""By relation type, the moments at which a rule of the schema ended the subject's facts."""


@dataclass(frozen=True)
class Interval:
    type: str
    target: str
    valid_from: datetime
    valid_to: datetime | None
    note_ids: tuple[str, ...]
    takes_over: bool
    """It closed another fact, which therefore holds until this one starts."""
    read_from: str | None = None
    """The claim that began it, unless a caller supplied the fact too."""


@dataclass(frozen=True)
class Timeline:
    intervals: list[Interval]
    pending: dict[str, str]
    """Each claim that waits for a decision, with the claim that it clashes with."""
    ended: dict[str, datetime]
    """When the fact of each claim stopped holding, if it has."""


def build_timeline(
    claims: Sequence[Claim], endings: Endings, schema: Schema, read_endings: Endings | None = None
) -> Timeline:
    """`read_endings` are those that a reader's claims set off, which end no supplied fact."""
    weighed = weigh(claims, schema)
    weighed.pending |= _overriding(weighed.claims, endings, schema)
    weighed.claims = [claim for claim in weighed.claims if claim.id not in weighed.pending]
    return _timeline(weighed, endings, schema, read_endings or {})


def _overriding(claims: list[Claim], endings: Endings, schema: Schema) -> dict[str, str]:
    """The readings that would cut into the time in which a supplied fact holds, each with a claim of that fact."""
    readings = [claim for claim in claims if claim.generated and not claim.accepted]
    supplied = {(claim.type, claim.target): claim.id for claim in claims if not claim.generated}
    if not (readings and supplied):
        return {}
    decided = Weighed([claim for claim in claims if not claim.generated or claim.accepted])
    held: dict[tuple[str, str | None], list[Interval]] = defaultdict(list)
    for interval in sorted(_timeline(decided, endings, schema, {}).intervals, key=lambda i: i.valid_from):
        if not interval.read_from:
            held[interval.type, interval.target].append(interval)
            held[interval.type, None].append(interval)
    overriding = {}
    for claim in readings:
        places: list[tuple[str, str | None]] = [(claim.type, claim.target)]
        if not claim.is_ending:
            places = [(other, claim.target) for other in _opposites(claim.type, schema)]
            places += [(claim.type, None)] * (claim.type in schema.single_valued)
        for place in places:
            at = bisect_right(held[place], claim.time, key=lambda interval: interval.valid_from)
            for last in held[place][max(0, at - 1) : at]:
                fact = last.type, last.target
                cuts = claim.is_ending or fact != (claim.type, claim.target)
                if cuts and (claim.valid_to or claim.time) < (last.valid_to or FOREVER):
                    overriding[claim.id] = supplied[fact]
    return overriding


def _timeline(weighed: Weighed, endings: Endings, schema: Schema, read_endings: Endings) -> Timeline:
    ordered = sorted(weighed.claims, key=lambda c: (c.time, -c.accepted, c.generated, c.sequence))
    standing, pending = _settle_clashes([claim for claim in ordered if _asserts(claim)], schema)
    pending |= weighed.pending
    by_fact, by_type = defaultdict(list), defaultdict(list)
    for claim in standing:
        by_fact[claim.type, claim.target].append(claim)
        by_type[claim.type].append(claim)
    limits = defaultdict(list)
    for claim in ordered:
        # An end date that was withdrawn before it came ends nothing.
        if claim.valid_to and claim.id not in pending and claim.note_until > max(claim.time, claim.valid_to):
            limits[claim.type, claim.target].append((claim.time, claim.valid_to))
    ends: dict[str, datetime] = {}
    for fact, group in by_fact.items():
        ends |= _stated_ends(group, limits[fact])
    ruled = {
        (relation, read): sorted(
            [*endings.get(relation, ()), *(read_endings.get(relation, ()) if read else ())]
        )
        for relation in by_type
        for read in (False, True)
    }
    successions = {
        relation: _Succession(by_type[relation]) for relation in schema.single_valued & by_type.keys()
    }
    closers = weighed.closers
    for claim in standing:
        ended = ruled[claim.type, claim.generated]
        at = bisect_left(ended, claim.time)
        end = min([ends[claim.id], *ended[at : at + 1]])
        rivals = [
            _first_after(claim, by_fact.get((other, claim.target), []))
            for other in _opposites(claim.type, schema)
        ]
        if claim.type in successions:
            rivals.append(successions[claim.type].next_rival(claim))
        for rival in filter(None, rivals):
            if rival.time < end:
                closers.add(rival.id)
                end = rival.time
        ends[claim.id] = end
    runs = [run for group in by_fact.values() for run in _runs(group, ends)]
    ends |= {claim.id: end for run, end in runs for claim in run}
    intervals = [_interval(run, end, takes_over=run[0].id in closers) for run, end in runs]
    return Timeline(intervals, pending, {claim_id: end for claim_id, end in ends.items() if end != FOREVER})


def _asserts(claim: Claim) -> bool:
    """False for a claim that only reports an end, such as "she lived there until May"."""
    return not claim.is_ending and min(claim.valid_to or FOREVER, claim.note_until) > claim.time


def _opposites(relation: str, schema: Schema) -> list[str]:
    return sorted(other for pair in schema.opposed if relation in pair for other in pair - {relation})


def _exclude_each_other(one: Claim, other: Claim, schema: Schema) -> bool:
    if one.type == other.type:
        return one.type in schema.single_valued and one.target != other.target
    return one.target == other.target and frozenset((one.type, other.type)) in schema.opposed


def _settle_clashes(claims: list[Claim], schema: Schema) -> tuple[list[Claim], dict[str, str]]:
    """Of claims that exclude each other at the very same moment, the first stands and the rest wait."""
    standing, pending = [], {}
    latest: dict[tuple[str, str | None], Claim] = {}
    for claim in claims:
        places = [(claim.type, None), *((other, claim.target) for other in _opposites(claim.type, schema))]
        for held in filter(None, map(latest.get, places)):
            if held.time == claim.time and _exclude_each_other(claim, held, schema):
                pending[claim.id] = held.id
                break
        else:
            standing.append(claim)
            latest[claim.type, None] = latest[claim.type, claim.target] = claim
    return standing, pending


def _stated_ends(claims: list[Claim], limits: list[tuple[datetime, datetime]]) -> dict[str, datetime]:
    """An end date binds whatever was said of that fact up to then, and nothing that is said later.

    One that had passed by a claim's time ends that claim when it was stated. Both lists are in order of time.
    """
    ends = {}
    unseen, earliest = list(limits), FOREVER
    # Going back in time, the limits stated since a claim: those whose end had passed by then, latest end first.
    passed: list[tuple[timedelta, int]] = []
    still_passed: dict[int, datetime] = {}
    for claim in reversed(claims):
        while unseen and unseen[-1][0] >= claim.time:
            stated, end = unseen.pop()
            heappush(passed, (FOREVER - end, len(unseen)))
            still_passed[len(unseen)] = stated
        while passed and (end := FOREVER - passed[0][0]) > claim.time:
            del still_passed[heappop(passed)[1]]
            earliest = min(earliest, end)
        ends[claim.id] = min(claim.note_until, earliest, next(reversed(still_passed.values()), FOREVER))
    return ends


def _index_after(claim: Claim, others: list[Claim]) -> int:
    return bisect_right(others, claim.time, key=lambda other: other.time)


def _first_after(claim: Claim, others: list[Claim]) -> Claim | None:
    at = _index_after(claim, others)
    return others[at] if at < len(others) else None


class _Succession:
    """The claims of one single-valued relation, in order, and where their target changes."""

    def __init__(self, claims: list[Claim]) -> None:
        self._claims = claims
        self._changes = [at for at in range(1, len(claims)) if claims[at].target != claims[at - 1].target]

    def next_rival(self, claim: Claim) -> Claim | None:
        at = _index_after(claim, self._claims)
        if at < len(self._claims) and self._claims[at].target != claim.target:
            return self._claims[at]
        change = bisect_right(self._changes, at)
        return self._claims[self._changes[change]] if change < len(self._changes) else None


def _runs(claims: list[Claim], ends: Mapping[str, datetime]) -> list[tuple[list[Claim], datetime]]:
    """The claims of one fact, grouped where they overlap or touch, with the end of each group."""
    runs: list[tuple[list[Claim], datetime]] = []
    for claim in claims:
        if ends[claim.id] <= claim.time:
            continue
        if runs and claim.time <= runs[-1][1]:
            runs[-1][0].append(claim)
            runs[-1] = (runs[-1][0], max(runs[-1][1], ends[claim.id]))
        else:
            runs.append(([claim], ends[claim.id]))
    return runs


def _interval(run: list[Claim], end: datetime, takes_over: bool) -> Interval:
    note_ids = tuple(dict.fromkeys(claim.note_id for claim in run))
    return Interval(
        run[0].type,
        run[0].target,
        run[0].time,
        None if end == FOREVER else end,
        note_ids,
        takes_over,
        run[0].id if all(claim.generated for claim in run) else None,
    )
