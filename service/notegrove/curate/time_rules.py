"""Rebuilds the edges when the schema's rules about time have changed since the last start."""

import logging
from functools import partial

from notegrove.contract.ids import digest
from notegrove.graph import entities, facts, store
from notegrove.graph.facts import Touched
from notegrove.runtime.engine import Engine

log = logging.getLogger(__name__)

SUBJECTS_PER_COMMIT = 200


async def apply_time_rules(engine: Engine) -> None:
    database, document = engine.database, engine.schema.as_document()
    keys = ("singleValuedRelations", "usuallySingleRelations", "opposedRelations", "endingRules")
    rules = digest(*(document[key] for key in keys))
    applied = (await store.read(database)).get("time_rules")
    if applied not in (None, rules):
        log.info("The schema's rules about time have changed. Rebuilding the facts.")
        async for namespace in store.every_namespace(database):
            after = ""
            while page := list(
                await entities.page(database.reader(namespace), after, None, SUBJECTS_PER_COMMIT)
            ):
                await database.write(
                    namespace, partial(facts.rebuild, touched=Touched(engine.schema, dict.fromkeys(page)))
                )
                after = page[-1]
    if applied != rules:
        await store.update(database, time_rules=rules)
