"""Saves generated attributes together with their index entries, revisions and lineage."""

from collections.abc import Iterable, Mapping, Sequence

from notegrove.contract.errors import ModelRefused
from notegrove.domain.records import KEYLESS, Generated, StoredNote
from notegrove.graph import audit, enrichment, jobs, notes, revisions
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Kind, Lane, NewJob
from notegrove.graph.notes import IndexedNote
from notegrove.graph.revisions import Change
from notegrove.providers.embedder import Vector
from notegrove.runtime.engine import Engine, VectorSpace

# A longer note would keep the next turn waiting for the reader.
TURN_CHARACTERS = 4_000


def regenerate(before: StoredNote, generated: Generated, cause: str, evidence: Sequence[str] = ()) -> Change:
    """A note's first description rewrites nothing, so it makes no new version."""
    version = before.version + (before.generated.by is not None)
    return Change(
        before,
        before.model_copy(update={"generated": generated, "version": version}),
        cause,
        generated.by or KEYLESS,
        evidence,
    )


async def save_generated(
    tx: Transaction, changes: Sequence[Change], vectors: Mapping[str, Vector | None] | None = None
) -> None:
    """A note may change more than once, in order. `vectors` has the attribute vectors to set or drop."""
    latest = {change.after.id: change.after for change in changes}
    await revisions.add(tx, [change for change in changes if change.after.version > change.before.version])
    await notes.update(tx, latest.values(), only_generated=True)
    await enrichment.replace_attribute_vectors(tx, vectors or {})
    await enrichment.record_lineage(
        tx,
        (
            (change.after.id, source)
            for change in changes
            for source in change.after.generated.sources
            if source not in change.before.generated.sources
        ),
    )
    for cause, actor in dict.fromkeys((change.cause, change.actor) for change in changes):
        ids = [change.after.id for change in changes if (change.cause, change.actor) == (cause, actor)]
        await audit.record(tx, actor, [(f"note.{cause}d", ids)])


async def attribute_vector(generated: Generated, space: VectorSpace) -> Vector | None:
    return (await attribute_vectors({"": generated}, space))[""]


def attribute_text(generated: Generated) -> str | None:
    """Keyless attributes only repeat the note's words, so they get no vector."""
    if generated.by in (None, KEYLESS) or not generated.context:
        return None
    return " ".join([generated.context, *generated.keywords, *generated.tags])


async def attribute_vectors(by_id: Mapping[str, Generated], space: VectorSpace) -> dict[str, Vector | None]:
    texts = {note_id: text for note_id, generated in by_id.items() if (text := attribute_text(generated))}
    results = zip(texts, await space.embed(list(texts.values())), strict=True)
    vectors = {note_id: result for note_id, result in results if not isinstance(result, ModelRefused)}
    return {note_id: vectors.get(note_id) for note_id in by_id}


async def queue_follow_up(
    engine: Engine, tx: Transaction, entries: Sequence[IndexedNote], bulk: bool = False
) -> None:
    """The work that waits for notes that were just written."""
    written = [entry.note for entry in entries]
    unfinished = [entry.note for entry in entries if len(entry.vectors) < len(entry.parts)]
    await jobs.enqueue_all(
        tx,
        [
            *(NewJob(Kind.ENRICH, note.id) for note in written),
            *(NewJob(Kind.EMBED, note.id) for note in unfinished),
            *_reading(engine, written, bulk),
        ],
    )


async def queue_reading(
    engine: Engine, tx: Transaction, stored: Iterable[StoredNote], bulk: bool = False
) -> None:
    await jobs.enqueue_all(tx, _reading(engine, stored, bulk))


def _reading(engine: Engine, stored: Iterable[StoredNote], bulk: bool) -> list[NewJob]:
    return [
        NewJob(Kind.READ, note.id, Lane.BACKLOG if bulk or len(note.content) > TURN_CHARACTERS else None)
        for note in stored
        if engine.fact_reader and note.is_read_for_facts
    ]
