"""The part of a write that needs no lock: normalising, analysing and embedding."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from notegrove.contract import fields, limits
from notegrove.contract.characters import is_blank
from notegrove.contract.errors import ModelRefused
from notegrove.contract.ids import new_id
from notegrove.contract.notes import NewNote, Problem
from notegrove.domain.indexing import index_parts
from notegrove.domain.recalled import without_recalled
from notegrove.domain.records import StoredNote, stored_attributes
from notegrove.domain.schema import Schema
from notegrove.domain.scope import has_unfiltered_values
from notegrove.domain.signatures import signatures
from notegrove.graph import notes
from notegrove.graph.database import Reader
from notegrove.graph.notes import IndexedNote, Taken
from notegrove.ingest.statements import Statement
from notegrove.language import paraphrase
from notegrove.language.secrets import mask_secrets
from notegrove.providers.embedder import Vector
from notegrove.runtime.engine import VectorSpace
from notegrove.runtime.tenant import Tenant

# Of a long note, this many parts are embedded before the reply. A job embeds the rest.
PARTS_EMBEDDED_AT_ONCE = 8
# Most keys are new, so asking for them before embedding pays only where it could save this many vectors.
PARTS_WORTH_A_LOOK = 8


@dataclass
class Draft:
    sent: NewNote
    indexed: IndexedNote
    statement: Statement
    warnings: list[str] = field(default_factory=list)
    masked_secrets: int = 0
    refusal: Problem | None = None
    stored_as: str | None = None
    """The note that had its id or key already, so that it was not embedded."""

    @property
    def wanted(self) -> bool:
        return not (self.refusal or self.stored_as)

    @property
    def note(self) -> StoredNote:
        return self.indexed.note


@dataclass
class Batch:
    drafts: list[Draft]
    name_vectors: dict[str, Vector]


async def prepare(tenant: Tenant, sent: Sequence[tuple[NewNote, datetime]], masking: bool = False) -> Batch:
    """Each note comes with its moment of arrival."""

    def draft_all() -> list[Draft]:
        drafts: list[Draft] = []
        for note, arrival in sent:
            if drafts:
                tenant.engine.traffic.breathe()
            drafts.append(_draft(tenant, note, arrival, masking))
        return drafts

    drafts = await asyncio.to_thread(draft_all)
    if sum(len(draft.indexed.parts) for draft in drafts) >= PARTS_WORTH_A_LOOK:
        taken = await taken_by(tenant.reader, drafts)
        for draft in drafts:
            draft.stored_as = taken.holder(draft.sent.id, draft.sent.key)
    wanted = [draft for draft in drafts if draft.wanted]
    refusals = await embed_parts([draft.indexed for draft in wanted], tenant.space)
    for draft, refusal in zip(wanted, refusals, strict=True):
        if refusal:
            draft.refusal = Problem(code=refusal.code, message=str(refusal))
    names = (name for draft in drafts if draft.wanted for name in draft.statement.names())
    return Batch(drafts, await tenant.space.embed_names(names))


async def taken_by(reader: Reader, drafts: Sequence[Draft]) -> Taken:
    return await notes.taken(
        reader, (draft.sent.id for draft in drafts), (draft.sent.key for draft in drafts)
    )


async def embed_parts(entries: Sequence[IndexedNote], space: VectorSpace) -> list[ModelRefused | None]:
    """Fills in each note's vectors. Returns, for each, why the model refused it, if it did."""
    texts = [part.text for entry in entries for part in entry.parts[:PARTS_EMBEDDED_AT_ONCE]]
    results = iter(await space.embed(texts))
    refusals = []
    for entry in entries:
        own = [next(results) for _ in entry.parts[:PARTS_EMBEDDED_AT_ONCE]]
        entry.vectors = [result for result in own if not isinstance(result, ModelRefused)]
        refusals.append(next((result for result in own if isinstance(result, ModelRefused)), None))
    return refusals


def analyse(namespace: str, note: StoredNote, between: Callable[[], None] = lambda: None) -> IndexedNote:
    # Turns are never dropped for resembling each other, so they need no signatures.
    return IndexedNote(
        note,
        index_parts(note, between=between),
        [],
        [] if note.layer == "message" else signatures(namespace, note),
    )


def event_type(name: str | None, schema: Schema, warnings: list[str]) -> str | None:
    known = name and schema.events.find(name)
    if name and not known:
        warnings.append(
            f"stored as {schema.default_event_type}, because {name!r} is not one of {schema.events}"
        )
        return schema.default_event_type
    return known


def _masked(sent: NewNote) -> tuple[NewNote, int]:
    count = 0

    def masked(value: Any) -> Any:
        nonlocal count
        if isinstance(value, str):
            value, found = mask_secrets(value)
            count += found
        elif isinstance(value, dict):
            return {key: masked(item) for key, item in value.items()}
        return list(map(masked, value)) if isinstance(value, list) else value

    changes = {name: masked(getattr(sent, name)) for name in ("content", *fields.PERSONAL)}
    return sent.model_copy(update=changes), count


def _draft(tenant: Tenant, sent: NewNote, arrival: datetime, masking: bool) -> Draft:
    sent, secrets = _masked(sent) if masking else (sent, 0)
    warnings: list[str] = []
    content = without_recalled(sent.content)
    if content != sent.content:
        warnings.append("recalled context was left out of the content")
    if sent.metadata and has_unfiltered_values(sent.metadata):
        warnings.append(f"filters see only the first {limits.FILTERED_METADATA:,} values of its metadata")
    note = StoredNote(
        **stored_attributes(sent, fields.ATTRIBUTES)
        | {"type": event_type(sent.type, tenant.schema, warnings)},
        **sent.model_dump(include={"session", "key", "hits", "last_hit_at"}),
        id=sent.id or new_id(),
        content=content,
        time=sent.time or arrival,
        recorded_at=arrival,
        layer=sent.layer or ("message" if sent.session else "event"),
        # Only to be indexed by; the write settles their types.
        entities=[{"name": name} for name in Statement(sent.entities, sent.relations).names()],
    )
    draft = Draft(
        sent,
        analyse(tenant.namespace, note, tenant.engine.traffic.breathe),
        Statement(sent.entities, sent.relations),
        warnings,
        secrets,
    )
    if draft.indexed.signatures:
        paraphrase.read_ahead(content)
    if is_blank(content):
        draft.refusal = Problem(
            code="recalled_context", message="the content is only context that was recalled"
        )
    return draft
