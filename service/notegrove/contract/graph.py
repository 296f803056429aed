"""Queries on the entity graph."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from notegrove.contract import limits
from notegrove.contract.base import LastMoment, Name, NullIsEmpty, OneOrMany, Reply, Scoped
from notegrove.contract.notes import Mention

CO_OCCURRENCE = "co_occurrence"


def _spelt_out(direction: object) -> object:
    if not isinstance(direction, str):
        return direction
    return {"in": "incoming", "out": "outgoing"}.get(direction.lower(), direction.lower())


Direction = Annotated[Literal["outgoing", "incoming", "both"], BeforeValidator(_spelt_out)]


class GraphQuery(Scoped):
    entity: Name
    """A name, in any letter case."""
    rel: Annotated[list[Name], Field(max_length=limits.FILTER_VALUES), OneOrMany, NullIsEmpty] = Field(
        default_factory=list
    )
    """One relation type or several. The default is all."""
    dir: Direction = "both"
    depth: int = Field(1, ge=1, le=limits.DEPTH)
    """How many hops of neighbours to return."""
    path_to: Name | None = None
    """Also find a shortest path to this entity."""
    max_depth: int = Field(3, ge=1, le=limits.DEPTH)
    """The most hops that the path may have."""
    as_of: LastMoment | None = None
    """Gives the facts that held at this moment."""
    limit: int = Field(200, ge=1, le=limits.EDGES)
    """The most edges to return."""


class Edge(Reply):
    source: str
    type: str
    target: str
    valid_from: datetime
    valid_to: datetime | None
    note_ids: list[str]
    quote: str | None = None
    """For a fact that was read from text: the words of the first note that state it."""
    reader: str | None = None
    confidence: float | None = None


class GraphReply(Reply):
    nodes: list[Mention] = Field(default_factory=list)
    edges: list[Edge] = Field(default_factory=list)
    path: list[Edge] = Field(default_factory=list)
    truncated: bool = False
    """True when a cap cut the neighbours or the search for a path short."""
    suggestions: list[str] = Field(default_factory=list)
    """The nearest known names, when a name is unknown."""
