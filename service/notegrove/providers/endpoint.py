"""What all calls to OpenAI-compatible endpoints share: the client, retries, and the meaning of errors."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import openai
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt, stop_before_delay

from notegrove.contract.addresses import may_use_proxy
from notegrove.contract.errors import ModelRefused, ModelUnavailable

Result = TypeVar("Result")

# A wrong key or address, or an empty account, is no fault of the input.
_NOT_THE_INPUT = (401, 402, 403, 404)
PROBE = "Good morning"
"""Some answer 400 to a dead key or an empty account. If this is refused too, the input was not at fault."""


@dataclass(frozen=True)
class Endpoint:
    setting: str
    """The start of its settings' names, for messages."""
    base_url: str
    model: str
    api_key: str | None = field(default=None, repr=False)
    timeout_seconds: float = 20
    attempts: int = 4

    def client(self, path: str) -> openai.AsyncOpenAI:
        """`path` is the call's own, which people often leave on the base URL."""
        return openai.AsyncOpenAI(
            base_url=self.base_url.rstrip("/").removesuffix(path),
            # With no key the library would send OPENAI_API_KEY, to whichever server this is.
            api_key=self.api_key or "none",
            timeout=self.timeout_seconds,
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(trust_env=may_use_proxy(self.base_url)),
        )

    async def call(self, request: Callable[[], Awaitable[Result]], patience_seconds: float) -> Result:
        """Tries again while the failure is passing and the wait fits into `patience_seconds`."""
        retrying = AsyncRetrying(
            retry=retry_if_exception(_is_passing),
            wait=_wait,
            stop=stop_after_attempt(self.attempts) | stop_before_delay(patience_seconds),
            reraise=True,
        )

        async def attempt() -> Result:
            return await request()

        try:
            reply: Result = await retrying(attempt)
        except openai.APIStatusError as error:
            body = _error_in(error.body)
            flagged = (
                error.status_code == 403
                and isinstance(body.get("metadata"), dict)
                and "reasons" in body["metadata"]
            )
            if flagged or not (_is_passing(error) or error.status_code in _NOT_THE_INPUT):
                raise ModelRefused(f"{self.model} refused the request: {self._reason(body)}") from error
            raise self.outage(
                f"answered HTTP {error.status_code}{_code(body)}", self._reason(body), _retry_after(error)
            ) from error
        except (openai.APIError, ValueError) as error:
            raise ModelUnavailable(
                f"{self.model} gave no usable answer in time; check {self._settings}"
            ) from error
        # A gateway that has sent its status before the model failed reports that in the body.
        if late := reply.get("error") if isinstance(reply, dict) else getattr(reply, "error", None):
            if _error_in(late).get("code") in (400, 403, 413, 422):
                raise ModelRefused(f"{self.model} refused the request: {self._reason(_error_in(late))}")
            raise self.outage(
                f"failed after it had begun{_code(_error_in(late))}", self._reason(_error_in(late))
            )
        return reply

    def outage(self, what: str, reason: str, retry_after_seconds: float | None = None) -> ModelUnavailable:
        return ModelUnavailable(
            f"{self.model} {what}; if this lasts, check the account and {self._settings}",
            retry_after_seconds,
            reason,
        )

    def _reason(self, error: dict[str, Any]) -> str:
        said = str(error.get("message") or error.get("detail") or error or "")
        return (said.replace(self.api_key, "[key]") if self.api_key else said)[:400]

    @property
    def _settings(self) -> str:
        return f"NOTEGROVE_{self.setting}_BASE_URL, _MODEL and _API_KEY"


def _error_in(body: object) -> dict[str, Any]:
    """Providers send an object, a list of them, or plain text, with or without `error` around it."""
    if isinstance(body, list) and body:
        return _error_in(body[0])
    if isinstance(body, dict):
        return _error_in(body["error"]) if body.get("error") else body
    return {"message": body} if body else {}


def _code(error: dict[str, Any]) -> str:
    """Such as insufficient_quota. A single word quotes no note."""
    code = str(error.get("code") or "")
    return f" ({code})" if code.isidentifier() and len(code) <= 40 else ""


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, openai.APIStatusError):
        return error.status_code in (408, 409, 429) or error.status_code >= 500
    return isinstance(error, openai.APIConnectionError)


def _wait(state: RetryCallState) -> float:
    asked = _retry_after(state.outcome.exception() if state.outcome else None)
    return asked if asked is not None else 0.3 * 2.0 ** (state.attempt_number - 1)


def _retry_after(error: BaseException | None) -> float | None:
    """Seconds, from a header that holds either seconds or a date."""
    header = error.response.headers.get("retry-after", "") if isinstance(error, openai.APIStatusError) else ""
    with suppress(ValueError):
        return min(max(0.0, float(header)), 86_400)
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    return None
