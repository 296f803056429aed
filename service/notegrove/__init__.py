"""Long-term memory for LLM agents, on Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING

from notegrove.contract.errors import (
    Conflict,
    Forbidden,
    InvalidRequest,
    ModelRefused,
    ModelUnavailable,
    NotConfigured,
    NotegroveError,
    NotFound,
    StorageFull,
    TooLarge,
    TooManyRequests,
    TooSlow,
    Unauthorized,
    Unavailable,
)

__all__ = [
    "AsyncClient",
    "Client",
    "Conflict",
    "Forbidden",
    "InvalidRequest",
    "ModelRefused",
    "ModelUnavailable",
    "NotConfigured",
    "NotFound",
    "NotegroveError",
    "StorageFull",
    "TooLarge",
    "TooManyRequests",
    "TooSlow",
    "Unauthorized",
    "Unavailable",
]

if TYPE_CHECKING:
    from notegrove.client import AsyncClient, Client
else:
    # Hidden from type checkers, which would otherwise accept any name.
    def __getattr__(name: str) -> object:
        """Imports the clients on first use, since the service and `--help` need neither."""
        if name in __all__:
            return getattr(import_module("notegrove.client"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
