"""The queue of clashes that time cannot settle."""

from notegrove.contract.curation import ConflictListing, ConflictPage, Decision, FactConflict
from notegrove.contract.errors import Conflict, NotFound
from notegrove.graph import audit, facts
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
        await facts.decide(tx, conflict_id, accept=decision.action == "accept")
        touched = Touched(tenant.schema)
        await facts.touch_stated_by(tx, [conflict.candidate.note_id], touched)
        await facts.rebuild(tx, touched)
        await audit.record(
            tx, tenant.actor, [(f"conflict.{decision.action}ed", [conflict_id, conflict.candidate.note_id])]
        )
        return conflict.model_copy(update={"status": f"{decision.action}ed", "updated_at": tx.now})

    return await tenant.write(work)
