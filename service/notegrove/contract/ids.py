"""Opaque identifiers and index tokens."""

import hashlib
import re
import secrets
import time

_OPAQUE = re.compile(
    r"[0-9a-f]{23}|(?:md|cortex|cortex-rule|openclaw|import|erased)[:-][0-9a-f]{20}(?::\d+)?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
)


def new_id() -> str:
    """Starts with the time, so that new entries of an index lie together."""
    return f"{time.time_ns() // 1_000_000:011x}{secrets.token_hex(6)}"


def digest(*parts: object) -> str:
    """A short stand-in for the parts that is safe as a Lucene term and as an id."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=10).hexdigest()


def is_opaque(text: str) -> bool:
    """An id, key or session name that a program made up, so that it tells nothing about anyone."""
    return _OPAQUE.fullmatch(text) is not None


def erased_id(note_id: str) -> str:
    """What the audit log keeps of an erased note's id. One that a user chose may hold a name."""
    return note_id if is_opaque(note_id) else f"erased-{digest(note_id)}"
