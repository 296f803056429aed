"""Chooses ports that stay ours during the seconds before Java listens on them."""

import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from notegrove.contract.errors import StartupError

LOOPBACK = "127.0.0.1"
CANDIDATES = 200


@contextmanager
def reserve_port(preferred: int) -> Iterator[int]:
    """The first free port from `preferred` up, kept from other notegrove servers by a lock file.

    A port picked by the system would not do: it could go to any outgoing connection meanwhile.
    """
    for port in range(preferred, preferred + CANDIDATES):
        path = Path(tempfile.gettempdir()) / f"notegrove-port-{port}.lock"
        lock = FileLock(path, blocking=False, thread_local=False)
        try:
            lock.acquire()
        except OSError:  # Held, or another user's file.
            continue
        try:
            if _is_free(port):
                yield port
                return
        finally:
            lock.release()
    raise StartupError(f"Neo4j needs a free port from {preferred} to {preferred + CANDIDATES - 1}. Free one.")


def _is_free(port: int) -> bool:
    # macOS and Windows let a loopback socket share its port with one on all addresses, so try both.
    for address in (LOOPBACK, ""):
        with socket.socket() as probe:
            if os.name == "posix":
                # As Java does: connections that linger from the last run are no obstacle.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((address, port))
            except OSError:
                return False
    return True
