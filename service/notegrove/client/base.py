"""What the two clients share. Imports wait until a client is made, so that importing one is instant."""

from copy import copy
from typing import Any, Self

# A full batch of long notes takes minutes to embed on a small machine.
DEFAULT_TIMEOUT_SECONDS = 600.0
DEFAULT_RETRIES = 3


class BaseClient:
    def __init__(self, url: str | None, namespace: str | None, retries: int) -> None:
        from notegrove.client import calls, wire

        self._calls = calls.Calls(wire.service_url(url), wire.chosen_namespace(namespace), retries)
        self._overrides: dict[str, Any] = {}

    @property
    def url(self) -> str:
        return self._calls.url

    @property
    def namespace(self) -> str:
        return self._calls.namespace

    def in_namespace(self, namespace: str) -> Self:
        """A client for another namespace, which shares this one's connections."""
        other = copy(self)
        other._calls = copy(self._calls)
        other._calls.namespace = namespace
        return other

    def with_limits(self, *, timeout: float, retries: int) -> Self:
        """A client with its own patience, which shares this one's connections."""
        other = self.in_namespace(self.namespace)
        other._calls.retries, other._overrides = retries, {"timeout": timeout}
        return other

    def _http_options(self, api_key: str | None, timeout: float) -> dict[str, Any]:
        from notegrove.client import wire

        return wire.http_options(self.url, api_key, timeout)
