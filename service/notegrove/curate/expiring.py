"""Erases the notes that have expired. Every request does so first, so no read can return one."""

from contextlib import suppress
from functools import partial

from notegrove.contract.errors import NotFound
from notegrove.curate.erasing import NOTES_PER_COMMIT, erase_found
from notegrove.graph import expiry
from notegrove.runtime.engine import Engine
from notegrove.runtime.tenant import Tenant

ACTOR = "expiry"


async def erase_expired(engine: Engine, namespace: str) -> None:
    if namespace in await engine.expiries.due(engine.database, engine.clock()):
        await _erase(engine, namespace)


async def sweep(engine: Engine) -> None:
    for namespace in await engine.expiries.due(engine.database, engine.clock(), trusted=0):
        await _erase(engine, namespace)


async def _erase(engine: Engine, namespace: str) -> None:
    tenant = Tenant(engine.snapshot(), namespace, ACTOR)
    find = partial(expiry.expired, now=engine.clock(), limit=NOTES_PER_COMMIT)
    # The namespace may have been erased meanwhile.
    with suppress(NotFound):
        await erase_found(tenant, find, "note.expired")
    engine.expiries.changed()
