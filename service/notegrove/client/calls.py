"""Each route as a request to send and a reply to expect. No I/O happens here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Literal, TypedDict, TypeVar
from urllib.parse import quote

from pydantic import ValidationError

from notegrove.core.errors import InvalidRequest
from notegrove.core.models.base import Reply, Scoped, describe_problems
from notegrove.core.models.diagnostics import Diagnostics
from notegrove.core.models.graph import GraphQuery, GraphReply
from notegrove.core.models.jobs import EnrichReply, EnrichRequest
from notegrove.core.models.notes import (
    LinkedNote,
    NewEntity,
    NewNote,
    NewRelation,
    Status,
    WriteReply,
    WriteRequest,
)
from notegrove.core.models.search import Context, ContextRequest, Filters, SearchReply, SearchRequest
from notegrove.core.models.sources import CursorQuery, Cursors, NewCursor

R = TypeVar("R", bound=Reply)
When = datetime | str | None
NoteLike = NewNote | Mapping[str, Any] | str


class NoteFields(TypedDict, total=False):
    """`NewNote` describes each."""

    time: When
    speaker: str | None
    session: str | None
    layer: Literal["message", "event", "rule"] | None
    type: str | None
    keywords: Sequence[str]
    tags: Sequence[str]
    context: str | None
    outcome: str | None
    entities: Sequence[NewEntity | Mapping[str, Any] | str]
    relations: Sequence[NewRelation | Mapping[str, Any]]
    metadata: dict[str, Any] | None
    pinned: bool
    key: str | None
    supersedes: Sequence[str]
    id: str | None


class QueryOptions(TypedDict, total=False):
    """`SearchRequest` describes each."""

    top_k: int | None
    mode: Literal["fast", "deep"]
    now: When
    as_of: When
    filters: Filters | Mapping[str, Any] | None
    track_hits: bool
    explain: bool


class GraphOptions(TypedDict, total=False):
    """`GraphQuery` describes each."""

    rel: Sequence[str] | str | None
    dir: str
    depth: int
    path_to: str | None
    max_depth: int | None
    as_of: When
    limit: int | None


@dataclass(frozen=True)
class Call(Generic[R]):
    method: str
    path: str
    reply: type[R]
    params: Mapping[str, str] | None = None
    body: str | None = None


@dataclass(frozen=True)
class Calls:
    namespace: str

    def add_many(self, notes: Iterable[NoteLike]) -> Call[WriteReply]:
        if isinstance(notes, str | Mapping | NewNote):
            raise InvalidRequest("notes: expected a list of notes")
        sent = [{"content": note} if isinstance(note, str) else note for note in notes]
        return self._post("/v1/notes", WriteRequest, WriteReply, notes=sent)

    def get(self, note_id: str) -> Call[LinkedNote]:
        if not note_id.strip("."):
            raise InvalidRequest(f"{note_id!r} is not the id of a note")
        return self._get(f"/v1/notes/{quote(note_id, safe='')}", LinkedNote)

    def status(self) -> Call[Status]:
        return self._get("/v1/status", Status)

    def search(self, query: str, options: QueryOptions) -> Call[SearchReply]:
        return self._post("/v1/search", SearchRequest, SearchReply, query=query, **options)

    def context(self, query: str, max_tokens: int | None, options: QueryOptions) -> Call[Context]:
        return self._post(
            "/v1/context", ContextRequest, Context, query=query, max_tokens=max_tokens, **options
        )

    def graph(self, entity: str, options: GraphOptions) -> Call[GraphReply]:
        return self._post("/v1/graph/query", GraphQuery, GraphReply, entity=entity, **options)

    def enrich(self, dry_run: bool) -> Call[EnrichReply]:
        return self._post("/v1/enrich", EnrichRequest, EnrichReply, dry_run=dry_run)

    def add_once(self, notes: Sequence[NewNote]) -> Call[WriteReply]:
        return self._post("/v1/sources/notes", WriteRequest, WriteReply, notes=notes)

    def cursors(self, names: Sequence[str]) -> Call[Cursors]:
        return self._post("/v1/sources/query", CursorQuery, Cursors, names=names)

    def save_cursor(self, name: str, cursor: str) -> Call[Cursors]:
        return self._post("/v1/sources", NewCursor, Cursors, name=name, cursor=cursor)

    def diagnostics(self) -> Call[Diagnostics]:
        return self._get("/v1/diagnostics", Diagnostics)

    def _get(self, path: str, reply: type[R]) -> Call[R]:
        return Call("GET", path, reply, params={"namespace": self.namespace})

    def _post(self, path: str, request: type[Scoped], reply: type[R], /, **fields: object) -> Call[R]:
        """Sends only what the caller set, so the defaults are the service's."""
        given = {name: value for name, value in fields.items() if value is not None}
        try:
            checked = request.model_validate({"namespace": self.namespace, **given})
        except ValidationError as error:
            raise InvalidRequest(describe_problems(error.errors())) from None
        return Call("POST", path, reply, body=checked.model_dump_json(exclude_unset=True))
