"""Writes the records of an export. What the namespace holds already stays as it is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from pydantic import BaseModel

from notegrove.contract.backup import (
    AuditRecord,
    NamespaceRecord,
    NoteRecord,
    RevisionRecord,
    SessionRecord,
    SourceRecord,
)
from notegrove.contract.ids import new_id
from notegrove.domain.records import StoredNote
from notegrove.graph import notes, revisions
from notegrove.graph.database import Row, Transaction, in_utc
from notegrove.graph.facts import Touched
from notegrove.language.text import name_key

SUPERSEDES, DERIVED_FROM, SHAPED_BY = BUILT_IN_LINKS = "supersedes", "derived_from", "shaped_by"


async def namespace(tx: Transaction, record: NamespaceRecord) -> None:
    if not tx.sequence:
        await tx.rows("restore.namespace", fields=_properties(record, "name", "sequence"))
    # A namespace counts as existing from its first number on.
    tx.sequence = max(tx.sequence, record.sequence, 1)


async def place_turns(tx: Transaction, turns: Sequence[StoredNote]) -> None:
    """A turn keeps its position if that is free, and else follows the session's last."""
    wanted = defaultdict(list)
    for turn in turns:
        wanted[turn.session].append(turn.position)
    rows = await tx.rows("restore.turn_places", rows=[{"name": k, "positions": v} for k, v in wanted.items()])
    last = {row["name"]: row["last"] for row in rows}
    taken = {(row["name"], position) for row in rows for position in row["taken"]}
    for turn in turns:
        if not turn.position or (turn.session, turn.position) in taken:
            turn.position = last[turn.session] + 1
        taken.add((turn.session, turn.position))
        last[turn.session] = max(last[turn.session], turn.position)
    await tx.write_all(
        "restore.extend_sessions", [{"name": k, "last": v, "id": new_id()} for k, v in last.items()]
    )


async def attach(tx: Transaction, created: Sequence[NoteRecord], touched: Touched) -> None:
    """Gives notes that were just created their order, claims and links."""
    await tx.rows(
        "restore.chain", ids=[note.id for note in created if note.layer == "message" and note.session]
    )
    # In an export of version 1 only an LLM has read facts, and it is not named with them.
    llms = {
        n.id: n.generated.by or "llm" for n in created if any(c.generated and not c.reader for c in n.claims)
    }
    marks = [
        {"id": n.id, "dismissed": n.dismissed or None, "read_by": n.read_by or llms.get(n.id)}
        for n in created
    ]
    await tx.write_all("restore.marks", [mark for mark in marks if mark["dismissed"] or mark["read_by"]])
    claims = {
        claim.id: {
            "note_id": note.id,
            "source": name_key(claim.source),
            "target": name_key(claim.target),
            "properties": _properties(claim, "source", "target")
            | {"reader": claim.reader or (llms[note.id] if claim.generated else None)},
        }
        for note in created
        for claim in note.claims
    }
    await tx.write_all("restore.claims", list(claims.values()))
    links = {
        (link.type, *((note.id, link.id) if link.direction == "outgoing" else (link.id, note.id))): link
        for note in created
        for link in note.links
    }
    rows = [
        {"type": kind.upper(), "source": source, "target": target}
        | {"properties": _properties(link, "type", "direction", "id")}
        for (kind, source, target), link in links.items()
        if kind != SUPERSEDES
    ]
    await tx.write_all("restore.links", rows)
    await notes.link_superseded(tx, [(newer, older) for kind, newer, older in links if kind == SUPERSEDES])
    # A rule is superseded with the last of the events that it was made from.
    await notes.settle_superseded(
        tx, {older for kind, _, older in links if kind in (SUPERSEDES, DERIVED_FROM)}, touched
    )


async def history(tx: Transaction, records: Iterable[RevisionRecord]) -> None:
    rows = {}
    for record in records:
        fields = record.model_dump()
        then = StoredNote.model_validate(fields | {"id": record.note_id, "layer": "", "content": ""})
        why = {name: fields[name] for name in ("content", "cause", "actor", "evidence")}
        rows[record.note_id, record.version] = {
            "id": record.note_id,
            "recorded_at": in_utc(record.recorded_at),
            "properties": revisions.revised(then) | why | {"replaced_at": in_utc(record.replaced_at)},
        }
    await tx.write_all("restore.revisions", list(rows.values()))


async def cursors_and_log(tx: Transaction, records: Sequence[BaseModel]) -> None:
    queries = {
        SessionRecord: "restore.sessions",
        SourceRecord: "restore.sources",
        AuditRecord: "restore.audit",
    }
    for model, name in queries.items():
        await tx.write_all(name, [_properties(record) for record in records if isinstance(record, model)])


def _properties(record: BaseModel, *left_out: str) -> Row:
    return {
        name: in_utc(value) if isinstance(value, datetime) else value
        for name, value in record
        if name not in ("kind", *left_out)
    }
