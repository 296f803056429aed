"""The write path: prepare outside the lock, then commit some hundred notes at a time under it."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial

from notegrove.core.errors import ModelUnavailable, Unavailable
from notegrove.core.models.notes import NewNote, Problem, WriteResult
from notegrove.engine import Engine
from notegrove.ingest.commit import commit
from notegrove.ingest.drafts import prepare

NOTES_PER_COMMIT = 100
CHARACTERS_PER_COMMIT = 500_000


async def write_notes(
    engine: Engine, namespace: str, sent: Sequence[NewNote], actor: str
) -> list[WriteResult]:
    """A result for each note, in order. If an outage cuts the request short, the rest is refused."""
    results: list[WriteResult] = []
    try:
        for group in _groups(sent, engine.clock()):
            batch = await prepare(namespace, group, engine.schema, engine.space)
            results += await engine.database.write(namespace, partial(commit, engine, batch, actor))
            engine.doorbell.ring()
    except (Unavailable, ModelUnavailable) as outage:
        if not results:
            raise
        refusal = WriteResult(id=None, status="refused", error=Problem(code=outage.code, message=str(outage)))
        results += [refusal] * (len(sent) - len(results))
    return results


def _groups(sent: Sequence[NewNote], now: datetime) -> Iterator[list[tuple[NewNote, datetime]]]:
    group: list[tuple[NewNote, datetime]] = []
    characters = 0
    for position, note in enumerate(sent):
        # Notes that state no time still happen in the order sent.
        group.append((note, now + timedelta(microseconds=position)))
        characters += len(note.content)
        if len(group) == NOTES_PER_COMMIT or characters >= CHARACTERS_PER_COMMIT:
            yield group
            group, characters = [], 0
    if group:
        yield group
