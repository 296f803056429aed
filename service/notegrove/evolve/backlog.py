"""Queues work on notes that are stored already."""

from contextlib import suppress
from functools import partial

from notegrove.contract.errors import NotFound
from notegrove.contract.jobs import EnrichReply, EnrichRequest, Retried, Retry
from notegrove.domain.speakers import role_of
from notegrove.evolve import material
from notegrove.evolve.window.prompt import instructions
from notegrove.graph import audit, enrichment, jobs
from notegrove.graph.database import Transaction
from notegrove.graph.enrichment import Progress
from notegrove.graph.jobs import Kind, Lane, NewJob
from notegrove.language.text import count_tokens
from notegrove.runtime.tenant import Tenant

# For a typical note: the older notes and known facts that it adds to a prompt, and its part of the reply.
FURTHER_PROMPT_TOKENS, COMPLETION_TOKENS = 200, 200
PAGE = 1_000


async def apply_models(tenant: Tenant, request: EnrichRequest) -> EnrichReply:
    """Queues the notes that the local reader has not read, and those that the LLM has not described."""
    engine, local = tenant.engine, tenant.engine.fact_reader
    model = local.model if local and not engine.chat else engine.required_chat().model
    to_read = to_describe = prompt_tokens = 0
    page: list[Progress] = []
    while page := await enrichment.progress(tenant.reader, page[-1] if page else None, PAGE):
        unread = [note for note in page if local and _is_unread(note, local.model)]
        undescribed = [note for note in page if engine.chat and note.generated_by != model]
        to_read, to_describe = to_read + len(unread), to_describe + len(undescribed)
        prompt_tokens += sum(
            FURTHER_PROMPT_TOKENS + min(material.NOTE_TOKENS, n.characters // 3) for n in undescribed
        )
        new = [NewJob(Kind.READ, n.id, Lane.BACKLOG) for n in unread] + [
            NewJob(Kind.DESCRIBE, n.id) for n in undescribed
        ]
        if new and not request.dry_run:
            await tenant.write(partial(_queue, new, tenant.actor), create=False)
    calls = -(-to_describe // engine.window.notes)
    return EnrichReply(
        model=model,
        notes=to_describe if engine.chat else to_read,
        notes_to_read=to_read,
        estimated_calls=calls,
        estimated_prompt_tokens=prompt_tokens + calls * count_tokens(instructions(tenant.schema)),
        estimated_completion_tokens=COMPLETION_TOKENS * to_describe,
        queued=not request.dry_run,
    )


def _is_unread(note: Progress, reader: str) -> bool:
    """An earlier version of the local reader counts for nothing, and an LLM for more."""
    is_outdated = note.read_by != reader and (note.read_by or reader).startswith(reader.rpartition("-")[0])
    return is_outdated and note.is_plain and (note.role or role_of(note.speaker)) == "user"


async def _queue(new: list[NewJob], actor: str, tx: Transaction) -> None:
    await jobs.enqueue_all(tx, new)
    await audit.record(
        tx, actor, [("note.queued_for_model", list(dict.fromkeys(job.subject for job in new)))]
    )


async def retry(tenant: Tenant, request: Retry) -> Retried:
    with suppress(NotFound):
        return Retried(jobs=await tenant.write(lambda tx: jobs.retry(tx, request.ids), create=False))
    return Retried(jobs=0)
