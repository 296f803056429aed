"""What a note held before each change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from notegrove.contract.curation import Revision
from notegrove.domain.records import StoredNote
from notegrove.graph.database import Reader, Row, Transaction, native
from notegrove.graph.holes import whole
from notegrove.graph.properties import from_properties, to_properties

_NEVER_REVISED = ("id", "key", "session", "layer", "position", "sequence", "recorded_at")
_NOT_HISTORY = ("hits", "last_hit_at", "repeated_at", "until", "superseded_by", "edited_version")


@dataclass(frozen=True)
class Change:
    before: StoredNote
    after: StoredNote
    cause: str
    actor: str
    evidence: Sequence[str] = ()


@dataclass(frozen=True)
class StoredRevision:
    note: StoredNote
    replaced_at: datetime
    cause: str
    actor: str
    evidence: list[str]

    def public(self) -> Revision:
        return Revision(**self.note.public_fields(), **vars(self))


def revised(note: StoredNote) -> Row:
    """The properties that a revision keeps."""
    return {k: v for k, v in to_properties(note).items() if k not in _NEVER_REVISED + _NOT_HISTORY}


async def add(tx: Transaction, changes: Iterable[Change]) -> None:
    rows = []
    for change in changes:
        held = revised(change.before)
        if change.before.content == change.after.content:
            del held["content"]
        why = {"cause": change.cause, "actor": change.actor, "evidence": list(change.evidence)}
        rows.append({"id": change.before.id, "properties": held | why})
    await tx.write_all("revisions.add", rows)


async def of_note(reader: Reader, note: StoredNote) -> list[StoredRevision]:
    """Newest first. A revision holds content only if the change replaced it."""
    shared = {key: value for key, value in to_properties(note).items() if key in _NEVER_REVISED}

    def parse(rows: list[Row]) -> list[StoredRevision]:
        found, content = [], note.content
        for row in rows:
            held = whole(row["revision"], "replaced_at", "cause", "actor", "evidence")
            content = held.get("content", content)
            why = native(held["replaced_at"]), held["cause"], held["actor"], held["evidence"]
            found.append(StoredRevision(from_properties(shared | held | {"content": content}), *why))
        return found

    return await reader.read("revisions.of_note", parse, id=note.id)
