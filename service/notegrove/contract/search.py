"""Search and context."""

from math import prod
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from notegrove.contract import limits
from notegrove.contract.base import (
    DEFAULT_NAMESPACE,
    AnyCase,
    Count,
    Key,
    LastMoment,
    Layer,
    Moment,
    Name,
    Namespace,
    NotBlank,
    NullIsEmpty,
    OneOrMany,
    Reply,
    Request,
    Scoped,
)
from notegrove.contract.graph import Edge
from notegrove.contract.metadata_filter import MetadataFilter
from notegrove.contract.notes import Note, Usage

_Few = Field(max_length=limits.FILTER_VALUES)


class Filters(Request):
    """Each list takes one value or several. A note must pass every filter."""

    layer: Annotated[list[Layer], _Few, OneOrMany, NullIsEmpty] = Field(default_factory=list)
    type: Annotated[list[Name], _Few, OneOrMany, NullIsEmpty] = Field(default_factory=list)
    tags: Annotated[list[Name], _Few, OneOrMany, NullIsEmpty] = Field(default_factory=list)
    """The note has all of these, in any letter case."""
    supplied_tags: Annotated[list[Name], _Few, OneOrMany, NullIsEmpty] = Field(default_factory=list)
    """The same, but tags that the service generated do not count."""
    speaker: Annotated[list[Name], _Few, OneOrMany, NullIsEmpty] = Field(default_factory=list)
    session: Annotated[list[Key], _Few, OneOrMany, NullIsEmpty] = Field(default_factory=list)
    metadata: MetadataFilter = Field(default_factory=dict)
    """By key: a value, a list of which any will do, or a range of numbers or times such as `{"gte": 3}`."""
    exclude_session: Key | None = None
    """Leaves out one session, usually the current one."""
    since: Moment | None = None
    until: LastMoment | None = None
    """A date with no time includes that whole day."""
    include_superseded: bool = False

    @model_validator(mode="after")
    def _few_combinations(self) -> Self:
        lists = (self.type, self.speaker, self.session)
        if prod(len(values) or 1 for values in lists) > limits.FILTER_COMBINATIONS:
            raise ValueError(
                f"types, speakers and sessions make over {limits.FILTER_COMBINATIONS} combinations"
            )
        return self


class Query(Scoped):
    query: Annotated[str, Field(max_length=limits.QUERY_CHARACTERS), NotBlank]
    """A question or some words, in any language."""
    mode: Annotated[Literal["fast", "deep"], AnyCase] = "fast"
    """`deep` adds a reranker."""
    now: Moment | None = None
    """The moment that decay and words like "last week" count from."""
    as_of: LastMoment | None = None
    """Hides what happened after this moment."""
    filters: Filters | None = None
    track_hits: bool = True
    """Notes that are recalled often decay more slowly."""
    explain: bool = False
    namespaces: (
        Annotated[list[Namespace], Field(min_length=1, max_length=limits.NAMESPACES_PER_QUERY)] | None
    ) = None
    """In place of `namespace`: several to search together."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.namespaces and "namespace" in self.model_fields_set:
            raise ValueError("give namespace or namespaces, not both")
        return self


class SearchRequest(Query):
    top_k: int = Field(10, ge=1, le=limits.TOP_K)


class Via(Reply):
    edge: str
    note_id: str
    """The note at the edge's other end."""
    entity: str | None = None


class Explanation(Reply):
    signals: dict[str, float]
    """They add up to the score."""
    found_by: list[str]
    via: Via | None = None
    path: list[str] = Field(default_factory=list)
    """The steps from the query to the hit."""


class Hit(Note):
    namespace: str = DEFAULT_NAMESPACE
    score: float
    excerpt: str | None = None
    """The part of a long note that matched."""
    outdated: str | None = None
    """Says so if it is no longer true, or may not be."""
    explain: Explanation | None = None


class SearchReply(Reply):
    hits: list[Hit]
    degraded: list[str]
    """The stages that were skipped."""
    timing_ms: float


class InSight(Request):
    """The part of a conversation that the model still sees. By default that is all of it."""

    session: Key
    turns: Count | None = None
    """Only this many of its newest stored turns."""
    since: Moment | None = None
    """In place of `turns`: only those from this moment on, such as the last compaction."""


class ContextRequest(Query):
    max_tokens: int = Field(1200, ge=1, le=limits.CONTEXT_TOKENS)
    top_k: int = Field(20, ge=1, le=limits.TOP_K)
    """The most notes to pack."""
    in_sight: InSight | None = None
    """Leaves out what the model sees anyway."""

    @model_validator(mode="after")
    def _leaves_out_one_session(self) -> Self:
        if self.in_sight and self.filters and self.filters.exclude_session:
            raise ValueError("give in_sight or filters.exclude_session, not both")
        return self


class Citation(Reply):
    id: str
    namespace: str
    source: str | None
    line: str = ""
    """As it stands in `text`."""


class Context(Reply):
    text: str
    """Ready for a prompt. Empty when nothing is relevant."""
    tokens: int
    note_ids: list[str]
    notes: list[Citation] = Field(default_factory=list)
    """The same notes, each with where it lies and where it came from."""
    facts: list[Edge] = Field(default_factory=list)
    """The current facts that the text holds, with the notes behind them."""
    degraded: list[str]


class AnswerRequest(ContextRequest):
    max_tokens: int = Field(480, ge=1, le=limits.CONTEXT_TOKENS)
    """The budget for the memories that the model is shown."""
    top_k: int = Field(8, ge=1, le=limits.TOP_K)
    """The most notes to show it."""


class Answer(Reply):
    answer: str
    note_ids: list[str]
    """The notes that it rests on."""
    abstained: bool
    degraded: list[str]
    usage: Usage
