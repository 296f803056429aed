"""Stores the new turns of a message list."""

import asyncio
from functools import partial

from notegrove.contract import limits
from notegrove.contract.errors import InvalidRequest
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote, WriteResult
from notegrove.contract.sources import Messages, MessagesReply
from notegrove.domain.history import joining
from notegrove.formats.chats.lists import Message, is_message, message_of
from notegrove.formats.chats.turns import Chat
from notegrove.formats.jsonl import Skipped
from notegrove.formats.sources import entry_or_skipped
from notegrove.graph import sources
from notegrove.runtime.tenant import Tenant
from notegrove.transfer.cursors import save_cursors, store_once


async def store_messages(tenant: Tenant, request: Messages) -> MessagesReply:
    turns = await asyncio.to_thread(_spoken, request)
    sent = [message.digest for _, message in turns]
    session = request.session or f"chat:{digest(sent[:1])}"
    name = f"messages:{digest(session)}"
    known = (await sources.cursors(tenant.reader, [name])).get(name, "").split()
    start, repeated = await asyncio.to_thread(joining, known, sent)
    notes = await asyncio.to_thread(_notes, request, session, turns[repeated:], start)
    results: list[WriteResult] = []
    for at in range(0, len(notes), limits.NOTES_PER_BATCH):
        results += await store_once(tenant, notes[at : at + limits.NOTES_PER_BATCH], request.mask_secrets)
    # A turn that was refused is offered again with the next list.
    if notes and not any(result.error for result in results):
        await save_cursors(tenant, {name: " ".join([*known[:start], *sent[repeated:]])})
    return MessagesReply(
        results=results,
        session=session,
        stored=sum(result.status == "stored" for result in results),
        duplicate=repeated + sum(result.status == "duplicate" for result in results),
        left_out=len(request.messages) - len(turns),
    )


def _spoken(request: Messages) -> list[tuple[int, Message]]:
    for at, record in enumerate(request.messages):
        # The items of the Responses API that are no messages have only a type.
        if not (is_message(record) or "role" in record or "type" in record):
            raise InvalidRequest(f"messages[{at}]: expected a role and a content")
    return [(at, message) for at, record in enumerate(request.messages) if (message := message_of(record))]


def _notes(request: Messages, session: str, turns: list[tuple[int, Message]], start: int) -> list[NewNote]:
    notes = []
    for position, (at, message) in enumerate(turns, start):
        chat, key = Chat(f"messages[{at}]", session), (session, position, message.digest)
        speaker = message.name or (request.speaker if message.role == "user" else None)
        for line in chat.turn(message.role, message.text, message.time or request.time, key, speaker):
            [entry] = (
                [line]
                if isinstance(line, Skipped)
                else entry_or_skipped(line.where, partial(request.applied_to, line.note))
            )
            if isinstance(entry, Skipped):
                raise InvalidRequest(f"{entry.where}: {entry.reason}")
            notes.append(entry.note)
    return notes
