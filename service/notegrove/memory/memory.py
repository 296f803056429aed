"""Everything that can be done in one namespace. Methods check the grant and call a flow, and hold no logic."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import BinaryIO

from notegrove.contract import curation
from notegrove.contract.backup import Record
from notegrove.contract.conversations import ConversationListing, ConversationPage, TurnListing, TurnPage
from notegrove.contract.diagnostics import Diagnostics
from notegrove.contract.graph import GraphQuery, GraphReply
from notegrove.contract.jobs import EnrichReply, EnrichRequest, JobListing, JobPage, Retried, Retry
from notegrove.contract.keys import Access
from notegrove.contract.notes import LinkedNote, NewNote, Note, Status, WriteReply
from notegrove.contract.profile import Profile, ProfileRequest
from notegrove.contract.search import (
    Answer,
    AnswerRequest,
    Context,
    ContextRequest,
    Query,
    SearchReply,
    SearchRequest,
)
from notegrove.contract.sessions import Reflected, SessionEnded
from notegrove.contract.sources import (
    Capture,
    Captured,
    Given,
    HookTurn,
    ImportReport,
    Messages,
    MessagesReply,
)
from notegrove.contract.timeline import Timeline, TimelineQuery
from notegrove.curate import conflicts, editing, entities, erasing
from notegrove.curate.expiring import erase_expired
from notegrove.domain.access import Grant
from notegrove.domain.findings import Findings
from notegrove.domain.policies import FusionMode
from notegrove.evolve import backlog, sessions
from notegrove.graph import sources, store
from notegrove.ingest.rules_file import rules_markdown
from notegrove.ingest.write import write_notes
from notegrove.recall import browse
from notegrove.recall.answer import answer
from notegrove.recall.context import build_context
from notegrove.recall.fusion import find
from notegrove.recall.paths import query_graph
from notegrove.recall.profile import build_profile
from notegrove.recall.search import search
from notegrove.recall.timeline import build_timeline
from notegrove.runtime.diagnostics import diagnose
from notegrove.runtime.engine import Engine
from notegrove.runtime.tenant import Tenant
from notegrove.transfer.capture import capture, capture_turn
from notegrove.transfer.cursors import save_cursors, store_once
from notegrove.transfer.exporting import export_namespace
from notegrove.transfer.messages import store_messages
from notegrove.transfer.restoring import restore_records
from notegrove.transfer.uploads import import_uploads


class Memory:
    """It works in the namespace that it was made for, whichever `namespace` a request has."""

    def __init__(self, engine: Engine, grant: Grant, namespace: str) -> None:
        self._engine = engine
        self._grant = grant
        self._namespace = namespace

    async def add_many(self, notes: Sequence[NewNote], mask_secrets: bool = False) -> WriteReply:
        return WriteReply(results=await write_notes(await self._writing(), notes, mask_secrets))

    async def add_once(self, notes: Sequence[NewNote], mask_secrets: bool = False) -> WriteReply:
        return WriteReply(results=await store_once(await self._writing(), notes, mask_secrets))

    async def add_messages(self, request: Messages) -> MessagesReply:
        return await store_messages(await self._writing(), request)

    async def add_documents(self, files: Sequence[tuple[str, BinaryIO]], given: Given) -> ImportReport:
        return await import_uploads(await self._writing(), files, given)

    async def search(self, request: SearchRequest) -> SearchReply:
        return await search(await self._searched(request), request)

    async def find(self, request: SearchRequest, fusion: FusionMode) -> Findings:
        return await find(await self._reading(), request, fusion)

    async def context(self, request: ContextRequest) -> Context:
        return await build_context(await self._searched(request), request)

    async def profile(self, request: ProfileRequest) -> Profile:
        return await build_profile(await self._reading(), request)

    async def answer(self, request: AnswerRequest) -> Answer:
        return await answer(await self._searched(request), request)

    async def graph(self, request: GraphQuery) -> GraphReply:
        return await query_graph(await self._reading(), request)

    async def get(self, note_id: str) -> LinkedNote:
        return await browse.linked_note(await self._reading(), note_id)

    async def list_notes(self, query: curation.NoteListing) -> curation.NotePage:
        return await browse.list_notes(await self._reading(), query)

    async def conversations(self, query: ConversationListing) -> ConversationPage:
        return await browse.list_conversations(await self._reading(), query)

    async def turns(self, query: TurnListing) -> TurnPage:
        return await browse.list_turns(await self._reading(), query)

    async def timeline(self, query: TimelineQuery) -> Timeline:
        return await build_timeline(await self._reading(), query)

    async def edit(self, note_id: str, edit: curation.NoteEdit) -> LinkedNote:
        await editing.edit_note(tenant := await self._writing(), note_id, edit)
        return await browse.linked_note(tenant, note_id)

    async def history(self, note_id: str) -> curation.History:
        return await browse.history(await self._reading(), note_id)

    async def revert(self, note_id: str, request: curation.Revert) -> LinkedNote:
        await editing.revert_note(await self._writing(), note_id, request)
        return await self.get(note_id)

    async def forget(self, note_id: str) -> curation.Receipt:
        return await erasing.erase_note(await self._writing(), note_id)

    async def forget_session(self, session: str) -> curation.Receipt:
        return await erasing.erase_session(await self._writing(), session)

    async def forget_entity(self, name: str, dry_run: bool) -> curation.Receipt:
        return await erasing.erase_entity(await self._writing(), name, dry_run)

    async def forget_matching(self, request: curation.Erasure) -> curation.Receipt:
        return await erasing.erase_matching(await self._writing(), request)

    async def forget_namespace(self) -> curation.Receipt:
        return await erasing.erase_namespace(await self._writing())

    async def entities(self, query: curation.EntityListing) -> curation.EntityPage:
        return await browse.list_entities(await self._reading(), query)

    async def twins(self, query: curation.TwinListing) -> curation.TwinPage:
        return await entities.suggest_twins(await self._reading(), query)

    async def merge(self, request: curation.Merge) -> curation.Entity:
        return await entities.merge(await self._writing(), request)

    async def unmerge(self, request: curation.Unmerge) -> curation.Entity:
        return await entities.unmerge(await self._writing(), request)

    async def conflicts(self, query: curation.ConflictListing) -> curation.ConflictPage:
        return await conflicts.list_conflicts(await self._reading(), query)

    async def decide(
        self, conflict_id: str, decision: curation.Decision, final: bool = False
    ) -> curation.FactConflict:
        return await conflicts.decide(await self._writing(), conflict_id, decision, final)

    async def reject(self, request: curation.Rejection) -> curation.Rejected:
        return await conflicts.reject(await self._writing(), request)

    async def end_session(self, session: str) -> SessionEnded:
        return await sessions.end_session(await self._writing(), session)

    async def reflect(self) -> Reflected:
        return await sessions.reflect_now(await self._writing())

    async def rules(self) -> str:
        return await rules_markdown(await self._reading())

    async def newest_rules(self, limit: int) -> list[Note]:
        return await browse.newest_rules(await self._reading(), limit)

    async def status(self) -> Status:
        return await store.status((await self._reading()).reader)

    def access(self) -> Access:
        self._grant.check_read(self._namespace)
        return Access(access="write" if self._grant.may_write else "read")

    async def audit(self, query: curation.AuditListing) -> curation.AuditPage:
        return await browse.audit_log(await self._reading(), query)

    async def jobs(self, query: JobListing) -> JobPage:
        return await browse.list_jobs(await self._reading(), query)

    async def retry_jobs(self, request: Retry) -> Retried:
        return await backlog.retry(await self._writing(), request)

    async def enrich(self, request: EnrichRequest) -> EnrichReply:
        return await backlog.apply_models(await self._writing(), request)

    async def diagnostics(self) -> Diagnostics:
        return await diagnose(await self._writing())

    async def export(self) -> AsyncIterator[bytes]:
        return await export_namespace(await self._reading())

    async def restore(self, records: Sequence[Record]) -> WriteReply:
        try:
            return WriteReply(results=await restore_records(await self._writing(), records))
        finally:
            self._engine.expiries.changed()

    async def cursors(self, names: Sequence[str]) -> dict[str, str]:
        return await sources.cursors((await self._reading()).reader, names)

    async def save_cursor(self, name: str, cursor: str) -> None:
        await save_cursors(await self._writing(), {name: cursor})

    async def capture(self, request: Capture, home: "Memory") -> Captured:
        return await capture(await self._writing(), await home._writing(), request)

    async def capture_turn(self, request: HookTurn) -> Captured:
        return await capture_turn(await self._writing(), request)

    async def _searched(self, query: Query) -> list[Tenant]:
        names = list(dict.fromkeys(query.namespaces or [self._namespace]))
        for name in names:
            self._grant.check_read(name)
        await self._engine.database.catch_up()
        for name in names:
            await erase_expired(self._engine, name)
        engine = self._granted_engine()
        return [Tenant(engine, name, self._grant.actor) for name in names]

    async def _writing(self) -> Tenant:
        self._grant.check_write(self._namespace)
        return await self._reading()

    async def _reading(self) -> Tenant:
        self._grant.check_read(self._namespace)
        await self._engine.database.catch_up()
        await erase_expired(self._engine, self._namespace)
        return Tenant(self._granted_engine(), self._namespace, self._grant.actor)

    def _granted_engine(self) -> Engine:
        engine = self._engine.snapshot()
        if not self._grant.may_write:
            # Hits slow decay, so a reader's go uncounted.
            engine.unsaved_hits = defaultdict(Counter)
        if not self._grant.is_admin:
            # The machine's folders are not a tenant's to know of.
            engine.policies = replace(engine.policies, sync_folders=())
        return engine
