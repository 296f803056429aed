"""Long-term memory for LLM agents, on Neo4j."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from notegrove.client import Client

__all__ = ["Client"]


def __getattr__(name: str) -> object:
    """Imports the client on first use, so that the command line starts at once."""
    if name in __all__:
        return getattr(import_module("notegrove.client"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
