"""When to send a request again. No I/O happens here.

A plan is a generator that yields each request to send and is given its outcome, so that one piece of
logic serves both clients.
"""

import random
from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from notegrove.client import wire
from notegrove.contract.errors import NotegroveError, Unavailable

# With three retries, a refused connection is reported within a second and a half.
FIRST_WAIT_SECONDS = 0.2
# The caller had better hear of a longer Retry-After than sit through it.
LONGEST_WAIT_SECONDS = 30.0


@dataclass(frozen=True)
class Step:
    method: str
    path: str
    params: Mapping[str, Any] | None = None
    body: str | bytes | None = None
    headers: Mapping[str, str] | None = None
    wait_seconds: float = 0


R = TypeVar("R")
M = TypeVar("M", bound=BaseModel)
Outcome = httpx.Response | httpx.RequestError | None
Plan = Generator[Step, Outcome, R]


class Exchange:
    """The attempts that one call of a client may make."""

    def __init__(self, url: str, retries: int, repeatable: bool) -> None:
        self._url = url
        self._retries_left = retries
        self._repeatable = repeatable
        self._backoff_seconds = FIRST_WAIT_SECONDS
        self._wait_seconds = 0.0
        self.in_doubt = False
        """Whether an attempt that failed may have been carried out all the same."""

    def send(self, step: Step, reply: type[M]) -> Plan[M]:
        while True:
            outcome = yield replace(step, wait_seconds=self._wait_seconds)
            self._wait_seconds = 0
            if isinstance(outcome, httpx.Response) and outcome.is_success:
                try:
                    return reply.model_validate_json(outcome.content)
                except ValidationError:
                    raise wire.foreign(outcome, self._url) from None
            self._prepare_retry_or_raise(outcome)

    def may_retry(self, asked_seconds: float | None = None) -> bool:
        """If so, this spends a retry and delays the next request."""
        if self._retries_left <= 0 or (asked_seconds or 0) > LONGEST_WAIT_SECONDS:
            return False
        self._retries_left -= 1
        self._wait_seconds = max(asked_seconds or 0, self._backoff_seconds * random.uniform(0.5, 1))
        self._backoff_seconds = min(2 * self._backoff_seconds, LONGEST_WAIT_SECONDS)
        return True

    def _prepare_retry_or_raise(self, outcome: Outcome) -> None:
        error: NotegroveError
        if isinstance(outcome, httpx.Response):
            error, asked = wire.failure_of(outcome, self._url), wire.retry_after(outcome)
            turned_away = outcome.status_code == 429
            # The service's own 502 is a model's refusal, which would only come again.
            from_gateway = outcome.status_code in (502, 504) and isinstance(error, Unavailable)
            passing = turned_away or from_gateway or outcome.status_code == 503
        else:
            assert outcome is not None
            error, asked = wire.unreachable(outcome, self._url), None
            error.__cause__ = outcome
            turned_away = isinstance(outcome, httpx.ConnectError | httpx.PoolTimeout)
            passing = not isinstance(outcome, httpx.ConnectTimeout)
        self.in_doubt |= not turned_away
        if not (passing and (turned_away or self._repeatable) and self.may_retry(asked)):
            raise error
