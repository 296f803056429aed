"""The service's port."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from notegrove.config.settings import Settings
from notegrove.contract.errors import StartupError


def bind(settings: Settings) -> socket.socket:
    """Takes the port before the slow part of the start, and does not listen on it yet."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    # Naming the protocol is what makes asyncio switch Nagle's delay off for the connections.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if sys.platform != "win32":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    with explaining_port_failures(settings):
        listener.bind((settings.host, settings.port))
    return listener


@contextmanager
def explaining_port_failures(settings: Settings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StartupError(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. Choose another --port or --host."
        ) from error
