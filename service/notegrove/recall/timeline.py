"""Every fact that held around an entity, and those that were rejected."""

from notegrove.contract.notes import Mention
from notegrove.contract.timeline import Timeline, TimelineQuery
from notegrove.graph import entities, timeline
from notegrove.recall.paths import nearest_names
from notegrove.runtime.tenant import Tenant


async def build_timeline(tenant: Tenant, query: TimelineQuery) -> Timeline:
    reader = tenant.reader
    [entity] = await entities.standing_for(reader, query.entity)
    if entity is None:
        return Timeline(suggestions=await nearest_names(tenant, reader, query.entity))
    periods = await timeline.periods(reader, entity.key, query.limit + 1)
    rejected = await timeline.rejected(reader, entity.key, query.limit + 1)
    return Timeline(
        entity=Mention(name=entity.name, type=entity.type),
        periods=periods[: query.limit],
        rejected=rejected[: query.limit],
        truncated=max(len(periods), len(rejected)) > query.limit,
    )
