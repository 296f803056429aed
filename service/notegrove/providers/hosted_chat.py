"""An LLM behind an OpenAI-compatible endpoint."""

from dataclasses import dataclass, replace
from typing import Any

from notegrove.contract.errors import ModelRefused
from notegrove.contract.notes import Usage
from notegrove.language.text import count_tokens
from notegrove.providers.chat import Form, Prompt, read_reply
from notegrove.providers.endpoint import Endpoint

PATIENCE_SECONDS = 10
# A reasoning model spends tokens before it answers.
REASONING_TOKENS = 4_000
_FORMATS = ("json_schema", "json_object", "text")


@dataclass(frozen=True)
class _Dialect:
    """What this endpoint accepts. It is learnt from its errors, never from the model's name."""

    temperature: bool = True
    limit_field: str = "max_tokens"
    reasons: bool = False
    format: str = _FORMATS[0]

    def after(self, complaint: str) -> "_Dialect | None":
        if "temperature" in complaint and self.temperature:
            return replace(self, temperature=False)
        if "max_tokens" in complaint and self.limit_field == "max_tokens":
            return replace(self, limit_field="max_completion_tokens", reasons=True)
        if self.format != _FORMATS[-1]:
            return replace(self, format=_FORMATS[_FORMATS.index(self.format) + 1])
        return None

    def options(self, prompt: Prompt[Any]) -> dict[str, Any]:
        options: dict[str, Any] = {self.limit_field: prompt.max_tokens + self.reasons * REASONING_TOKENS}
        if self.temperature:
            options["temperature"] = 0
        if self.format == "json_schema":
            schema = {"name": "reply", "strict": True, "schema": prompt.json_schema()}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif self.format == "json_object":
            options["response_format"] = {"type": "json_object"}
        return options


class HostedChat:
    def __init__(self, endpoint: Endpoint) -> None:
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
            if text is None:
                return None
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

    async def _complete(self, messages: list[Any], prompt: Prompt[Any], usage: Usage) -> str | None:
        """None if the endpoint refuses the request in every dialect."""
        dialect: _Dialect | None = self._dialect
        while dialect:
            try:
                reply = await self._send(messages, dialect.options(prompt))
            except ModelRefused as refusal:
                dialect = dialect.after(str(refusal))
                continue
            text, thought = _spoken(reply)
            self._dialect = replace(dialect, reasons=dialect.reasons or thought)
            counted = getattr(reply, "usage", None)
            usage.calls += 1
            usage.prompt_tokens += _count(
                counted, "prompt_tokens", "".join(message["content"] for message in messages)
            )
            usage.completion_tokens += _count(counted, "completion_tokens", text)
            return text
        return None

    async def _send(self, messages: list[Any], options: dict[str, Any]) -> Any:
        create = self._client.chat.completions.create
        return await self._endpoint.call(
            lambda: create(model=self.model, messages=messages, **options), PATIENCE_SECONDS
        )

    async def close(self) -> None:
        await self._client.close()


def _spoken(reply: Any) -> tuple[str, bool]:
    """The reply's text, and whether its tokens ran out while the model was still thinking."""
    try:
        choice = reply.choices[0]
        text = (choice.message.content or "").encode(errors="replace").decode()
    except (AttributeError, IndexError, KeyError, TypeError):
        return "", False
    return text, choice.finish_reason == "length" and (not text or "<think" in text)


def _count(usage: object, field: str, text: str) -> int:
    reported = getattr(usage, field, None)
    return reported if isinstance(reported, int) and 0 < reported < 2**31 else count_tokens(text)
