"""Middleware that gives a LangChain agent a memory."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain_core.messages import AnyMessage
from langgraph.runtime import Runtime

from notegrove.client import Client
from notegrove.integrations.recaller import MAX_TOKENS, RECALL_SECONDS, Recaller, Turn, checked

_ROLES = {"human": "user", "ai": "assistant"}


class NotegroveMiddleware(AgentMiddleware[AgentState[Any], Any, Any]):
    """Stores each run's turns, and shows the model what bears on the prompt. That never enters the state.

    `namespace` chooses one for each run, such as `lambda runtime: runtime.context.user_id`.
    """

    def __init__(
        self,
        client: Client | None = None,
        *,
        namespace: Callable[[Runtime[Any]], str] | None = None,
        max_tokens: int = MAX_TOKENS,
        recall_seconds: float = RECALL_SECONDS,
    ) -> None:
        self._recaller = Recaller(checked(client), max_tokens, recall_seconds)
        self._namespace = namespace

    def after_agent(self, state: AgentState[Any], runtime: Runtime[Any]) -> None:
        self._for(runtime).remember(_session(runtime), _turns(state["messages"]))

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(self._with_memories(request))

    async def aafter_agent(self, state: AgentState[Any], runtime: Runtime[Any]) -> None:
        await asyncio.to_thread(self.after_agent, state, runtime)

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return await handler(await asyncio.to_thread(self._with_memories, request))

    def _for(self, runtime: Runtime[Any]) -> Recaller:
        return self._recaller.in_namespace(self._namespace(runtime)) if self._namespace else self._recaller

    def _with_memories(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        """They go into the prompt's own message, since a system prompt that changes cannot be cached."""
        messages = list(request.messages)
        prompts = [at for at, message in enumerate(messages) if _role(message) == "user"]
        if not prompts:
            return request
        at = prompts[-1]
        recaller, session = self._for(request.runtime), _session(request.runtime)
        visible = _turns(messages[: at + 1])
        # Now, since the run may fail or summarise the prompt away; and no sooner, since others may redact it.
        if session and at == len(messages) - 1:
            recaller.remember(session, visible)
        if not (recalled := recaller.recall(session, visible)):
            return request
        said = messages[at].content
        content = (
            f"{recalled}\n\n{said}" if isinstance(said, str) else [{"type": "text", "text": recalled}, *said]
        )
        messages[at] = messages[at].model_copy(update={"content": content})
        return request.override(messages=messages)


def _role(message: AnyMessage) -> str | None:
    """A summary that other middleware wrote has the user's role, but is not their word."""
    return None if "lc_source" in message.additional_kwargs else _ROLES.get(message.type)


def _turns(messages: Sequence[AnyMessage]) -> list[Turn]:
    return [
        Turn(role=role, content=str(each.text))
        for each in messages
        if (role := _role(each)) and each.text.strip()
    ]


def _session(runtime: Runtime[Any]) -> str | None:
    return str(thread) if (thread := runtime.execution_info and runtime.execution_info.thread_id) else None
