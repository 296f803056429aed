"""A user's edit of a note, and going back to an earlier version."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from notegrove.contract import fields
from notegrove.contract.curation import NoteEdit, Revert
from notegrove.contract.errors import Conflict, InvalidRequest, NotFound
from notegrove.contract.notes import Mention, NewEntity, NewRelation, Relation
from notegrove.domain.indexing import index_parts
from notegrove.domain.records import Generated, StoredNote, ends_of, stored_attributes
from notegrove.domain.schema import Schema
from notegrove.graph import audit, enrichment, facts, notes, revisions
from notegrove.graph.database import Transaction
from notegrove.graph.notes import IndexedNote
from notegrove.graph.revisions import Change
from notegrove.ingest.attributes import attribute_vector, queue_follow_up, queue_reading
from notegrove.ingest.drafts import analyse, embed_parts
from notegrove.ingest.retraction import Retraction
from notegrove.ingest.rules_file import refresh_rules_file
from notegrove.ingest.statements import Statement, StatementWriter
from notegrove.language.text import fold, folded_holds_name, name_key
from notegrove.providers.embedder import Vector
from notegrove.runtime.tenant import Tenant
from notegrove.runtime.traffic import LIGHT_CHARACTERS

# Going back to an expiry that has passed would erase the note.
_PLAIN_FIELDS = {"content", "time", *fields.ATTRIBUTES} - {"expires_at"}
# What the vectors, passages and signatures of a note are made from, and what decides whether it is read.
_INDEXED_FIELDS = ("content", "time", "is_from_program", *fields.EMBEDDED)
ATTEMPTS = 5


@dataclass(frozen=True)
class _Plan:
    """An edit or a revert, worked out for the note as it was seen before the lock was taken."""

    seen: StoredNote
    changes: dict[str, Any]
    statement: Statement | None
    supersedes: list[str] | None = None
    keep_aliases: bool = True
    restored: Generated | None = None


@dataclass(frozen=True)
class _Vectors:
    text: IndexedNote | None
    names: dict[str, Vector]
    restored: Vector | None


async def edit_note(tenant: Tenant, note_id: str, edit: NoteEdit) -> None:
    changes, sent = _changes(tenant.schema, edit), edit.model_fields_set

    async def plan(seen: StoredNote) -> _Plan:
        statement, listed = await asyncio.to_thread(_statement, seen, edit)
        supersedes = edit.supersedes if "supersedes" in sent else None
        return _Plan(seen, changes | {"listed": listed}, statement, supersedes, "entities" not in sent)

    await _apply(tenant, note_id, edit.expected_version, plan)


async def revert_note(tenant: Tenant, note_id: str, request: Revert) -> None:
    """It makes no request of the revision, whose lists repeats may have grown past a request's limits."""

    async def plan(seen: StoredNote) -> _Plan:
        earlier = {each.note.version: each.note for each in await revisions.of_note(tenant.reader, seen)}
        old = earlier.get(request.version)
        if old is None:
            raise NotFound(f"the note has no revision {request.version}; it has {list(earlier)}")
        changes = {
            name: getattr(old, name) for name in _PLAIN_FIELDS if getattr(old, name) != getattr(seen, name)
        }
        statement = None
        if (old.entities, old.relations) != (seen.entities, seen.relations):
            statement = Statement(
                _as_sent(old.entities), [NewRelation(**dict(each)) for each in old.relations]
            )
        return _Plan(seen, changes | {"listed": old.listed}, statement, restored=old.generated)

    await _apply(tenant, note_id, request.expected_version, plan)


async def _apply(
    tenant: Tenant,
    note_id: str,
    expected_version: int | None,
    make_plan: Callable[[StoredNote], Awaitable[_Plan]],
) -> None:
    for _ in range(ATTEMPTS):
        plan = await make_plan(await notes.get(tenant.reader, note_id))
        if await tenant.write(partial(_commit, tenant, plan, await _embed(tenant, plan), expected_version)):
            tenant.engine.doorbell.ring()
            tenant.engine.expiries.changed()
            await refresh_rules_file(tenant, only_if_present=plan.seen.layer != "rule")
            return
    raise Conflict("others keep editing this note; try again")


def _changes(schema: Schema, edit: NoteEdit) -> dict[str, Any]:
    changes = stored_attributes(edit, edit.model_fields_set.intersection(fields.ATTRIBUTES))
    for name in sorted(edit.model_fields_set & {"content", "time"}):
        changes[name] = getattr(edit, name)
        if changes[name] is None:
            raise InvalidRequest(f"{name}: cannot be cleared")
    if edit.type:
        changes["type"] = schema.events.find(edit.type)
        if changes["type"] is None:
            raise InvalidRequest(f"type: {edit.type!r} is not one of {schema.events}")
    return changes


def _statement(seen: StoredNote, edit: NoteEdit) -> tuple[Statement | None, list[str]]:
    """What the note states after the edit, if that changes, and which ends of its relations are also listed."""
    sent, relations = edit.model_fields_set, edit.relations
    if "relations" not in sent:
        dropped = _no_longer_named(seen, edit.content)
        kept = [each for each in seen.relations if dropped.isdisjoint((each.source, each.target))]
        if "entities" not in sent and len(kept) == len(seen.relations):
            return None, seen.listed
        relations = [NewRelation(**dict(each)) for each in kept]
    ends = ends_of(relations)
    if "entities" in sent:
        statement = Statement(edit.entities, relations)
        return statement, sorted(ends & statement.listed())
    own = seen.own_entities
    staying = (each for each in seen.entities if (key := name_key(each.name)) in own or key in ends)
    return Statement(_as_sent(staying), relations), sorted(ends & own)


def _no_longer_named(seen: StoredNote, content: str | None) -> set[str]:
    """The ends of the note's relations that its old text named, and its new text does not."""
    if content in (None, seen.content) or not seen.relations:
        return set()
    old, new = fold(seen.content), fold(content or "")
    ends = {name for relation in seen.relations for name in (relation.source, relation.target)}
    return {name for name in ends if folded_holds_name(old, name) and not folded_holds_name(new, name)}


def _as_sent(mentions: Iterable[Mention]) -> list[NewEntity]:
    return [NewEntity(name=mention.name, type=mention.type) for mention in mentions]


async def _embed(tenant: Tenant, plan: _Plan) -> _Vectors:
    edited, text = plan.seen.model_copy(update=plan.changes), None
    if any(getattr(edited, name) != getattr(plan.seen, name) for name in _INDEXED_FIELDS):
        async with tenant.engine.traffic.heavy_write(len(edited.content) > LIGHT_CHARACTERS):
            text = await asyncio.to_thread(analyse, tenant.namespace, edited, tenant.engine.traffic.breathe)
        [refusal] = await embed_parts([text], tenant.space)
        if refusal:
            raise refusal
    names = await tenant.space.embed_names(plan.statement.names() if plan.statement else ())
    return _Vectors(
        text, names, await attribute_vector(plan.restored, tenant.space) if plan.restored else None
    )


async def _commit(
    tenant: Tenant, plan: _Plan, vectors: _Vectors, expected_version: int | None, tx: Transaction
) -> bool:
    """False if another edit came first, so that this one must be prepared again."""
    before = await notes.get(tx, plan.seen.id)
    if expected_version is not None and not before.edited_version <= expected_version <= before.version:
        raise Conflict(f"the note is at version {before.version}, not {expected_version}; read it again")
    if before.stamp != plan.seen.stamp:
        return False
    after = before.model_copy(update=plan.changes)
    resupersede = plan.supersedes is not None
    # What a user sets replaces what was generated for that field.
    cleared = {
        name: getattr(Generated(), name) for name in plan.changes.keys() & {"keywords", "tags", "context"}
    }
    after.generated = before.generated.model_copy(update=cleared)
    restored = plan.restored
    vector = None
    # A revision has no generated attributes if it is older than they are, or if their source was erased.
    if restored and restored.by and len(await notes.get_many(tx, restored.sources)) == len(restored.sources):
        vector = vectors.restored
        after.generated = restored.model_copy(update={"entities": before.generated.entities})
    if after == before and not plan.statement and not resupersede:
        return True
    after.version = after.edited_version = before.version + 1

    if after.content != before.content:
        after.made_by = None  # the words are the user's now
    # First, so that the retraction below also cleans this revision.
    await revisions.add(tx, [Change(before, after, "revert" if restored else "edit", tenant.actor)])

    retraction = Retraction(tenant.engine, tx)
    if vectors.text or (after.type, after.outcome) != (before.type, before.outcome):
        await retraction.derived_from(after.id)
        # That may have blanked attributes of this very note, which the copy in hand still has.
        if (await notes.get(tx, after.id)).generated != before.generated:
            after.generated = Generated()
    if vectors.text:
        await retraction.made_from([after.id], edited=after)
        await retraction.described([after.id])
        after.generated = Generated()
    if plan.statement:
        await _restate(tenant, tx, after, plan, vectors.names, retraction)
    if after.time != before.time:
        await facts.move_in_time(tx, after.id, before.time, after.time, retraction.touched)
    if vectors.text:
        parts = [*index_parts(after, limit=1), *vectors.text.parts[1:]]
        await notes.replace_text(tx, replace(vectors.text, note=after, parts=parts))
        await queue_follow_up(tenant.engine, tx, [replace(vectors.text, note=after)])
    else:
        await notes.update(tx, [after])
        if after.generated != before.generated:
            await enrichment.replace_attribute_vectors(tx, {after.id: vector})
    if vectors.text or bool(after.relations) != bool(before.relations):
        await retraction.read([after], edited=True)
        if not vectors.text:
            await queue_reading(tenant.engine, tx, [after])
    if resupersede or after.time != before.time:
        await _resupersede(tx, after.id, plan.supersedes, retraction)
    await retraction.finish()
    await audit.record(tx, tenant.actor, [("note.reverted" if restored else "note.edited", [after.id])])
    return True


async def _restate(
    tenant: Tenant,
    tx: Transaction,
    note: StoredNote,
    plan: _Plan,
    name_vectors: dict[str, Vector],
    retraction: Retraction,
) -> None:
    """Relations that stay keep their claims, with the times of their repeats and the decisions on them."""
    statement = plan.statement or Statement()
    stated = {_identity(tenant.schema, relation): relation for relation in statement.relations}
    had = {_identity(tenant.schema, relation): relation for relation in note.relations}
    kept = [relation for identity, relation in had.items() if identity in stated]
    ends = [NewEntity(name=name) for relation in kept for name in (relation.source, relation.target)]
    fresh = Statement(
        [*statement.entities, *ends], [r for identity, r in stated.items() if identity not in had]
    )
    unmentioned = {name_key(mention.name) for mention in note.entities} if plan.keep_aliases else None
    await retraction.relations(
        note.id, [relation for identity, relation in had.items() if identity not in stated], unmentioned
    )
    writer = await StatementWriter.open(tx, tenant.schema, [fresh])
    entered = writer.enter(note.id, note.time, fresh)
    # An edit has no text to save by going on, so it is refused whole.
    if problems := [rejected.reason for rejected in entered.rejected] + entered.warnings:
        raise InvalidRequest(f"nothing was changed: {problems[0]}")
    note.entities, note.relations = list(entered.mentions.values()), [*kept, *entered.relations.values()]
    await writer.save(name_vectors)


def _identity(schema: Schema, relation: NewRelation | Relation) -> object:
    canonical, inverse = schema.relation(relation.type) or (relation.type, False)
    ends = name_key(relation.source), name_key(relation.target)
    return canonical, ends[::-1] if inverse else ends, relation.valid_to


async def _resupersede(
    tx: Transaction, note_id: str, wanted: list[str] | None, retraction: Retraction
) -> None:
    earlier = await notes.unlink_superseded(tx, [note_id])
    pairs = [(note_id, older) for older in (earlier if wanted is None else wanted)]
    if missing := set(pairs) - await notes.link_superseded(tx, pairs):
        raise InvalidRequest(f"supersedes: {min(missing)[1]!r} is not an earlier note in this namespace")
    await notes.settle_superseded(tx, earlier | {older for _, older in pairs}, retraction.touched)
