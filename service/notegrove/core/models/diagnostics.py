"""The health of the service, and the end of a session."""

from notegrove.core.models.base import Key, Reply, Scoped


class Check(Reply):
    name: str
    passed: bool
    message: str


class Diagnostics(Reply):
    status: str
    """`ok`, or `failing` if any check is."""
    checks: list[Check]
    recommendations: list[str]
    """What to do about each failure."""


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
