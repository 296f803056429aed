"""Brings the terms, traits, scope and signatures of stored notes up to this release's analysis of text."""

import logging
from contextlib import suppress
from functools import partial

from notegrove.contract.errors import NotFound
from notegrove.domain.indexing import INDEX_VERSION
from notegrove.graph import notes, store, vectors
from notegrove.graph.database import Database, Transaction
from notegrove.ingest.drafts import analyse

log = logging.getLogger(__name__)

NOTES_PER_READ = 200


async def reindex(database: Database) -> None:
    """Vectors stay. A run that is cut short begins again at the next start."""
    if (await store.read(database)).get("index_version", 1) >= INDEX_VERSION:
        return
    if total := (await store.totals(database))["notes"]:
        log.info("Indexing %s notes anew for this release. This happens once.", f"{total:,}")
    async for namespace in store.every_namespace(database):
        reader = database.reader(namespace)
        with suppress(NotFound):
            async for ids in vectors.note_ids(reader, NOTES_PER_READ):
                for some in await notes.in_light_groups(reader, ids):
                    await database.write(namespace, partial(_reindex, some), create=False)
    await store.update(database, index_version=INDEX_VERSION)


async def _reindex(ids: list[str], tx: Transaction) -> None:
    found = await notes.get_many(tx, ids)
    await notes.reindex(tx, [analyse(tx.namespace, note) for note in found.values()])
