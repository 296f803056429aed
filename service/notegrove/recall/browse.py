"""Reading by id and page by page, rather than by relevance."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json

from notegrove.contract import limits
from notegrove.contract.base import Count, Moment
from notegrove.contract.conversations import ConversationListing, ConversationPage, TurnListing, TurnPage
from notegrove.contract.curation import (
    AuditListing,
    AuditPage,
    EntityListing,
    EntityPage,
    History,
    NamespaceListing,
    NamespacePage,
    NoteListing,
    NotePage,
    Paged,
)
from notegrove.contract.errors import InvalidRequest, NotFound
from notegrove.contract.jobs import JobListing, JobPage
from notegrove.contract.keys import KeyPage
from notegrove.contract.notes import DisputedRelation, LinkedNote, Note
from notegrove.domain.access import Grant
from notegrove.domain.selection import Selection
from notegrove.graph import (
    audit,
    conversations,
    entities,
    facts,
    jobs,
    keys,
    notes,
    reading,
    reflection,
    revisions,
    store,
)
from notegrove.language.text import name_key
from notegrove.runtime.engine import Engine
from notegrove.runtime.tenant import Tenant


async def linked_note(tenant: Tenant, note_id: str) -> LinkedNote:
    reader = tenant.reader
    note = await notes.get(reader, note_id)
    links, read_facts = await notes.links(reader, note_id), await reading.of_note(reader, note_id)
    states = await facts.disputed(reader, note_id) if note.relations else {}
    disputed = [
        DisputedRelation(**stated.model_dump(), conflict=state)
        for stated in note.relations
        if (state := states.get((name_key(stated.source), stated.type, name_key(stated.target))))
    ]
    return LinkedNote(**note.public_fields(), links=links, read_facts=read_facts, disputed_relations=disputed)


async def list_notes(tenant: Tenant, query: NoteListing) -> NotePage:
    selection = Selection.of(query, query.as_of, tenant.engine.clock(), tenant.schema)
    after = _read_cursor(query.cursor, tuple[Moment, Count, str] | tuple[Moment, str])
    if after and len(after) == 2:
        # The first release's cursors lack the order of arrival, so notes of their very time may come again.
        after = after[0], limits.COUNT, after[1]
    found = await notes.page(tenant.reader, selection, after, query.limit + 1)
    if (
        1 < len(found) <= query.limit
        and sum(len(note.content) for note in found[:-1]) > limits.PAGE_CHARACTERS
    ):
        query = query.model_copy(update={"limit": len(found) - 1})
    listed = [Note(**note.public_fields()) for note in found[: query.limit]]
    return NotePage(
        notes=listed, next_cursor=_next_cursor([(note.time, note.sequence, note.id) for note in found], query)
    )


async def list_conversations(tenant: Tenant, query: ConversationListing) -> ConversationPage:
    after = _read_cursor(query.cursor, tuple[Moment, str])
    found = await conversations.page(tenant.reader, after, query.limit + 1)
    listed = list(found.values())[: query.limit]
    return ConversationPage(conversations=listed, next_cursor=_next_cursor(list(found), query))


async def list_turns(tenant: Tenant, query: TurnListing) -> TurnPage:
    ids, offset, total = await conversations.order(tenant.reader, query)
    if not total:
        raise NotFound(f"the namespace {tenant.namespace!r} has no session {query.session!r}")
    groups = await notes.in_light_groups(tenant.reader, ids)
    # Long turns shorten the page, but never so that it misses the one that was asked for.
    shown = next((group for group in groups if query.around in group), groups[0] if groups else [])
    found = await notes.get_many(tenant.reader, shown)
    turns = [Note(**found[note_id].public_fields()) for note_id in shown if note_id in found]
    return TurnPage(turns=turns, offset=offset + (ids.index(shown[0]) if shown else 0), total=total)


async def history(tenant: Tenant, note_id: str) -> History:
    reader = tenant.reader
    note = await notes.get(reader, note_id)
    return History(revisions=[revision.public() for revision in await revisions.of_note(reader, note)])


async def list_entities(tenant: Tenant, query: EntityListing) -> EntityPage:
    entity_type = query.type and tenant.schema.entities.find(query.type)
    if query.type and not entity_type:
        raise InvalidRequest(f"type: {query.type!r} is not one of {tenant.schema.entities}")
    after = _read_cursor(query.cursor, str) or ""
    found = await entities.page(tenant.reader, after, entity_type, query.limit + 1)
    return EntityPage(
        entities=list(found.values())[: query.limit], next_cursor=_next_cursor(list(found), query)
    )


async def list_keys(engine: Engine, query: Paged) -> KeyPage:
    found = await keys.page(engine.database, _read_cursor(query.cursor, str) or "", query.limit + 1)
    return KeyPage(keys=found[: query.limit], next_cursor=_next_cursor([key.id for key in found], query))


async def list_namespaces(engine: Engine, grant: Grant, query: NamespaceListing) -> NamespacePage:
    after = _read_cursor(query.cursor, str) or ""
    found = await store.namespaces(engine.database, grant, after, query.limit + 1, start=query.prefix)
    return NamespacePage(
        namespaces=found[: query.limit], next_cursor=_next_cursor([n.name for n in found], query)
    )


async def audit_log(tenant: Tenant, query: AuditListing) -> AuditPage:
    before = _read_cursor(query.cursor, Count)
    found = await audit.page(tenant.reader, before, query.id, query.limit + 1)
    return AuditPage(
        entries=found[: query.limit], next_cursor=_next_cursor([e.sequence for e in found], query)
    )


async def list_jobs(tenant: Tenant, query: JobListing) -> JobPage:
    after = _read_cursor(query.cursor, str) or ""
    found = await jobs.page(tenant.reader, query.status, after, query.limit + 1)
    return JobPage(jobs=found[: query.limit], next_cursor=_next_cursor([job.id for job in found], query))


def _next_cursor(places: Sequence[object], query: Paged) -> str | None:
    """One more than a page was fetched, to learn whether another follows."""
    return (
        urlsafe_b64encode(to_json(places[query.limit - 1])).decode().rstrip("=")
        if len(places) > query.limit
        else None
    )


def _read_cursor(cursor: str | None, shape: Any) -> Any:
    try:
        return TypeAdapter(shape).validate_json(urlsafe_b64decode(cursor + "==")) if cursor else None
    except ValueError:
        raise InvalidRequest("cursor: not a `next_cursor` of this list") from None


async def newest_rules(tenant: Tenant, limit: int) -> list[Note]:
    return [Note(**rule.public_fields()) for rule in await reflection.newest(tenant.reader, "rule", limit)]
