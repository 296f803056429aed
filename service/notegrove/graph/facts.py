"""Claims, and the typed edges that `domain.timeline` builds from them."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from notegrove.contract.curation import ClaimedFact, FactConflict
from notegrove.contract.notes import Relation
from notegrove.domain.claims import Claim, Evidence
from notegrove.domain.schema import Schema
from notegrove.domain.timeline import Interval, Timeline, build_timeline
from notegrove.graph.database import Reader, Row, Transaction, in_utc, native
from notegrove.graph.holes import built
from notegrove.language.text import name_key

CLAIMS_WITHOUT_A_THREAD = 200


@dataclass(frozen=True)
class NewClaim:
    id: str
    note_id: str
    source: str
    type: str
    target: str
    time: datetime
    valid_to: datetime | None = None
    evidence: Evidence | None = None
    """For one that a reader drew from the text."""


@dataclass
class Touched:
    """The subjects whose edges may be out of date, each with the targets concerned, or None for all."""

    schema: Schema
    subjects: dict[str, set[str] | None] = field(default_factory=dict)

    def fact(self, source: str, relation: str, target: str) -> None:
        targets = self.subjects.setdefault(source, set())
        if source == target:
            self.subject(source)  # an ending that names no target may end any
        elif targets is not None:
            targets.add(target)
        for rule in self.schema.endings:
            if rule.type == relation:
                self.subject(source if rule.of == "source" else target)

    def subject(self, key: str) -> None:
        self.subjects[key] = None


async def add_claims(tx: Transaction, claims: Iterable[NewClaim]) -> None:
    rows = [
        {
            "note_id": claim.note_id,
            "source": claim.source,
            "target": claim.target,
            "properties": {
                "id": claim.id,
                "type": claim.type,
                "time": in_utc(claim.time),
                "valid_to": in_utc(claim.valid_to),
                "sequence": tx.next_sequence(),
                "accepted": 0,
                "generated": bool(claim.evidence),
                **(_evidence(claim.evidence) if claim.evidence else {}),
            },
        }
        for claim in claims
    ]
    await tx.write_all("facts.add_claims", rows)


def _evidence(evidence: Evidence) -> Row:
    return vars(evidence) | {"since": in_utc(evidence.since), "sources": list(evidence.sources) or None}


async def rebuild(tx: Transaction, touched: Touched, mark: bool = True) -> set[str]:
    """Replaces the touched edges by what the claims now say. Returns the ids of the claims that wait."""
    if not touched.subjects:
        return set()
    schema = touched.schema
    scopes = [
        {"subject": subject, "targets": None if targets is None else sorted(targets)}
        for subject, targets in touched.subjects.items()
    ]
    rules = [
        {"type": rule.type, "ends": rule.ends, "edge": "SUBJECT" if rule.of == "source" else "OBJECT"}
        for rule in schema.endings
    ]
    opposed = {one: sorted(schema.with_opposites(pair)) for pair in schema.opposed for one in pair}
    rows = await tx.rows(
        "facts.claims_in_scopes",
        endings=rules,
        opposed=opposed,
        scopes=scopes,
        rivalrous=sorted(schema.rivalrous),
    )
    if sum(len(row["claims"]) for row in rows) > CLAIMS_WITHOUT_A_THREAD:
        edges, marks, waiting = await asyncio.to_thread(_settled, rows, schema)
    else:
        edges, marks, waiting = _settled(rows, schema)
    await tx.rows("facts.clear_edges", scopes=[row["scope"] for row in rows])
    await tx.write_all("facts.add_edges", edges)
    await tx.write_all("facts.mark", marks if mark else [])
    return waiting


def _settled(rows: list[Row], schema: Schema) -> tuple[list[Row], list[Row], set[str]]:
    edges: list[Row] = []
    marks: list[Row] = []
    waiting: set[str] = set()
    for row in rows:
        subject = row["scope"]["subject"]
        endings: dict[bool, dict[str, list[datetime]]] = {False: defaultdict(list), True: defaultdict(list)}
        for ending in row["endings"]:
            endings[ending["read"]][ending["type"]].append(native(ending["time"]))
        # A merge can turn a fact between two names into a loop.
        claims = [
            _claim(fields)
            for fields in row["claims"]
            if fields["stance"] == "ended_unnamed"
            or not schema.violation(fields["type"], None, None, loop=fields["target"] == subject)
        ]
        timeline = build_timeline(claims, endings[False], schema, endings[True])
        by_id = {fields["id"]: fields for fields in row["claims"]}
        edges += [_edge(subject, each, by_id.get(each.read_from, {})) for each in timeline.intervals]
        marks += _marks(row["claims"], timeline)
        waiting |= timeline.pending.keys()
    return edges, marks, waiting


def _claim(fields: Row) -> Claim:
    times = {key: native(fields[key]) for key in ("time", "valid_to", "note_until", "since")}
    return Claim(**{key: value for key, value in (fields | times).items() if key in Claim.__annotations__})


def _edge(source: str, interval: Interval, read: Row) -> Row:
    properties = {key: getattr(interval, key) for key in ("valid_from", "valid_to", "note_ids", "takes_over")}
    return {
        "source": source,
        "type": interval.type.upper(),
        "target": interval.target,
        "properties": properties | {key: read.get(key) for key in ("quote", "reader", "confidence")},
    }


def _marks(claims: list[Row], timeline: Timeline) -> Iterator[Row]:
    """What the timeline says of each claim, where that differs from what is stored."""
    accepted = {fields["id"]: fields["accepted"] for fields in claims}
    for fields in claims:
        if fields["rejected"]:
            continue
        stored = {key: fields[key] for key in ("id", "conflict", "rival_id")} | {
            "ended_at": native(fields["ended_at"])
        }
        mark = stored | {"ended_at": timeline.ended.get(fields["id"])}
        if rival_id := timeline.pending.get(fields["id"]):
            # A claim that was there when its rival was chosen has lost, and no longer waits.
            mark |= {
                "conflict": "overruled" if accepted[rival_id] > fields["sequence"] else "pending",
                "rival_id": rival_id,
            }
        elif fields["conflict"] != "accepted":
            mark |= {"conflict": None, "rival_id": None}
        if mark != stored:
            yield mark


async def touch_stated_by(tx: Transaction, note_ids: Iterable[str], touched: Touched) -> None:
    ids = list(note_ids)
    for row in await tx.rows("facts.stated_by", ids=ids) if ids else ():
        touched.fact(row["source"], row["type"], row["target"])


async def touch_entities(tx: Transaction, keys: list[str], touched: Touched) -> None:
    """For entities that now stand under another name: their edges go, to be built where they belong."""
    await tx.rows("facts.drop_edges_of", keys=keys)
    for row in await tx.rows("facts.claimed_about", keys=keys):
        touched.fact(row["source"], row["type"], row["target"])


async def retract(tx: Transaction, note_ids: list[str], touched: Touched) -> int:
    """Removes all of the notes' claims. Returns how many."""
    await touch_stated_by(tx, note_ids, touched)
    [row] = await tx.rows("facts.retract", ids=note_ids)
    return int(row["claims"])


async def retract_relations(
    tx: Transaction, note_id: str, relations: Iterable[Relation], touched: Touched
) -> None:
    rows = [
        {"fact": [name_key(r.source), r.type, name_key(r.target)], "valid_to": in_utc(r.valid_to)}
        for r in relations
    ]
    await touch_stated_by(tx, [note_id], touched)
    await tx.write_all("facts.retract_relations", rows, id=note_id)


async def move_in_time(tx: Transaction, note_id: str, old: datetime, new: datetime, touched: Touched) -> None:
    await tx.rows("facts.move_in_time", id=note_id, old=in_utc(old), new=in_utc(new))
    await touch_stated_by(tx, [note_id], touched)


async def conflicts(
    reader: Reader, states: Sequence[str], limit: int, claim_id: str | None = None
) -> list[FactConflict]:
    return await reader.read("facts.conflicts", _conflicts, states=list(states), limit=limit, id=claim_id)


def _conflicts(rows: list[Row]) -> list[FactConflict]:
    found = []
    for row in rows:
        sides = [built(ClaimedFact, side | {"time": native(side["time"])}) for side in row["sides"]]
        candidate, existing = [*sides, None, None][:2]
        if candidate and existing and candidate.ends and candidate.source == candidate.target:
            candidate.target = existing.target
        times = {key: native(row["conflict"][key]) for key in ("recorded_at", "updated_at")}
        found.append(
            built(FactConflict, row["conflict"] | times | {"candidate": candidate, "existing": existing})
        )
    return found


async def disputed(reader: Reader, note_id: str) -> dict[tuple[str, ...], str]:
    """The status of each relation that a note supplied and that does not count, by its keys and type."""
    return {tuple(row["fact"]): row["conflict"] for row in await reader.rows("facts.disputed", id=note_id)}


async def decide(tx: Transaction, claim_ids: Iterable[str], accept: bool) -> None:
    mark = (
        {"conflict": "accepted", "accepted": tx.next_sequence()}
        if accept
        else {"conflict": "rejected", "accepted": 0}
    )
    await tx.write_all("facts.mark", [{"id": claim_id, "ended_at": None, **mark} for claim_id in claim_ids])
