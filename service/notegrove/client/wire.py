"""Where the service is, and what its answers and silences mean. No I/O happens here."""

import os
from typing import Any

import httpx
from pydantic import ValidationError

from notegrove.client.calls import Call, R
from notegrove.core import errors
from notegrove.core.addresses import may_use_proxy
from notegrove.core.errors import InvalidRequest, ModelUnavailable, NotegroveError, Unavailable
from notegrove.core.models.base import Reply
from notegrove.core.models.notes import Problem

DEFAULT_URL = "http://127.0.0.1:8765"
# A full batch of long notes takes minutes to embed on a small machine.
DEFAULT_TIMEOUT_SECONDS = 600.0
CONNECT_SECONDS = 10.0

_ERRORS = {
    kind.code: kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, NotegroveError)
}


class _Failure(Reply):
    error: Problem


def service_url(url: str | None) -> str:
    chosen = (url or os.environ.get("NOTEGROVE_URL") or DEFAULT_URL).strip().rstrip("/")
    try:
        parsed = httpx.URL(chosen)
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 2**16:
            return chosen
    except httpx.InvalidURL:
        pass
    raise InvalidRequest(f"{chosen!r} is not an address such as {DEFAULT_URL}. Check NOTEGROVE_URL.")


def http_options(url: str, api_key: str | None, timeout: float) -> dict[str, Any]:
    key = (api_key or os.environ.get("NOTEGROVE_API_KEY", "")).strip()
    if not (key.isascii() and key.isprintable()):
        raise InvalidRequest("The API key must be printable ASCII. Check NOTEGROVE_API_KEY.")
    return {
        "base_url": url,
        "headers": {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {}),
        "timeout": httpx.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
        "trust_env": may_use_proxy(url),
    }


def read_reply(call: Call[R], response: httpx.Response, url: str) -> R:
    try:
        if response.is_success:
            return call.reply.model_validate_json(response.content)
        problem = _Failure.model_validate_json(response.content).error
    except ValidationError:
        raise Unavailable(
            f"{url} answered {response.status_code} {response.reason_phrase}, but not as notegrove does. "
            "Check NOTEGROVE_URL."
        ) from None
    error = _ERRORS.get(problem.code, NotegroveError)(problem.message)
    error.code, error.status = problem.code, response.status_code
    if isinstance(error, ModelUnavailable) and (wait := response.headers.get("Retry-After", "")).isdecimal():
        error.retry_after_seconds = float(wait)
    raise error


def unreachable(error: httpx.RequestError, url: str) -> Unavailable:
    cause = str(error) or type(error).__name__
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return Unavailable(
            f"No service answers at {url} ({cause}). Start one with `notegrove serve`, or set NOTEGROVE_URL."
        )
    return Unavailable(f"The service at {url} did not finish its answer ({cause}).")
