"""Stores the turns that the OpenClaw plugin captures."""

import asyncio

from pydantic import ValidationError

from notegrove.contract import limits
from notegrove.contract.base import describe_problems
from notegrove.contract.notes import NewNote
from notegrove.contract.sources import Capture, Captured
from notegrove.formats.openclaw.messages import TurnReader
from notegrove.formats.sources import place_name
from notegrove.runtime.tenant import Tenant
from notegrove.transfer.cursors import save_cursors, store_once


async def capture(chat: Tenant, home: Tenant, request: Capture) -> Captured:
    """`home` is the agent's own namespace, which keeps a note of where each of its sessions went."""
    reply = Captured(namespace=chat.namespace, stored=0, duplicate=0)
    turns = await asyncio.to_thread(_turns, request, reply.problems)
    for start in range(0, len(turns), limits.NOTES_PER_BATCH):
        for result in await store_once(
            chat, turns[start : start + limits.NOTES_PER_BATCH], mask_secrets=True
        ):
            reply.stored += result.status == "stored"
            reply.duplicate += result.status == "duplicate"
            reply.masked_secrets += result.masked_secrets
            if result.error:
                reply.problems.append(result.error.message)
    if reply.stored and chat.namespace != home.namespace:
        await save_cursors(home, {place_name(request.session_id): chat.namespace})
    return reply


def _turns(request: Capture, problems: list[str]) -> list[NewNote]:
    turns, reader = [], TurnReader(request.session_id, request.time_zone)
    for at, message in enumerate(request.messages):
        try:
            if turn := reader.turn_of(message):
                turns.append(turn)
        except ValidationError as error:
            problems.append(f"messages[{at}]: {describe_problems(error.errors())}")
    return turns
