"""Every fact that held around an entity, and those that were rejected."""

from notegrove.contract.notes import Mention
from notegrove.contract.timeline import Timeline, TimelineQuery
from notegrove.graph import entities, timeline
from notegrove.language.text import name_key
from notegrove.recall.paths import nearest_names
from notegrove.runtime.tenant import Tenant


async def build_timeline(tenant: Tenant, query: TimelineQuery) -> Timeline:
    reader, key = tenant.reader, name_key(query.entity)
    known = await entities.get_many(reader, [key])
    if not (entity := known.get(known[key].root) if key in known else None):
        return Timeline(suggestions=await nearest_names(tenant, reader, query.entity))
    periods = await timeline.periods(reader, entity.key, query.limit + 1)
    rejected = await timeline.rejected(reader, entity.key, query.limit + 1)
    return Timeline(
        entity=Mention(name=entity.name, type=entity.type),
        periods=periods[: query.limit],
        rejected=rejected[: query.limit],
        truncated=max(len(periods), len(rejected)) > query.limit,
    )
