"""Keeps the turns that a model can still see out of its context."""

from datetime import datetime, timedelta

from notegrove.contract.search import ContextRequest, Filters, InSight
from notegrove.graph import conversations
from notegrove.runtime.tenant import Tenant


async def out_of_sight(tenant: Tenant, request: ContextRequest) -> list[ContextRequest]:
    """The request for the other conversations, and one for the start of this one if that is no longer seen."""
    if not (sight := request.in_sight):
        return [request]
    filters = request.filters or Filters()

    def narrowed(**changes: object) -> ContextRequest:
        return request.model_copy(update={"filters": filters.model_copy(update=changes)})

    parts = [narrowed(exclude_session=sight.session)]
    if sight.session in (filters.session or [sight.session]) and (until := await _last_unseen(tenant, sight)):
        parts.append(narrowed(session=[sight.session], until=min(until, filters.until or until)))
    return parts


async def _last_unseen(tenant: Tenant, sight: InSight) -> datetime | None:
    if sight.turns is not None:
        return await conversations.time_before(tenant.reader, sight.session, sight.turns)
    return sight.since and sight.since - timedelta(microseconds=1)
