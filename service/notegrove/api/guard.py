"""Who may come in: the checks of Host, Origin and the key."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from notegrove.api.failures import failure_of
from notegrove.contract.addresses import is_loopback
from notegrove.contract.errors import Forbidden, NotegroveError
from notegrove.memory.keyring import Keyring

# These hold no data. All else needs a key, if the service has any.
_OPEN_PATHS = ("/", "/explorer", "/docs", "/healthz", "/readyz", "/openapi.json")


class Guard:
    def __init__(
        self, app: ASGIApp, keyring: Keyring, on_loopback: bool, allowed_hosts: Collection[str]
    ) -> None:
        self._app = app
        self._keyring = keyring
        self._on_loopback = on_loopback
        self._allowed_hosts = {host.lower() for host in allowed_hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, path = Headers(scope=scope), scope["path"]
        try:
            self._refuse_other_sites(headers)
            if path not in _OPEN_PATHS and not path.startswith(("/explorer/", "/docs/")):
                grant = await self._keyring.grant_of(headers.get("authorization", ""))
                scope.setdefault("state", {})["grant"] = grant
        except NotegroveError as refusal:
            await failure_of(refusal)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _refuse_other_sites(self, headers: Headers) -> None:
        """A web page can aim a browser at loopback, under our address or under a name of its own."""
        host = headers.get("host", "localhost")
        name = _host_name(host)
        if self._on_loopback and not (is_loopback(name) or name in self._allowed_hosts):
            raise Forbidden("this service answers to localhost, and to the names in NOTEGROVE_ALLOWED_HOSTS")
        origin = headers.get("origin", f"//{host}").partition("//")[2]
        if origin != host and _host_name(origin) not in self._allowed_hosts:
            raise Forbidden("a page of another site may not call this service")


def _host_name(address: str) -> str | None:
    try:
        return urlsplit(f"//{address}").hostname
    except ValueError:
        return None
