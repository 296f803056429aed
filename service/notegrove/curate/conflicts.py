"""The queue of clashes that time cannot settle, and the rejection of facts that were misread."""

from notegrove.contract.curation import (
    ConflictListing,
    ConflictPage,
    Decision,
    FactConflict,
    Rejected,
    Rejection,
)
from notegrove.contract.errors import Conflict, NotFound
from notegrove.curate.entities import family_of
from notegrove.graph import audit, facts, reading
from notegrove.graph.database import Transaction
from notegrove.graph.facts import Touched
from notegrove.runtime.tenant import Tenant

STATES = ("pending", "accepted", "rejected")


async def list_conflicts(tenant: Tenant, query: ConflictListing) -> ConflictPage:
    states = STATES if query.status == "all" else [query.status]
    return ConflictPage(conflicts=await facts.conflicts(tenant.reader, states, query.limit))


async def decide(tenant: Tenant, conflict_id: str, decision: Decision, final: bool = False) -> FactConflict:
    """Unless `final` is set, the opposite decision undoes an earlier one."""

    async def work(tx: Transaction) -> FactConflict:
        found = await facts.conflicts(tx, STATES, 1, conflict_id)
        if not found:
            raise NotFound(f"the namespace {tx.namespace!r} has no conflict {conflict_id!r:.80}")
        [conflict] = found
        if conflict.status == f"{decision.action}ed" or (final and conflict.status != "pending"):
            raise Conflict(f"the conflict is already {conflict.status}")
        await facts.decide(tx, [conflict_id], accept=decision.action == "accept")
        touched = Touched(tenant.schema)
        await facts.touch_stated_by(tx, [conflict.candidate.note_id], touched)
        await facts.rebuild(tx, touched)
        await audit.record(
            tx, tenant.actor, [(f"conflict.{decision.action}ed", [conflict_id, conflict.candidate.note_id])]
        )
        return conflict.model_copy(update={"status": f"{decision.action}ed", "updated_at": tx.now})

    return await tenant.write(work)


async def reject(tenant: Tenant, request: Rejection) -> Rejected:
    """Reading its notes again does not bring the fact back, and a later note that states it waits in the queue."""

    async def work(tx: Transaction) -> Rejected:
        (source, _), (target, _) = [await family_of(tx, name) for name in (request.source, request.target)]
        relation, inverse = tenant.schema.relation(request.type) or (request.type, False)
        one, other = (target.root, source.root) if inverse else (source.root, target.root)
        claims = await reading.claims_of(tx, one, relation, other, request.ends, request.supplied)
        if request.note_ids:
            claims = {claim: note_id for claim, note_id in claims.items() if note_id in request.note_ids}
        if not claims:
            raise NotFound(
                "no such fact was read from text. For one that was supplied, send supplied: true, or edit its note"
            )
        await facts.decide(tx, claims, accept=False)
        touched = Touched(tenant.schema)
        await facts.touch_stated_by(tx, claims.values(), touched)
        await facts.rebuild(tx, touched)
        await audit.record(tx, tenant.actor, [("fact.rejected", [*claims, *dict.fromkeys(claims.values())])])
        return Rejected(ids=list(claims))

    return await tenant.write(work, create=False)
