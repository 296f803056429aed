"""The job that asks the LLM about a window, and commits only if what it showed is unchanged."""

from functools import partial

from notegrove.contract.notes import NewEntity
from notegrove.domain.records import Generated, StoredNote
from notegrove.evolve.facts.entering import Names, Read, enter
from notegrove.evolve.facts.job import unchanged
from notegrove.evolve.window.accepting import Accepted, accept
from notegrove.evolve.window.prompt import Window, window_prompt
from notegrove.evolve.window.survey import survey
from notegrove.graph import audit, enrichment, jobs, notes, reading
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Held, Kind
from notegrove.graph.revisions import Change
from notegrove.ingest.attributes import attribute_vectors, regenerate, save_generated
from notegrove.ingest.retraction import Retraction
from notegrove.ingest.statements import Statement, StatementWriter
from notegrove.providers.embedder import Vector
from notegrove.runtime.tenant import Tenant


async def ask_about_window(tenant: Tenant, held: list[Held]) -> None:
    model = tenant.engine.model_for_jobs()
    window = await survey(tenant, [job.subject for job in held])
    reply = await tenant.ask(window_prompt(window, tenant.schema)) if window.notes else None
    accepted = accept(tenant, reply, window, model) if reply else Accepted()
    latest = accepted.described | {note_id: generated for note_id, (generated, _) in accepted.evolved.items()}
    vectors = await attribute_vectors(latest, tenant.space)
    names = await Names.survey(tenant, accepted.reads)
    names.vectors |= await tenant.space.embed_names(
        e.name for each in accepted.described.values() for e in each.entities
    )
    await tenant.write(partial(_commit, tenant, held, window, accepted, vectors, names, model), create=False)


async def _commit(
    tenant: Tenant,
    held: list[Held],
    window: Window,
    accepted: Accepted,
    vectors: dict[str, Vector | None],
    names: Names,
    model: str,
    tx: Transaction,
) -> None:
    finished = await jobs.finish(tx, held)
    current = await notes.get_many(tx, window.numbers)
    known_still = await reading.still_held(tx, window.known)
    if len(finished) < len(held) or not (known_still and unchanged(window.shown.values(), current)):
        await jobs.enqueue(tx, Kind.DESCRIBE, [job.subject for job in finished if job.subject in current])
        return
    # An erasure meanwhile blanks what was drawn from its note, and that must not come back.
    intact = {
        n.id for n in window.shown.values() if {*n.generated.sources} <= {*current[n.id].generated.sources}
    }
    await jobs.enqueue(
        tx, Kind.DESCRIBE, [note_id for note_id in accepted.described if note_id not in intact]
    )
    described = {note_id: generated for note_id, generated in accepted.described.items() if note_id in intact}
    changes = await _describe(tenant, tx, described, current, names)
    current |= {change.after.id: change.after for change in changes}
    for note_id, (generated, evidence) in accepted.evolved.items():
        seen = window.shown[window.numbers[note_id]].generated
        if note_id not in described and current[note_id].generated.context != seen.context:
            # Another window has rewritten it meanwhile, from notes that this one did not show.
            await jobs.enqueue(tx, Kind.DESCRIBE, [each for each in evidence if each in accepted.links])
        elif note_id in intact:
            kept = generated.model_copy(update={"entities": current[note_id].generated.entities})
            changes.append(regenerate(current[note_id], kept, "evolve", evidence))
    await save_generated(tx, changes, {change.after.id: vectors[change.after.id] for change in changes})
    await enrichment.replace_links(
        tx, accepted.links, [link for links in accepted.links.values() for link in links]
    )
    linked = [
        ("note.linked", [note_id, *(link.other.id for link in links)])
        for note_id, links in accepted.links.items()
    ]
    await audit.record(tx, model, linked)
    if reads := [Read(current[read.note.id], read.proposals) for read in accepted.reads]:
        await jobs.cancel(tx, [read.note.id for read in reads], [Kind.READ])
        await enter(tenant, tx, reads, names, model)


async def _describe(
    tenant: Tenant,
    tx: Transaction,
    described: dict[str, Generated],
    current: dict[str, StoredNote],
    names: Names,
) -> list[Change]:
    if not described:
        return []
    statements = {
        note_id: Statement(
            [NewEntity(name=each.name, type=each.type) for each in generated.entities], generated=True
        )
        for note_id, generated in described.items()
    }
    retraction = Retraction(tenant.engine, tx)
    await retraction.described(list(described))
    writer = await StatementWriter.open(tx, tenant.schema, statements.values())
    changes = []
    for note_id, generated in described.items():
        note = current[note_id]
        mentions = list(writer.enter(note_id, note.time, statements[note_id]).mentions.values())
        changes.append(
            regenerate(
                note, generated.model_copy(update={"entities": mentions}), "describe", generated.sources
            )
        )
    await writer.save(names.vectors)
    await retraction.finish()
    return changes
