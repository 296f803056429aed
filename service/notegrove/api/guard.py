"""What every request must pass before a route sees it."""

import hmac
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from notegrove.api.failures import failure_of
from notegrove.core import limits
from notegrove.core.addresses import is_loopback
from notegrove.core.errors import Forbidden, NotegroveError, TooLarge, Unauthorized

_TOO_LARGE = f"the body is over {limits.BODY_BYTES // 2**20} MB; send fewer notes at a time"


class Guard:
    def __init__(self, app: ASGIApp, api_key: str | None) -> None:
        self._app = app
        self._api_key = api_key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            try:
                self._check(scope["path"], Headers(scope=scope))
            except NotegroveError as refusal:
                await failure_of(refusal)(scope, receive, send)
                return
        await self._app(scope, _bounded(receive), send)

    def _check(self, path: str, headers: Headers) -> None:
        if not self._api_key:
            # With no key, being on this machine is the only proof. A web page must not borrow it.
            host = f"//{headers.get('host', 'localhost')}"
            if not _is_local(host) or urlsplit(host).netloc != headers.get("origin", host).partition("//")[2]:
                raise Forbidden(
                    "without NOTEGROVE_API_KEY, only programs on this machine may call, and no other site"
                )
        elif path.startswith(("/v1", "/mcp")):
            scheme, _, key = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(
                key.strip().encode("latin-1"), self._api_key.encode()
            ):
                raise Unauthorized("send the service's key as `Authorization: Bearer KEY`")
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > limits.BODY_BYTES:
            raise TooLarge(_TOO_LARGE)


def _is_local(address: str) -> bool:
    try:
        return is_loopback(urlsplit(address).hostname)
    except ValueError:
        return False


def _bounded(receive: Receive) -> Receive:
    """For a body that comes in chunks, with no stated length."""
    received = 0

    async def bounded() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limits.BODY_BYTES:
            raise TooLarge(_TOO_LARGE)
        return message

    return bounded
