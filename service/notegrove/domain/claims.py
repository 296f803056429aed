"""What one note says of one fact."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from notegrove.contract.times import FOREVER

Stance = Literal["holds", "also", "ended", "ended_unnamed"]
"""`also` holds beside others of its kind. `ended_unnamed` is "I quit", whose claim has its subject at both ends."""


@dataclass(frozen=True)
class Claim:
    id: str
    note_id: str
    type: str
    target: str
    time: datetime
    valid_to: datetime | None = None
    note_until: datetime = FOREVER
    """When its note was superseded."""
    sequence: int = 0
    """Order of arrival. It only decides which side of a clash waits."""
    accepted: int = 0
    """Above 0 once a person chose this side of a clash. The latest choice is the highest."""
    generated: bool = False
    """A reader drew it from the note's text. The fields below are for such claims."""
    stance: Stance = "holds"
    since: datetime | None = None
    """When the text says that it began or ended."""
    rejected: bool = False

    @property
    def is_ending(self) -> bool:
        return self.stance in ("ended", "ended_unnamed")


@dataclass(frozen=True)
class Evidence:
    """What a claim that was read from text keeps besides the fact."""

    quote: str
    reader: str
    confidence: float
    stance: Stance = "holds"
    since: datetime | None = None
    sources: tuple[str, ...] = ()
    """The other notes that told who or what is meant."""
