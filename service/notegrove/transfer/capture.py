"""Stores the turns that the OpenClaw plugin and the coding agents' hooks capture."""

import asyncio

from pydantic import ValidationError

from notegrove.contract import limits
from notegrove.contract.base import describe_problems
from notegrove.contract.notes import NewNote
from notegrove.contract.sources import Capture, Captured, HookTurn
from notegrove.formats.chats import claude_code, codex
from notegrove.formats.chats.turns import Chat, hosted_key
from notegrove.formats.jsonl import Entry, Skipped
from notegrove.formats.openclaw.messages import TurnReader
from notegrove.formats.sources import place_name
from notegrove.runtime.tenant import Tenant
from notegrove.transfer.cursors import save_cursors, store_once


async def capture(chat: Tenant, home: Tenant, request: Capture) -> Captured:
    """`home` is the agent's own namespace, which keeps a note of where each of its sessions went."""
    problems: list[str] = []
    reply = await _store(chat, await asyncio.to_thread(_turns, request, problems), problems)
    if reply.stored and chat.namespace != home.namespace:
        await save_cursors(home, {place_name(request.session_id): chat.namespace})
    return reply


async def capture_turn(tenant: Tenant, request: HookTurn) -> Captured:
    lines = await asyncio.to_thread(_lines, request)
    problems = [line.reason for line in lines if isinstance(line, Skipped)]
    return await _store(tenant, [line.note for line in lines if isinstance(line, Entry)], problems)


async def _store(tenant: Tenant, turns: list[NewNote], problems: list[str]) -> Captured:
    reply = Captured(namespace=tenant.namespace, stored=0, duplicate=0, problems=problems)
    for start in range(0, len(turns), limits.NOTES_PER_BATCH):
        batch = turns[start : start + limits.NOTES_PER_BATCH]
        for result in await store_once(tenant, batch, mask_secrets=True):
            reply.stored += result.status == "stored"
            reply.duplicate += result.status == "duplicate"
            reply.masked_secrets += result.masked_secrets
            if result.error:
                reply.problems.append(result.error.message)
    return reply


def _lines(turn: HookTurn) -> list[Entry | Skipped]:
    typed_text = {"claude-code": claude_code.typed_text, "codex": codex.typed_text}[turn.host]
    text = typed_text(turn.text) if turn.role == "user" else turn.text
    chat = Chat("text", f"{turn.host}:{turn.session_id}")
    return list(chat.turn(turn.role, text, turn.time, hosted_key(turn.turn_id, turn.role, text)))


def _turns(request: Capture, problems: list[str]) -> list[NewNote]:
    turns, reader = [], TurnReader(request.session_id, request.time_zone)
    for at, message in enumerate(request.messages):
        try:
            if turn := reader.turn_of(message):
                turns.append(turn)
        except ValidationError as error:
            problems.append(f"messages[{at}]: {describe_problems(error.errors())}")
    return turns
