"""A user's edit of a note, and going back to an earlier version."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from notegrove.contract import fields
from notegrove.contract.curation import NoteEdit, Revert
from notegrove.contract.errors import Conflict, InvalidRequest, NotFound
from notegrove.contract.notes import NewEntity, NewRelation, Relation
from notegrove.domain.indexing import index_parts
from notegrove.domain.records import Generated, StoredNote, stored_attributes
from notegrove.domain.schema import Schema
from notegrove.graph import audit, enrichment, facts, notes, revisions
from notegrove.graph.database import Transaction
from notegrove.graph.notes import IndexedNote
from notegrove.graph.revisions import Change
from notegrove.ingest.attributes import attribute_vector, queue_follow_up
from notegrove.ingest.drafts import analyse, embed_parts
from notegrove.ingest.retraction import GENERATED, Retraction
from notegrove.ingest.rules_file import refresh_rules_file
from notegrove.ingest.statements import Statement, StatementWriter
from notegrove.language.text import name_key
from notegrove.providers.embedder import Vector
from notegrove.runtime.tenant import Tenant

_PLAIN_FIELDS = {"content", "time", *fields.ATTRIBUTES}
# What the vectors, passages and signatures of a note are made from.
_INDEXED_FIELDS = ("content", "time", *fields.EMBEDDED)
ATTEMPTS = 5


@dataclass(frozen=True)
class _Prepared:
    """Embedding happens before the lock is taken, for the note as it was then."""

    seen: StoredNote
    text: IndexedNote | None
    statement: Statement | None
    name_vectors: dict[str, Vector]
    restored: Generated | None
    restored_vector: Vector | None


async def edit_note(tenant: Tenant, note_id: str, edit: NoteEdit, restored: Generated | None = None) -> None:
    changes = _changes(tenant, edit)
    for _ in range(ATTEMPTS):
        seen = await notes.get(tenant.reader, note_id)
        prepared = await _prepare(tenant, seen, edit, changes, restored)
        if await tenant.write(partial(_commit, tenant, prepared, edit, changes)):
            tenant.engine.doorbell.ring()
            await refresh_rules_file(tenant, only_if_present=seen.layer != "rule")
            return
    raise Conflict("others keep editing this note; try again")


async def revert_note(tenant: Tenant, note_id: str, request: Revert) -> None:
    reader = tenant.reader
    note = await notes.get(reader, note_id)
    earlier = [revision.note for revision in await revisions.of_note(reader, note)]
    old = next((each for each in earlier if each.version == request.version), None)
    if old is None:
        raise NotFound(
            f"the note has no revision {request.version}; it has {[each.version for each in earlier]}"
        )
    differing = {
        name
        for name in _PLAIN_FIELDS | {"entities", "relations"}
        if getattr(old, name) != getattr(note, name)
    }
    edit = NoteEdit(namespace=tenant.namespace, **old.model_dump(include=differing))
    await edit_note(tenant, note_id, edit, restored=old.generated)


def _changes(tenant: Tenant, edit: NoteEdit) -> dict[str, Any]:
    changes = stored_attributes(edit, edit.model_fields_set.intersection(fields.ATTRIBUTES))
    for name in sorted(edit.model_fields_set & {"content", "time"}):
        changes[name] = getattr(edit, name)
        if changes[name] is None:
            raise InvalidRequest(f"{name}: cannot be cleared")
    if edit.type:
        changes["type"] = tenant.schema.events.find(edit.type)
        if changes["type"] is None:
            raise InvalidRequest(f"type: {edit.type!r} is not one of {tenant.schema.events}")
    return changes


async def _prepare(
    tenant: Tenant, seen: StoredNote, edit: NoteEdit, changes: dict[str, Any], restored: Generated | None
) -> _Prepared:
    edited = seen.model_copy(update=changes)
    text = None
    if any(getattr(edited, name) != getattr(seen, name) for name in _INDEXED_FIELDS):
        text = await asyncio.to_thread(analyse, tenant.namespace, edited)
        [refusal] = await embed_parts([text], tenant.space)
        if refusal:
            raise refusal
    statement = _statement(seen, edit)
    name_vectors = await tenant.space.embed_names(statement.names() if statement else ())
    vector = await attribute_vector(restored, tenant.space) if restored else None
    return _Prepared(seen, text, statement, name_vectors, restored, vector)


def _statement(seen: StoredNote, edit: NoteEdit) -> Statement | None:
    sent = edit.model_fields_set
    if not sent & {"entities", "relations"}:
        return None
    relations = edit.relations if "relations" in sent else [NewRelation(**dict(r)) for r in seen.relations]
    if "entities" in sent:
        return Statement(edit.entities, relations)
    # Names that only the old relations brought go with them.
    dropped = _ends(seen.relations) - _ends(relations)
    kept = [mention for mention in seen.entities if name_key(mention.name) not in dropped]
    return Statement([NewEntity(name=mention.name, type=mention.type) for mention in kept], relations)


def _ends(relations: list[Any]) -> set[str]:
    return {name_key(name) for relation in relations for name in (relation.source, relation.target)}


async def _commit(
    tenant: Tenant,
    prepared: _Prepared,
    edit: NoteEdit,
    changes: dict[str, Any],
    tx: Transaction,
) -> bool:
    """False if another edit came first, so that this one must be prepared again."""
    before = await notes.get(tx, prepared.seen.id)
    if (
        edit.expected_version is not None
        and not before.edited_version <= edit.expected_version <= before.version
    ):
        raise Conflict(f"the note is at version {before.version}, not {edit.expected_version}; read it again")
    if before.edited_version != prepared.seen.edited_version:
        return False
    after = before.model_copy(update=changes)
    resupersede = "supersedes" in edit.model_fields_set
    # What a user sets replaces what was generated for that field.
    cleared = {name: getattr(Generated(), name) for name in changes.keys() & {"keywords", "tags", "context"}}
    after.generated = before.generated.model_copy(update=cleared)
    restored = prepared.restored
    vector = None
    # A revision has no generated attributes if it is older than they are, or if their source was erased.
    if restored and restored.by and len(await notes.get_many(tx, restored.sources)) == len(restored.sources):
        vector = prepared.restored_vector
        after.generated = restored.model_copy(update={"entities": before.generated.entities})
    if after == before and not prepared.statement and not resupersede:
        return True
    after.version = after.edited_version = before.version + 1

    if after.content != before.content:
        after.made_by = None  # the words are the user's now
    # First, so that the retraction below also cleans this revision.
    await revisions.add(tx, [Change(before, after, "revert" if restored else "edit", tenant.actor)])

    retraction = Retraction(tenant.engine, tx)
    if prepared.text or (after.type, after.outcome) != (before.type, before.outcome):
        await retraction.derived_from(after.id)
        # That may have blanked attributes of this very note, which the copy in hand still has.
        if (await notes.get(tx, after.id)).generated != before.generated:
            after.generated = Generated()
    if prepared.text:
        await retraction.made_from([after.id])
        await retraction.statements([after.id], GENERATED)
        after.generated = Generated()
    if prepared.statement:
        await _restate(
            tenant, tx, after, prepared, retraction, keep_aliases="entities" not in edit.model_fields_set
        )
    if after.time != before.time:
        await facts.move_in_time(tx, after.id, before.time, after.time, retraction.touched)
    if prepared.text:
        parts = [*index_parts(after, limit=1), *prepared.text.parts[1:]]
        await notes.replace_text(tx, replace(prepared.text, note=after, parts=parts))
        await queue_follow_up(tx, [prepared.text])
    else:
        await notes.update(tx, [after])
        if after.generated != before.generated:
            await enrichment.replace_attribute_vectors(tx, {after.id: vector})
    if resupersede or after.time != before.time:
        await _resupersede(tx, after.id, edit.supersedes if resupersede else None, retraction)
    await retraction.finish()
    await audit.record(tx, tenant.actor, [("note.reverted" if restored else "note.edited", [after.id])])
    return True


async def _restate(
    tenant: Tenant,
    tx: Transaction,
    note: StoredNote,
    prepared: _Prepared,
    retraction: Retraction,
    keep_aliases: bool,
) -> None:
    """Relations that stay keep their claims, with the times of their repeats and the decisions on them."""
    statement = prepared.statement or Statement()
    stated = {_identity(tenant.schema, relation): relation for relation in statement.relations}
    had = {_identity(tenant.schema, relation): relation for relation in note.relations}
    kept = [relation for identity, relation in had.items() if identity in stated]
    ends = [NewEntity(name=name) for relation in kept for name in (relation.source, relation.target)]
    fresh = Statement(
        [*statement.entities, *ends], [r for identity, r in stated.items() if identity not in had]
    )
    unmentioned = {name_key(mention.name) for mention in note.entities} if keep_aliases else None
    await retraction.relations(
        note.id, [relation for relation in had.values() if relation not in kept], unmentioned
    )
    writer = await StatementWriter.open(tx, tenant.schema, [fresh])
    entered = writer.enter(note.id, note.time, fresh)
    # An edit has no text to save by going on, so it is refused whole.
    if problems := [rejected.reason for rejected in entered.rejected] + entered.warnings:
        raise InvalidRequest(f"nothing was changed: {problems[0]}")
    note.entities, note.relations = list(entered.mentions.values()), [*kept, *entered.relations.values()]
    await writer.save(prepared.name_vectors)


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
