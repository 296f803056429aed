"""The health of the service."""

from notegrove.contract.base import Reply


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
