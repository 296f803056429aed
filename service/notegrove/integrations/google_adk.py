"""A memory service for Google's Agent Development Kit."""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from google.adk.events import Event
from google.adk.memory.base_memory_service import BaseMemoryService, SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session
from google.genai.types import Content, Part

from notegrove.client import Client
from notegrove.client.models import NewNote
from notegrove.client.wire import error_of
from notegrove.contract.errors import InvalidRequest
from notegrove.contract.ids import digest
from notegrove.domain.recalled import lines_in
from notegrove.formats.chats.turns import joined, spoken
from notegrove.integrations.recaller import (
    MAX_TOKENS,
    RECALL_SECONDS,
    STORE_SECONDS,
    Recaller,
    checked,
    logged,
)

NOTES_AT_ONCE = 100


class NotegroveMemoryService(BaseMemoryService):
    """Each user of each app has the namespace `<the client's>:<app>:<user>`."""

    def __init__(
        self,
        client: Client | None = None,
        *,
        max_tokens: int = MAX_TOKENS,
        recall_seconds: float = RECALL_SECONDS,
    ) -> None:
        self._recaller = Recaller(checked(client), max_tokens, recall_seconds)

    def client_for(self, app_name: str, user_id: str) -> Client:
        """For all else, such as `forget_session` when a session is deleted, of which ADK tells no memory service."""
        client = self._recaller.client
        parts = (quote(part, safe="@") for part in (app_name, user_id))
        return client.in_namespace(":".join([client.namespace, *parts]))

    async def add_session_to_memory(self, session: Session) -> None:
        with logged("The session was not stored, and will be when it is added again"):
            await self.add_events_to_memory(
                app_name=session.app_name,
                user_id=session.user_id,
                events=session.events,
                session_id=session.id,
            )

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        notes = [
            NewNote(
                content=text,
                role="user" if event.author == "user" else "assistant",
                speaker=event.author or None,
                session=session_id,
                layer="message",
                time=datetime.fromtimestamp(event.timestamp, UTC),
                key=f"import:{digest(session_id, event.id or (event.timestamp, text))}",
                metadata=dict(custom_metadata or {}),
            )
            for event in events
            if not event.partial and (text := _text(event.content))
        ]
        client = self.client_for(app_name, user_id).with_limits(timeout=STORE_SECONDS, retries=0)
        for at in range(0, len(notes), NOTES_AT_ONCE):
            reply = await asyncio.to_thread(
                client.add_once, notes[at : at + NOTES_AT_ONCE], mask_secrets=True
            )
            if problem := next((result.error for result in reply.results if result.error), None):
                raise error_of(problem)

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[MemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        client = self.client_for(app_name, user_id)
        for entry in memories:
            fields: dict[str, Any] = {"id": entry.id, "speaker": entry.author, "time": entry.timestamp}
            metadata = {**(custom_metadata or {}), **entry.custom_metadata}
            await asyncio.to_thread(client.add, _text(entry.content), metadata=metadata, **fields)

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        """Context rather than hits, because ADK puts all that it gets into the prompt."""
        recaller = self._recaller.in_namespace(self.client_for(app_name, user_id).namespace)
        context = await asyncio.to_thread(recaller.context, query)
        if not context:
            return SearchMemoryResponse()
        ids = {note.line: note.id for note in context.notes}
        entries = [
            MemoryEntry(content=Content(role="user", parts=[Part(text=line)]), id=ids.get(line))
            for line in lines_in(context.text)
        ]
        return SearchMemoryResponse(memories=entries)

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        if not memory_id:
            raise InvalidRequest("memory_id: name the memory to erase")
        await asyncio.to_thread(self.client_for(app_name, user_id).forget, memory_id)


def _text(content: Content | None) -> str:
    return spoken(joined(part.text or "" for part in (content and content.parts) or () if not part.thought))
