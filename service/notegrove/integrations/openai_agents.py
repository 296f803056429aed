"""A session for the OpenAI Agents SDK that also remembers across conversations."""

import asyncio
from collections.abc import Iterable
from typing import Any, cast

from agents import RunConfig, SessionSettings, SQLiteSession, TResponseInputItem
from agents.memory import Session
from agents.run import CallModelData, ModelInputData

from notegrove.client import Client
from notegrove.formats.chats.lists import message_of
from notegrove.integrations.recaller import MAX_TOKENS, RECALL_SECONDS, Recaller, Turn, checked

# Tool calls and their results are items too, so there are several for each turn.
RESENT_ITEMS = 1_000


class NotegroveSession:
    """Pass it as `session`, and its `run_config()` as `run_config`.

    The exact history, with its tool calls, lies in `history`, which by default lasts as long as the process.
    What is popped or cleared there stays remembered; `Client.forget_session` erases it.
    """

    def __init__(
        self,
        session_id: str,
        client: Client | None = None,
        *,
        history: Session | None = None,
        max_tokens: int = MAX_TOKENS,
        recall_seconds: float = RECALL_SECONDS,
    ) -> None:
        self.session_id = session_id
        self._history = history or SQLiteSession(session_id)
        self.session_settings: SessionSettings | None = self._history.session_settings
        self._recaller = Recaller(checked(client), max_tokens, recall_seconds)

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        return await self._history.get_items(limit)

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        await self._history.add_items(items)
        if _turns(items):
            latest = _turns(await self._history.get_items(max(RESENT_ITEMS, len(items))))
            await asyncio.to_thread(self._recaller.remember, self.session_id, latest)

    async def pop_item(self) -> TResponseInputItem | None:
        return await self._history.pop_item()

    async def clear_session(self) -> None:
        await self._history.clear_session()

    def run_config(self, **settings: Any) -> RunConfig:
        return RunConfig(call_model_input_filter=self.with_memories, **settings)

    async def with_memories(self, call: CallModelData[Any]) -> ModelInputData:
        """A `call_model_input_filter`. What it adds is for one call, and is not saved in the history."""
        items = list(call.model_data.input)
        prompts = [at for at, item in enumerate(items) if item.get("role") == "user"]
        if prompts and (
            recalled := await asyncio.to_thread(self._recaller.recall, self.session_id, _turns(items))
        ):
            items.insert(prompts[-1], cast("TResponseInputItem", {"role": "user", "content": recalled}))
        return ModelInputData(input=items, instructions=call.model_data.instructions)


def _turns(items: Iterable[TResponseInputItem]) -> list[Turn]:
    return [Turn(role=said.role, content=said.text) for item in items if (said := message_of(item))]
