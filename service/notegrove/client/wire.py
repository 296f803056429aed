"""Where the service is, and what its answers and silences mean. No I/O happens here."""

import os
import ssl
from typing import Any

import httpx
from pydantic import ValidationError

from notegrove.contract import errors
from notegrove.contract.addresses import may_use_proxy
from notegrove.contract.base import DEFAULT_NAMESPACE, Reply
from notegrove.contract.errors import InvalidRequest, ModelUnavailable, NotegroveError, Unavailable
from notegrove.contract.notes import Problem

DEFAULT_URL = "http://127.0.0.1:8765"
CONNECT_SECONDS = 10.0

_ERRORS = {
    kind.code: kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, NotegroveError)
} | {"recalled_context": InvalidRequest, "invalid_json": InvalidRequest}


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


def chosen_namespace(namespace: str | None) -> str:
    """An empty name is kept, to be refused: it must not lead into someone else's memory."""
    return (os.environ.get("NOTEGROVE_NAMESPACE") or DEFAULT_NAMESPACE) if namespace is None else namespace


def http_options(url: str, api_key: str | None, timeout: float) -> dict[str, Any]:
    key = (os.environ.get("NOTEGROVE_API_KEY", "") if api_key is None else api_key).strip()
    if not (key.isascii() and key.isprintable()):
        raise InvalidRequest("The API key must be printable ASCII. Check NOTEGROVE_API_KEY.")
    return {
        "base_url": url,
        "headers": {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {}),
        "timeout": httpx.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
        "trust_env": may_use_proxy(url),
        # Loading the certificates is slow, so plain HTTP gets a context that trusts none.
        "verify": url.lower().startswith("https") or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    }


def failure_of(response: httpx.Response, url: str) -> NotegroveError:
    try:
        error = error_of(_Failure.model_validate_json(response.content).error)
    except ValidationError:
        return foreign(response, url)
    error.status = response.status_code
    if isinstance(error, ModelUnavailable):
        error.retry_after_seconds = retry_after(response)
    return error


def error_of(problem: Problem) -> NotegroveError:
    error = _ERRORS.get(problem.code, NotegroveError)(problem.message)
    error.code = problem.code
    return error


def retry_after(response: httpx.Response) -> float | None:
    seconds = response.headers.get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else None


def foreign(response: httpx.Response, url: str) -> Unavailable:
    return Unavailable(
        f"{url} answered {response.status_code} {response.reason_phrase}, but not as notegrove does. "
        "Check NOTEGROVE_URL."
    )


def unreachable(error: httpx.RequestError, url: str) -> Unavailable:
    cause = str(error) or type(error).__name__
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return Unavailable(
            f"No service answers at {url} ({cause}). Start one with `notegrove serve`, or set NOTEGROVE_URL."
        )
    return Unavailable(f"The service at {url} did not finish its answer ({cause}).")
