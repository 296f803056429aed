"""The client for code that is not async."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Self, Unpack

import httpx

from notegrove.client import wire
from notegrove.client.calls import Call, Calls, GraphOptions, NoteFields, NoteLike, QueryOptions, R
from notegrove.core.models.base import DEFAULT_NAMESPACE
from notegrove.core.models.diagnostics import Diagnostics
from notegrove.core.models.graph import GraphReply
from notegrove.core.models.jobs import EnrichReply
from notegrove.core.models.notes import LinkedNote, NewNote, Status, WriteReply, WriteResult
from notegrove.core.models.search import Context, SearchReply


class Client:
    """One namespace of a service. Failures raise the classes of `notegrove.core.errors`.

    The address defaults to NOTEGROVE_URL, then to this machine, and the key to NOTEGROVE_API_KEY.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        namespace: str = DEFAULT_NAMESPACE,
        *,
        timeout: float = wire.DEFAULT_TIMEOUT_SECONDS,
    ) -> None:
        self.url = wire.service_url(url)
        self._calls = Calls(namespace)
        self._http = httpx.Client(**wire.http_options(self.url, api_key, timeout))

    @property
    def namespace(self) -> str:
        return self._calls.namespace

    def add(self, content: str, **fields: Unpack[NoteFields]) -> WriteResult:
        """Stores one note. The result says whether it was stored, a duplicate or refused."""
        return self.add_many([{"content": content, **fields}]).results[0]

    def add_many(self, notes: Iterable[NoteLike]) -> WriteReply:
        """Stores up to 1,000 notes, and gives a result for each, in order."""
        return self._send(self._calls.add_many(notes))

    def get(self, note_id: str) -> LinkedNote:
        """One note, with its links."""
        return self._send(self._calls.get(note_id))

    def status(self) -> Status:
        """What the namespace holds, and how many of its jobs wait."""
        return self._send(self._calls.status())

    def search(self, query: str, **options: Unpack[QueryOptions]) -> SearchReply:
        """The notes that fit the query, best first."""
        return self._send(self._calls.search(query, options))

    def context(
        self, query: str, *, max_tokens: int | None = None, **options: Unpack[QueryOptions]
    ) -> Context:
        """The best notes as text for a prompt, within a token budget."""
        return self._send(self._calls.context(query, max_tokens, options))

    def graph(self, entity: str, **options: Unpack[GraphOptions]) -> GraphReply:
        """An entity's neighbours, and with `path_to` a shortest path to another."""
        return self._send(self._calls.graph(entity, options))

    def enrich(self, *, dry_run: bool = False) -> EnrichReply:
        """Applies the configured LLM to the notes that it has not seen, or says what that would cost."""
        return self._send(self._calls.enrich(dry_run))

    def add_once(self, notes: Sequence[NewNote]) -> WriteReply:
        """For importers: an id or key that came this way before is not stored again, even once erased."""
        return self._send(self._calls.add_once(notes))

    def cursors(self, names: Sequence[str]) -> dict[str, str]:
        """For importers: how far these sources have been read."""
        return self._send(self._calls.cursors(names)).cursors

    def save_cursor(self, name: str, cursor: str) -> None:
        self._send(self._calls.save_cursor(name, cursor))

    def in_namespace(self, namespace: str) -> Self:
        """A client for another namespace, which shares this one's connections."""
        other = copy(self)
        other._calls = Calls(namespace)
        return other

    def diagnostics(self) -> Diagnostics:
        """Has the service try its database, indexes, models, queue and sources."""
        return self._send(self._calls.diagnostics())

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _send(self, call: Call[R]) -> R:
        try:
            response = self._http.request(call.method, call.path, params=call.params, content=call.body)
        except httpx.RequestError as error:
            raise wire.unreachable(error, self.url) from error
        return wire.read_reply(call, response, self.url)
