"""What Neo4j's failures mean to a caller."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

import neo4j.exceptions as failures

from notegrove.contract.errors import NotegroveError, StorageFull, TooLarge, Unavailable

log = logging.getLogger(__name__)

_AWAY = "Neo4j is not available just now. Try again shortly."
# Faults of the server's state and not of the query, such as a full disk, a shutdown, or an index that reembed dropped.
_PASSING = re.compile(
    r"^Neo\.\w+\.(?:Transaction|Security|Cluster|Database|General)\.|no such vector|critical error|No space left"
)
_ERASED = re.compile(r"EntityNotFound|not in use|has been deleted|Unable to load (?:NODE|RELATIONSHIP)")


def read_erased(error: failures.Neo4jError) -> bool:
    """Reads take no locks, so a node can be deleted under one."""
    return _ERASED.search(f"{error.code} {error.message}") is not None


@contextmanager
def translated_failures() -> Iterator[None]:
    try:
        yield
    except (failures.IncompleteCommit, TimeoutError) as error:
        raise Unavailable(
            "Neo4j stopped answering, so a write may or may not be stored. "
            "Notes that have a `key` are safe to send again."
        ) from error
    except (failures.ServiceUnavailable, failures.SessionExpired, OSError) as error:
        raise Unavailable(_AWAY) from error
    except failures.Neo4jError as error:
        meaning = _meaning(error)
        if meaning is None:
            raise
        log.warning("Neo4j answered %s", error.code)
        raise meaning from error


def _meaning(error: failures.Neo4jError) -> NotegroveError | None:
    code, message = error.code or "", error.message or ""
    if code.endswith("TransactionHookFailed"):
        # Its other messages can quote a note.
        said = f": {message:.300}" if "limit" in message else "."
        return StorageFull(
            f"Neo4j refuses the write, as a hosted plan does at its cap on nodes or relationships{said} "
            "Erase something, or move to a larger plan."
        )
    if ".Security." in code and not code.endswith("AuthorizationExpired"):
        return Unavailable(
            f"Neo4j refuses the service's login ({code}). Check NOTEGROVE_NEO4J_USER and "
            "NOTEGROVE_NEO4J_PASSWORD, and that this user may write."
        )
    if "db.memory.transaction.max" in message:
        return TooLarge(
            "This needs more than db.memory.transaction.max of Neo4j's memory. Send less, or raise neo4j_heap."
        )
    if isinstance(error, failures.TransientError) or _PASSING.search(f"{code} {message}"):
        return Unavailable(_AWAY)
    return None
