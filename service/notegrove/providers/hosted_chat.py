"""An LLM behind an OpenAI-compatible endpoint."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from notegrove.contract.errors import ModelRefused
from notegrove.contract.notes import Usage
from notegrove.language.text import count_tokens
from notegrove.providers.chat import Form, Prompt, read_reply
from notegrove.providers.endpoint import PROBE, Endpoint

PATIENCE_SECONDS = 10
# A reasoning model spends tokens before it answers.
REASONING_TOKENS = 4_000
_ABOUT_FORMAT = re.compile("format|schema|json|grammar|structured", re.IGNORECASE)
_FORMATS = ("json_schema", "json_object", "text")


@dataclass(frozen=True)
class _Dialect:
    """What this endpoint accepts. It is learnt from its errors, never from the model's name."""

    temperature: bool = True
    limit_field: str = "max_tokens"
    thinking_tokens: int = 0
    format: str = _FORMATS[0]

    def after(self, complaint: str) -> "_Dialect | None":
        if "temperature" in complaint and self.temperature:
            return replace(self, temperature=False)
        if "max_tokens" in complaint and self.limit_field == "max_tokens":
            return replace(self, limit_field="max_completion_tokens", thinking_tokens=REASONING_TOKENS)
        if self.format != _FORMATS[-1]:
            return replace(self, format=_FORMATS[_FORMATS.index(self.format) + 1])
        return None

    def options(self, prompt: Prompt[Any]) -> dict[str, Any]:
        options: dict[str, Any] = {self.limit_field: prompt.max_tokens + self.thinking_tokens}
        if self.temperature:
            options["temperature"] = 0
        if self.format == "json_schema":
            schema = {"name": "reply", "strict": True, "schema": prompt.json_schema()}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif self.format == "json_object":
            options["response_format"] = {"type": "json_object"}
        return options


class HostedChat:
    def __init__(self, endpoint: Endpoint, extra_body: dict[str, Any] | None = None) -> None:
        self._extra_body = extra_body
        self.model = endpoint.model
        self._endpoint = endpoint
        self._client = endpoint.client("/chat/completions")
        self._dialect = _Dialect()

    async def ask(self, prompt: Prompt[Form], usage: Usage) -> Form | None:
        messages = [
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.material_text()},
        ]
        for _ in ("first try", "repair"):
            text = await self._complete(messages, prompt, usage)
            outcome = read_reply(text, prompt.form)
            if not isinstance(outcome, str):
                return outcome
            messages += [
                {"role": "assistant", "content": text[:500] or "(nothing)"},
                {
                    "role": "user",
                    "content": f"That reply cannot be used: {outcome}. Send only the JSON object.",
                },
            ]
        return None

    async def _complete(self, messages: list[Any], prompt: Prompt[Any], usage: Usage) -> str:
        """A reply that ran out of tokens is asked for again with more room, as thinking counts against the limit."""
        dialect, reply = await self._negotiate(messages, prompt)
        text, cut_off = self._read(reply, messages, usage)
        if cut_off:
            roomier = replace(dialect, thinking_tokens=4 * dialect.thinking_tokens or REASONING_TOKENS)
            with suppress(ModelRefused):
                text, cut_off = self._read(
                    await self._send(messages, roomier.options(prompt)), messages, usage
                )
            # A model that never ends must not get ever more.
            if not cut_off:
                self._dialect = replace(
                    self._dialect, thinking_tokens=min(roomier.thinking_tokens, 4 * REASONING_TOKENS)
                )
        return text

    async def _negotiate(self, messages: list[Any], prompt: Prompt[Any]) -> tuple[_Dialect, Any]:
        dialect, blames_format = self._dialect, False
        while True:
            try:
                reply = await self._send(messages, dialect.options(prompt))
            except ModelRefused as refusal:
                complaint = str(refusal).partition(": ")[2]
                blames_format |= bool(_ABOUT_FORMAT.search(complaint))
                if plainer := dialect.after(complaint):
                    dialect = plainer
                    continue
                await self._check_that_it_works(dialect, prompt)
                raise
            # A refusal that names no format may have been a passing one.
            self._dialect = dialect if blames_format else replace(dialect, format=self._dialect.format)
            return dialect, reply

    async def _check_that_it_works(self, dialect: _Dialect, prompt: Prompt[Any]) -> None:
        try:
            await self._send([{"role": "user", "content": PROBE}], dialect.options(prompt))
        except ModelRefused as refusal:
            raise self._endpoint.outage("refuses every request", str(refusal)) from refusal

    def _read(self, reply: Any, messages: list[Any], usage: Usage) -> tuple[str, bool]:
        text, finish_reason = _spoken(reply)
        if finish_reason == "error":
            raise self._endpoint.outage("failed after it had begun", "")
        counted = getattr(reply, "usage", None)
        usage.calls += 1
        usage.prompt_tokens += _count(
            counted, "prompt_tokens", "".join(message["content"] for message in messages)
        )
        usage.completion_tokens += _count(counted, "completion_tokens", text)
        return text, finish_reason == "length"

    async def _send(self, messages: list[Any], options: dict[str, Any]) -> Any:
        create = self._client.chat.completions.create
        return await self._endpoint.call(
            lambda: create(model=self.model, messages=messages, extra_body=self._extra_body, **options),
            PATIENCE_SECONDS,
        )

    async def close(self) -> None:
        await self._client.close()


def _spoken(reply: Any) -> tuple[str, str | None]:
    """The reply's text, and why it ended."""
    try:
        choice = reply.choices[0]
        text = (choice.message.content or "").encode(errors="replace").decode()
    except (AttributeError, IndexError, KeyError, TypeError):
        return "", None
    return text, choice.finish_reason


def _count(usage: object, field: str, text: str) -> int:
    reported = getattr(usage, field, None)
    return reported if isinstance(reported, int) and 0 < reported < 2**31 else count_tokens(text)
