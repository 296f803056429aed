"""What bears on a query, for surfaces that shape their own replies."""

from dataclasses import dataclass
from datetime import datetime

from notegrove.domain.candidates import Scored
from notegrove.domain.records import StoredNote


@dataclass(frozen=True)
class Finding:
    note: StoredNote
    scored: Scored
    by_meaning: bool


@dataclass(frozen=True)
class Fused:
    """An LLM's summary of several notes."""

    answer: str
    evidence: list[StoredNote]
    confidence: float
    score: float
    """Above that of every note."""
    authoritative: bool
    """It stands in place of the notes."""


@dataclass(frozen=True)
class Findings:
    hits: list[Finding]
    fused: Fused | None
    degraded: list[str]
    now: datetime
