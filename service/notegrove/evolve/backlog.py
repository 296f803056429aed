"""Queues work on notes that are stored already."""

from contextlib import suppress
from functools import partial

from notegrove.contract.errors import NotFound
from notegrove.contract.jobs import EnrichReply, EnrichRequest, Retried, Retry
from notegrove.evolve import describe, material
from notegrove.graph import audit, enrichment, jobs
from notegrove.graph.database import Transaction
from notegrove.graph.jobs import Kind
from notegrove.language.text import count_tokens
from notegrove.runtime.tenant import Tenant

# For a typical note: its calls, what linking and evolving add to the prompts, and the replies.
CALLS, FURTHER_PROMPT_TOKENS, COMPLETION_TOKENS = 3, 600, 200


async def apply_model(tenant: Tenant, request: EnrichRequest) -> EnrichReply:
    """Queues the notes that the configured LLM has not described yet."""
    model, reader = tenant.engine.required_chat().model, tenant.reader
    fixed = (
        count_tokens(f"{describe.INSTRUCTIONS}{tenant.schema.entities}{tenant.schema.relations}")
        + FURTHER_PROMPT_TOKENS
    )
    count, prompt_tokens, after = 0, 0, ""
    while lengths := await enrichment.not_described_by(reader, model, after, 1000):
        count, after = count + len(lengths), list(lengths)[-1]
        prompt_tokens += sum(
            fixed + min(material.NOTE_TOKENS, characters // 3) for characters in lengths.values()
        )
        if not request.dry_run:
            await tenant.write(partial(_queue, list(lengths), tenant.actor), create=False)
    return EnrichReply(
        model=model,
        notes=count,
        estimated_calls=CALLS * count,
        estimated_prompt_tokens=prompt_tokens,
        estimated_completion_tokens=COMPLETION_TOKENS * count,
        queued=not request.dry_run,
    )


async def _queue(ids: list[str], actor: str, tx: Transaction) -> None:
    await jobs.enqueue(tx, Kind.DESCRIBE, ids)
    await audit.record(tx, actor, [("note.queued_for_model", ids)])


async def retry(tenant: Tenant, request: Retry) -> Retried:
    with suppress(NotFound):
        return Retried(jobs=await tenant.write(lambda tx: jobs.retry(tx, request.ids), create=False))
    return Retried(jobs=0)
