"""Merging and unmerging entities, and suggesting twins."""

from difflib import SequenceMatcher

from notegrove.contract.curation import Entity, Merge, TwinListing, TwinPage, Twins, Unmerge
from notegrove.contract.errors import Conflict, NotFound
from notegrove.contract.notes import Mention
from notegrove.domain.records import StoredEntity
from notegrove.graph import audit, entities, facts
from notegrove.graph.database import Reader, Transaction
from notegrove.graph.facts import Touched
from notegrove.ingest.aliases import regroup
from notegrove.language.names import digits_differ
from notegrove.language.text import name_key, words
from notegrove.recall.browse import list_entities
from notegrove.runtime.tenant import Tenant

# On the embedder's scale. Names that are also spelt alike need only the lower figure.
TWIN_SIMILARITY, SPELT_ALIKE_SIMILARITY = 1.35, 0.7
SPELT_ALIKE = 0.8
NEIGHBOURS = 4


async def family_of(reader: Reader, name: str) -> tuple[StoredEntity, dict[str, StoredEntity]]:
    """The entity with this very name, and by key all the names of the same thing."""
    key = name_key(name)
    entity = (await entities.get_many(reader, [key])).get(key)
    if entity is None:
        raise NotFound(f"the namespace {reader.namespace!r} has no entity {name!r}")
    family = await entities.with_aliases(reader, [entity.root])
    return family[key], family


async def merge(tenant: Tenant, request: Merge) -> Entity:
    async def work(tx: Transaction) -> Entity:
        source, family = await family_of(tx, request.entity)
        target, others = await family_of(tx, request.into)
        if source.root != target.root:
            if digits_differ(source.name, target.name) and not request.force:
                raise Conflict(
                    f"{source.name!r} and {target.name!r} have different numbers; set `force` to merge them"
                )
            family[source.root].merged_into = target.key
            await _regroup_and_rebuild(tx, tenant, family | others)
            await audit.record(tx, tenant.actor, [("entity.merged", [source.id, target.id])])
        return await entities.summary(tx, target.root)

    return await tenant.write(work)


async def unmerge(tenant: Tenant, request: Unmerge) -> Entity:
    """The name takes back its own claims, and whatever had been merged into it."""

    async def work(tx: Transaction) -> Entity:
        entity, family = await family_of(tx, request.entity)
        if entity.merged_into is None:
            raise Conflict(f"{entity.name!r} is not merged into anything; name one of its aliases instead")
        entity.merged_into, entity.merged_by, entity.kept_apart = None, None, True
        await _regroup_and_rebuild(tx, tenant, family)
        await audit.record(tx, tenant.actor, [("entity.unmerged", [entity.id])])
        return await entities.summary(tx, entity.key)

    return await tenant.write(work)


async def _regroup_and_rebuild(tx: Transaction, tenant: Tenant, family: dict[str, StoredEntity]) -> None:
    touched = Touched(tenant.schema)
    await regroup(tx, family, touched)
    await facts.rebuild(tx, touched)


async def suggest_twins(tenant: Tenant, query: TwinListing) -> TwinPage:
    reader, record = tenant.reader, tenant.space.record
    if query.entity:
        keys, next_cursor = [(await family_of(reader, query.entity))[0].root], None
    else:
        page = await list_entities(tenant, query)
        keys, next_cursor = [name_key(entity.name) for entity in page.entities], page.next_cursor
    twins = {
        frozenset((one.name, other.name)): Twins(names=(one.name, other.name), similarity=round(cosine, 3))
        for one, other, cosine in await entities.near_pairs(reader, record.slot, keys, NEIGHBOURS)
        if _likely_twins(one, other, record.scale.of(cosine))
    }
    return TwinPage(twins=sorted(twins.values(), key=lambda pair: -pair.similarity), next_cursor=next_cursor)


def _likely_twins(one: Mention, other: Mention, similarity: float) -> bool:
    if digits_differ(one.name, other.name) or (one.type and other.type and one.type != other.type):
        return False
    shorter, longer = sorted((set(words(one.name)), set(words(other.name))), key=len)
    alike = (
        shorter <= longer
        or SequenceMatcher(None, name_key(one.name), name_key(other.name)).ratio() >= SPELT_ALIKE
    )
    return similarity >= (SPELT_ALIKE_SIMILARITY if alike else TWIN_SIMILARITY)
