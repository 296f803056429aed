"""What a caller may do across namespaces, or in none."""

from collections.abc import AsyncIterator
from typing import Any

from notegrove.contract.curation import NamespaceListing, NamespacePage, Paged
from notegrove.contract.errors import Forbidden
from notegrove.contract.keys import ApiKey, CreatedKey, KeyPage, NewKey
from notegrove.contract.sources import SyncReport
from notegrove.curate.expiring import sweep
from notegrove.domain.access import Grant
from notegrove.graph import store
from notegrove.memory import keyring
from notegrove.recall import browse
from notegrove.runtime.engine import Engine
from notegrove.transfer.destination import OwnDestination
from notegrove.transfer.exporting import export_all
from notegrove.transfer.sync import sync_folders


class Admin:
    def __init__(self, engine: Engine, grant: Grant) -> None:
        self._engine = engine
        self._grant = grant

    def schema(self) -> dict[str, Any]:
        return self._engine.schema.as_document()

    async def ping(self) -> None:
        await store.ping(self._engine.database)

    async def totals(self) -> dict[str, int]:
        if not self._grant.covers_all:
            raise Forbidden("the metrics need a key that covers all namespaces")
        return await store.totals(self._engine.database)

    async def namespaces(self, query: NamespaceListing) -> NamespacePage:
        await sweep(self._engine)
        return await browse.list_namespaces(self._engine, self._grant, query)

    async def export(self) -> AsyncIterator[bytes]:
        await sweep(self._engine)
        return await export_all(self._engine, self._grant)

    async def sync(self) -> SyncReport:
        engine = self._administering()
        return await sync_folders(
            engine.policies.sync_folders, OwnDestination(engine.snapshot(), self._grant.actor)
        )

    async def create_key(self, wanted: NewKey) -> CreatedKey:
        return await keyring.issue(self._administering(), self._grant, wanted)

    async def keys(self, query: Paged) -> KeyPage:
        return await browse.list_keys(self._administering(), query)

    async def revoke_key(self, key_id: str) -> ApiKey:
        return await keyring.revoke(self._administering(), key_id)

    def _administering(self) -> Engine:
        self._grant.check_admin()
        return self._engine
