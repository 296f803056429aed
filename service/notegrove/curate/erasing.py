"""Erasing a note, a session, an entity or a namespace, so that no query can find it again."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from notegrove.contract import limits
from notegrove.contract.curation import Erasure, Receipt
from notegrove.contract.errors import NotFound
from notegrove.contract.ids import erased_id
from notegrove.curate.entities import family_of
from notegrove.curate.holders import clean_note, find_holders
from notegrove.domain.selection import Selection
from notegrove.graph import audit, erasure, notes
from notegrove.graph.database import Reader, Transaction
from notegrove.ingest.retraction import Retraction
from notegrove.ingest.rules_file import refresh_rules_file
from notegrove.runtime.tenant import Tenant

log = logging.getLogger(__name__)

# Large erasures take several transactions. One that is cut short is finished by sending it again.
NOTES_PER_COMMIT = 500
NODES_PER_COMMIT = 2_000

Finder = Callable[[Reader], Awaitable[list[str]]]


async def erase_note(tenant: Tenant, note_id: str) -> Receipt:
    await notes.get(tenant.reader, note_id)
    return await _erase(tenant, [note_id], "note.erased")


async def erase_session(tenant: Tenant, session: str) -> Receipt:
    find = partial(notes.in_session, session=session, limit=NOTES_PER_COMMIT)
    receipt = await erase_found(tenant, find, "session.erased")
    if not receipt.notes:
        raise NotFound(f"the namespace {tenant.namespace!r} has no session {session!r}")
    return receipt


async def erase_matching(tenant: Tenant, request: Erasure) -> Receipt:
    """Superseded notes go too. A tag that the service generated erases nothing."""
    tags = [*request.filters.tags, *request.filters.supplied_tags]
    filters = request.filters.model_copy(update={"tags": [], "supplied_tags": tags})
    selection = Selection.of(filters, None, tenant.engine.clock(), tenant.schema)
    # Chosen once, so that what a dry run counts is what goes, and no event that is made again meanwhile.
    matching = await notes.matching(tenant.reader, selection)
    if request.dry_run:
        ids = await erasure.with_derived(tenant.reader, matching)
        return Receipt(notes=len(ids), note_ids=ids[: limits.PAGE])
    receipt = Receipt()
    for start in range(0, len(matching), NOTES_PER_COMMIT):
        receipt += await _erase(tenant, matching[start : start + NOTES_PER_COMMIT], "filter.erased")
    return receipt


async def erase_found(tenant: Tenant, find: Finder, action: str) -> Receipt:
    """Until `find` gives no more. It runs again under the lock, so that an edit that came first counts."""
    receipt = Receipt()
    while await find(tenant.reader):
        receipt += await _erase(tenant, find, action)
    return receipt


async def erase_entity(tenant: Tenant, name: str, dry_run: bool) -> Receipt:
    """A name is only gone when every note that holds it is, so those are erased."""
    named, family = await family_of(tenant.reader, name)
    holders = await find_holders(tenant.reader, family, named)
    ids = await erasure.with_derived(tenant.reader, holders.notes)
    if dry_run:
        return Receipt(notes=len(ids), entities=len(family), note_ids=ids[: limits.PAGE])
    # The notes go last, because the entity goes with them and could then not be named again.
    receipt = Receipt()
    for note_id in holders.in_passing.difference(ids):
        receipt += await tenant.write(
            partial(clean_note, tenant.engine, note_id, holders.names), erasing=True
        )
    await tenant.write(lambda tx: erasure.mask_ids(tx, holders.logged_ids), erasing=True)
    ids.sort(key=holders.mentioning.__contains__)
    for start in range(0, len(ids), NOTES_PER_COMMIT):
        receipt += await _erase(tenant, ids[start : start + NOTES_PER_COMMIT], "entity.erased")
    return receipt


async def erase_namespace(tenant: Tenant) -> Receipt:
    receipt, finished = Receipt(), False
    tenant.engine.unsaved_hits.pop(tenant.namespace, None)
    while not finished:
        more, finished = await tenant.write(
            lambda tx: erasure.delete_from_namespace(tx, NODES_PER_COMMIT), erasing=True
        )
        receipt += more
    await refresh_rules_file(tenant, only_if_present=True)
    # Its own audit log went with it, and its name may be personal too.
    log.info("%s erased a namespace of %d notes", tenant.actor, receipt.notes)
    return receipt


async def _erase(tenant: Tenant, chosen: list[str] | Finder, action: str) -> Receipt:
    async def work(tx: Transaction) -> Receipt:
        retraction = Retraction(tenant.engine, tx)
        if erased := await retraction.erase(chosen if isinstance(chosen, list) else await chosen(tx)):
            await audit.record(tx, tenant.actor, [(action, list(map(erased_id, erased)))])
        return await retraction.finish()

    receipt = await tenant.write(work, create=False, erasing=True)
    await refresh_rules_file(tenant, only_if_present=True)
    return receipt
