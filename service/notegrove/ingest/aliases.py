"""Keeps entities, and the names merged into them, in step with the notes that mention them."""

from collections.abc import Iterable

from notegrove.domain.records import StoredEntity
from notegrove.graph import audit, entities, facts, reading
from notegrove.graph.database import Transaction
from notegrove.graph.facts import Touched


async def regroup(tx: Transaction, family: dict[str, StoredEntity], touched: Touched) -> None:
    """Points each name at the end of its chain of merges."""
    for entity in family.values():
        root = entity
        while root.merged_into:
            root = family[root.merged_into]
        entity.same_as = None if root is entity else root.key
        entity.merged_by = entity.merged_by if entity.same_as else None
    await entities.save(tx, list(family.values()), {})
    await facts.touch_entities(tx, list(family), touched)


async def tidy(tx: Transaction, keys: Iterable[str], touched: Touched) -> int:
    """For entities that lost mentions: each keeps only what other notes say of it, or goes. Returns how many went."""
    spellings = await entities.spellings(tx, keys)
    known = await entities.get_many(tx, spellings)
    gone = [key for key, remaining in spellings.items() if not remaining]
    respelt = []
    for key, remaining in spellings.items():
        if remaining:
            entity, first = known[key], remaining[0]
            entity_type = next((s.type for s in remaining if s.type and s.generated == first.generated), None)
            if (entity.name, entity.type, entity.generated) != (first.name, entity_type, first.generated):
                entity.name, entity.type, entity.generated = first.name, entity_type, first.generated
                respelt.append(entity)
    await entities.save(tx, respelt, {})
    families = await entities.with_aliases(tx, (known[key].root for key in gone))
    for key in gone:
        _bequeath(families.pop(key), families)
    if gone:
        await facts.touch_entities(tx, gone, touched)
        await entities.delete(tx, gone)
    if families:
        await regroup(tx, families, touched)
    return len(gone)


def _bequeath(leaving: StoredEntity, families: dict[str, StoredEntity]) -> None:
    """The names that were merged into one that goes stay together."""
    heir = leaving.merged_into
    for entity in families.values():
        if entity.merged_into == leaving.key:
            entity.merged_into, heir = heir, heir or entity.key


async def merge_read(tx: Transaction, alias: str, into: str, note_id: str | None, touched: Touched) -> None:
    """A reader's merge of two keys. It moves no entity that a user named, or took out of a merge."""
    known = await entities.get_many(tx, [alias, into])
    if alias in known and into in known and known[alias].root != known[into].root:
        family = await entities.with_aliases(tx, [known[alias].root, known[into].root])
        for moved, target in ((family[alias], family[into]), (family[into], family[alias])):
            if moved.generated and not (moved.merged_into or moved.kept_apart or target.kept_apart):
                moved.merged_into, moved.merged_by = target.key, note_id
                await regroup(tx, family, touched)
                await audit.record(tx, "reader", [("entity.merged", [moved.id, target.id])])
                return


async def unmerge_read(tx: Transaction, note_ids: list[str], touched: Touched) -> None:
    """Undoes the merges that rest on these notes' words."""
    if roots := await reading.merged_by(tx, note_ids):
        family = await entities.with_aliases(tx, roots)
        for entity in family.values():
            if entity.merged_by in note_ids:
                entity.merged_into = None
        await regroup(tx, family, touched)
