"""The job in which the local reader reads notes."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from notegrove.domain.budgets import within_budget
from notegrove.domain.records import StoredNote
from notegrove.evolve.facts.documents import is_sure_enough
from notegrove.evolve.facts.entering import Names, Read, enter
from notegrove.graph import enrichment, jobs, notes
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Held
from notegrove.ingest.attributes import queue_reading
from notegrove.providers.reader import FactReader
from notegrove.providers.reader.windows import Window, windows
from notegrove.runtime.tenant import Tenant

# Writes to the namespace wait for a commit, so it holds few notes that state something.
STATING_PER_COMMIT = 4
WINDOWS_PER_STEP, WINDOWS_WHILE_SEARCHING = 64, 8


async def read_facts(tenant: Tenant, held: list[Held]) -> None:
    reader, by_id = tenant.engine.fact_reader, {job.subject: job for job in held}
    if reader:
        await reader.prepare()
        for ids in await notes.in_light_groups(tenant.reader, list(by_id)):
            before = await enrichment.turns_before(tenant.reader, ids)
            seen = await notes.get_many(
                tenant.reader, [*ids, *(turn for each in before.values() for turn in each)]
            )
            wanted = sorted(filter(None, map(seen.get, ids)), key=lambda note: (note.time, note.sequence))
            earlier = {n.id: [seen[turn] for turn in before.get(n.id, ()) if turn in seen] for n in wanted}
            reads = await _read(tenant, reader, wanted, earlier)
            names = await Names.survey(tenant, reads)
            for some in within_budget(reads, lambda read: bool(read.proposals), STATING_PER_COMMIT):
                own = [by_id.pop(read.note.id) for read in some]
                await tenant.write(
                    partial(_commit, tenant, own, some, earlier, names, reader.model), create=False
                )
    if by_id:
        # Their notes are gone, or the reader has been switched off since.
        await tenant.write(lambda tx: jobs.finish(tx, list(by_id.values())), create=False)


async def _read(
    tenant: Tenant, reader: FactReader, wanted: Sequence[StoredNote], earlier: Mapping[str, list[StoredNote]]
) -> list[Read]:
    def cut() -> list[tuple[str, Window]]:
        return [(n.id, window) for n in wanted if n.is_read_for_facts for window in windows(n, earlier[n.id])]

    traffic, reads = tenant.engine.traffic, {note.id: Read(note, []) for note in wanted}
    steps = within_budget(
        await asyncio.to_thread(cut),
        lambda _: 1 / (WINDOWS_WHILE_SEARCHING if traffic.busy else WINDOWS_PER_STEP),
        1,
    )
    for step in steps:
        async with traffic.giving_way():
            proposals = await reader.read([window for _, window in step])
        for (note_id, _), found in zip(step, proposals, strict=True):
            note = reads[note_id].note
            if sure := [each for each in found if is_sure_enough(each, note)]:
                reads[note_id] = Read.of(note, [*reads[note_id].proposals, *sure])
    return list(reads.values())


async def _commit(
    tenant: Tenant,
    held: list[Held],
    reads: Sequence[Read],
    earlier: Mapping[str, list[StoredNote]],
    names: Names,
    model: str,
    tx: Transaction,
) -> None:
    """An edit of a note takes its job's lease away. One of a turn before it is noticed here."""
    finished = {job.subject for job in await jobs.finish(tx, held)}
    stating = [read.note.id for read in reads if read.proposals and read.note.id in finished]
    current = await notes.get_many(tx, (turn.id for note_id in stating for turn in earlier[note_id]))
    outdated = [note_id for note_id in stating if not unchanged(earlier[note_id], current)]
    await queue_reading(tenant.engine, tx, (read.note for read in reads if read.note.id in outdated))
    await enter(
        tenant, tx, [read for read in reads if read.note.id in finished.difference(outdated)], names, model
    )


def unchanged(seen: Iterable[StoredNote], current: Mapping[str, StoredNote]) -> bool:
    return all(note.id in current and current[note.id].stamp == note.stamp for note in seen)
