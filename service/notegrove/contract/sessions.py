"""The end of a session, and reflection."""

from notegrove.contract.base import Key, Reply, Scoped


class SessionEnd(Scoped):
    session: Key


class SessionEnded(Reply):
    queued: bool
    """False if the session has no turns that are new."""


class Reflected(Reply):
    rules: int
    """How many are new."""
    finished: bool
    """False if jobs are doing the rest."""
