"""Claims, and the typed edges that `core.timeline` builds from them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from notegrove.core.schema import Schema
from notegrove.core.timeline import Claim, Interval, build_timeline
from notegrove.graph.database import Row, Transaction, in_utc, native


@dataclass(frozen=True)
class NewClaim:
    id: str
    note_id: str
    source: str
    type: str
    target: str
    time: datetime
    valid_to: datetime | None = None
    generated: bool = False
    quote: str | None = None
    """The words that a model drew it from."""


@dataclass
class Touched:
    """The subjects whose edges may be out of date, each with the targets concerned, or None for all."""

    schema: Schema
    subjects: dict[str, set[str] | None] = field(default_factory=dict)

    def fact(self, source: str, relation: str, target: str) -> None:
        targets = self.subjects.setdefault(source, set())
        if targets is not None:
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
                "generated": claim.generated,
                "quote": claim.quote,
            },
        }
        for claim in claims
    ]
    await tx.write_all("facts.add_claims", rows)


async def rebuild(tx: Transaction, touched: Touched) -> set[str]:
    """Replaces the touched edges by what the claims now say. Returns the ids of the claims that wait."""
    if not touched.subjects:
        return set()
    schema = touched.schema
    scopes = [
        {"subject": subject, "targets": None if targets is None else sorted(targets)}
        for subject, targets in touched.subjects.items()
    ]
    scoped = {"scopes": scopes, "rivalrous": sorted(schema.rivalrous)}
    rules = [
        {"type": rule.type, "ends": rule.ends, "edge": "SUBJECT" if rule.of == "source" else "OBJECT"}
        for rule in schema.endings
    ]
    edges: list[Row] = []
    marks: list[Row] = []
    waiting: set[str] = set()
    for row in await tx.rows("facts.claims_in_scopes", endings=rules, **scoped):
        endings = defaultdict(list)
        for ending in row["endings"]:
            endings[ending["type"]].append(native(ending["time"]))
        # A merge can turn a fact between two names into a loop.
        claims = [
            _claim(fields)
            for fields in row["claims"]
            if not schema.violation(fields["type"], None, None, loop=fields["target"] == row["subject"])
        ]
        timeline = build_timeline(claims, endings, schema)
        edges += [_edge(row["subject"], interval) for interval in timeline.intervals]
        marks += filter(None, (_mark(fields, timeline.pending.get(fields["id"])) for fields in row["claims"]))
        waiting |= timeline.pending.keys()
    await tx.rows("facts.clear_edges", **scoped)
    await tx.write_all("facts.add_edges", edges)
    await tx.write_all("facts.mark_conflicts", marks)
    return waiting


def _claim(fields: Row) -> Claim:
    times = {key: native(fields[key]) for key in ("time", "valid_to", "note_until")}
    return Claim(**{key: value for key, value in (fields | times).items() if key in Claim.__annotations__})


def _edge(source: str, interval: Interval) -> Row:
    properties = {key: getattr(interval, key) for key in ("valid_from", "valid_to", "note_ids", "takes_over")}
    return {
        "source": source,
        "type": interval.type.upper(),
        "target": interval.target,
        "properties": properties,
    }


def _mark(fields: Row, rival_id: str | None) -> Row | None:
    """The change to a claim's conflict state, if there is one."""
    if rival_id and (fields["conflict"], fields["rival_id"]) != ("pending", rival_id):
        return {"id": fields["id"], "conflict": "pending", "rival_id": rival_id}
    if not rival_id and fields["conflict"] == "pending":
        return {"id": fields["id"], "conflict": None, "rival_id": None}
    return None
