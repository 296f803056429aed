"""Turns what notes claimed about one subject into the intervals in which each fact held."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from notegrove.contract.times import FOREVER
from notegrove.domain.schema import Schema


@dataclass(frozen=True)
class Claim:
    """One note asserted one relation at one time."""

    id: str
    note_id: str
    type: str
    target: str
    time: datetime
    valid_to: datetime | None = None
    note_until: datetime = FOREVER
    """When its note was superseded."""
    sequence: int = 0
    """Order of arrival. It only decides which side of a clash waits."""
    accepted: int = 0
    """Above 0 once a person chose this side of a clash. The latest choice is the highest."""
    generated: bool = False


@dataclass(frozen=True)
class Interval:
    type: str
    target: str
    valid_from: datetime
    valid_to: datetime | None
    note_ids: tuple[str, ...]
    takes_over: bool
    """It closed another fact, which therefore holds until this one starts."""


@dataclass(frozen=True)
class Timeline:
    intervals: list[Interval]
    pending: dict[str, str]
    """Each claim that waits for a decision, with the claim that it clashes with."""
    ended: dict[str, datetime]
    """When the fact of each claim stopped holding, if it has."""


def build_timeline(
    claims: Iterable[Claim], endings: Mapping[str, Sequence[datetime]], schema: Schema
) -> Timeline:
    """`endings` has, by relation type, the moments at which a schema rule ended this subject's facts."""
    ordered = sorted(claims, key=lambda claim: (claim.time, -claim.accepted, claim.generated, claim.sequence))
    standing, pending = _settle_clashes([claim for claim in ordered if _asserts(claim)], schema)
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
    closers: set[str] = set()
    for claim in standing:
        end = _stated_end(claim, limits[claim.type, claim.target])
        ended = sorted(endings.get(claim.type, ()))
        end = min([end, *ended[bisect_left(ended, claim.time) :][:1]])
        contenders = [by_fact.get((other, claim.target), []) for other in _opposites(claim.type, schema)]
        if claim.type in schema.single_valued:
            contenders.append(by_type[claim.type])
        for rival in filter(None, (_next_rival(claim, later, schema) for later in contenders)):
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
    return min(claim.valid_to or FOREVER, claim.note_until) > claim.time


def _opposites(relation: str, schema: Schema) -> list[str]:
    return sorted(other for pair in schema.opposed if relation in pair for other in pair - {relation})


def _exclude_each_other(one: Claim, other: Claim, schema: Schema) -> bool:
    if one.type == other.type:
        return one.type in schema.single_valued and one.target != other.target
    return one.target == other.target and frozenset((one.type, other.type)) in schema.opposed


def _settle_clashes(claims: list[Claim], schema: Schema) -> tuple[list[Claim], dict[str, str]]:
    """Of claims that exclude each other at the very same moment, the first stands and the rest wait.

    A model's claim also waits if it would close a fact that a user stated.
    """
    standing, pending = [], {}
    latest: dict[tuple[str, str | None], Claim] = {}
    for claim in claims:
        places = [(claim.type, None), *((other, claim.target) for other in _opposites(claim.type, schema))]
        for held in filter(None, map(latest.get, places)):
            outranked = claim.generated and not claim.accepted and not held.generated
            if (held.time == claim.time or outranked) and _exclude_each_other(claim, held, schema):
                pending[claim.id] = held.id
                break
        else:
            standing.append(claim)
            for place in ((claim.type, None), (claim.type, claim.target)):
                # A model that repeats a user's fact does not make it its own.
                held = latest.get(place, claim)
                if not claim.generated or held.generated or held.target != claim.target:
                    latest[place] = claim
    return standing, pending


def _stated_end(claim: Claim, limits: list[tuple[datetime, datetime]]) -> datetime:
    """An end date binds whatever was said of that fact up to then, and nothing that is said later."""
    ends = (end if end > claim.time else stated for stated, end in limits if stated >= claim.time)
    return min([claim.note_until, *ends])


def _next_rival(claim: Claim, others: list[Claim], schema: Schema) -> Claim | None:
    later = (
        others[at]
        for at in range(bisect_right(others, claim.time, key=lambda other: other.time), len(others))
    )
    return next((other for other in later if _exclude_each_other(claim, other, schema)), None)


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
        run[0].type, run[0].target, run[0].time, None if end == FOREVER else end, note_ids, takes_over
    )
