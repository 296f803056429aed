"""How the facts about a person or project changed."""

from pydantic import Field

from notegrove.contract import limits
from notegrove.contract.base import Name, Reply, Scoped
from notegrove.contract.curation import ClaimedFact
from notegrove.contract.graph import Edge
from notegrove.contract.notes import Mention


class TimelineQuery(Scoped):
    entity: Name
    limit: int = Field(500, ge=1, le=limits.EDGES)


class Period(Edge):
    """One stretch of time in which a fact held."""

    ended_by: ClaimedFact | None = None
    """The words that say it has ended. A fact that the next one replaced has none."""


class RejectedFact(ClaimedFact):
    id: str
    """Accepting this in the conflict queue brings it back."""


class Timeline(Reply):
    entity: Mention | None = None
    """Null if the name is unknown."""
    periods: list[Period] = Field(default_factory=list)
    """The one that began last comes first."""
    rejected: list[RejectedFact] = Field(default_factory=list)
    truncated: bool = False
    suggestions: list[str] = Field(default_factory=list)
    """The nearest known names, when the name is unknown."""
