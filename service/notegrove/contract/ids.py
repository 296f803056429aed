"""Opaque identifiers and index tokens."""

import hashlib
import secrets
import time


def new_id() -> str:
    """Starts with the time, so that new entries of an index lie together."""
    return f"{time.time_ns() // 1_000_000:011x}{secrets.token_hex(6)}"


def digest(*parts: object) -> str:
    """A short stand-in for the parts that is safe as a Lucene term and as an id."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=10).hexdigest()
