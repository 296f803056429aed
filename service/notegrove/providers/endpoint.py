"""What all calls to OpenAI-compatible endpoints share: the client, retries, and the meaning of errors."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

import openai
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt, stop_before_delay

from notegrove.contract.addresses import may_use_proxy
from notegrove.contract.errors import ModelRefused, ModelUnavailable

Result = TypeVar("Result")

# A wrong key or address is no fault of the input, and is mended by a setting.
_MISCONFIGURED = (401, 403, 404)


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
            return await retrying(attempt)
        except openai.APIStatusError as error:
            # The reply can quote the input, so it goes to the caller and never into a log.
            if not _is_passing(error) and error.status_code not in _MISCONFIGURED:
                raise ModelRefused(f"{self.model} refused the request: {error.message:.400}") from error
            raise ModelUnavailable(
                f"{self.model} answered HTTP {error.status_code}; if this lasts, check {self._settings}",
                _retry_after(error),
            ) from error
        except (openai.APIError, ValueError) as error:
            raise ModelUnavailable(
                f"{self.model} gave no usable answer in time; check {self._settings}"
            ) from error

    @property
    def _settings(self) -> str:
        return f"NOTEGROVE_{self.setting}_BASE_URL, _MODEL and _API_KEY"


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
