"""The client for asyncio. `blocking.py` is generated from it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Self, Unpack, cast

from notegrove.client.base import DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS, BaseClient

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from os import PathLike

    import httpx

    from notegrove.client import models
    from notegrove.client.exchange import Outcome, Plan, R


class AsyncClient(BaseClient):
    """One namespace of a service. Failures raise subclasses of `NotegroveError`.

    The first three arguments default to NOTEGROVE_URL, NOTEGROVE_API_KEY and NOTEGROVE_NAMESPACE,
    and then to this machine, no key and `default`. `timeout` is in seconds, for each attempt.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        namespace: str | None = None,
        *,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
        retries: int = DEFAULT_RETRIES,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        import httpx

        super().__init__(url, namespace, retries)
        self._http = httpx.AsyncClient(**self._http_options(api_key, timeout), transport=transport)

    async def add(self, content: str, **fields: Unpack[models.NoteFields]) -> models.WriteResult:
        """Stores one note. The result says `stored` or `duplicate`; a refusal is raised."""
        return await self._run(self._calls.add(content, fields))

    async def add_many(self, notes: Iterable[models.NoteLike]) -> models.WriteReply:
        """Stores up to 1,000 notes, and gives a result for each, in order. Some may be `refused`."""
        return await self._run(self._calls.add_many(notes))

    async def add_messages(
        self, messages: Iterable[object], **options: Unpack[models.MessageOptions]
    ) -> models.MessagesReply:
        """Stores the new turns of an OpenAI- or Anthropic-style list. Sending the whole history again is safe."""
        return await self._run(self._calls.add_messages(messages, options))

    async def add_document(
        self,
        file: str | PathLike[str] | bytes | BinaryIO,
        *,
        name: str | None = None,
        **options: Unpack[models.UploadOptions],
    ) -> models.ImportReport:
        """Uploads a path, bytes or an open file. A later one of the same `name` replaces it."""
        return await self._run(self._calls.add_document(file, name, options))

    async def search(self, query: str, **options: Unpack[models.QueryOptions]) -> models.SearchReply:
        """The notes that fit the query, best first."""
        return await self._run(self._calls.search(query, options))

    async def context(
        self, query: str, *, max_tokens: int | None = None, **options: Unpack[models.ContextOptions]
    ) -> models.Context:
        """The best notes as text for a prompt, within a token budget."""
        return await self._run(self._calls.context(query, max_tokens, options))

    async def profile(self, subject: str | None = None, *, max_tokens: int | None = None) -> models.Profile:
        """The pinned rules and the current facts about a person or project. The default is the user."""
        return await self._run(self._calls.profile(subject, max_tokens))

    async def answer(
        self, query: str, *, max_tokens: int | None = None, **options: Unpack[models.ContextOptions]
    ) -> models.Answer:
        """The service's LLM answers from the best notes. With no LLM, this raises `NotConfigured`."""
        return await self._run(self._calls.answer(query, max_tokens, options))

    async def graph(self, entity: str, **options: Unpack[models.GraphOptions]) -> models.GraphReply:
        """An entity's neighbours, and with `path_to` a shortest path to another."""
        return await self._run(self._calls.graph(entity, options))

    async def get(self, note_id: str) -> models.LinkedNote:
        """One note, with its links."""
        return await self._run(self._calls.get(note_id))

    async def list_notes(
        self,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        as_of: models.When = None,
        filters: models.FiltersLike = None,
    ) -> models.NotePage:
        """A page of notes, newest first. Its `next_cursor` is the `cursor` of the next."""
        return await self._run(self._calls.list_notes(limit, cursor, as_of, filters))

    async def conversations(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> models.ConversationPage:
        """A page of conversations, the latest first."""
        return await self._run(self._calls.conversations(limit, cursor))

    async def turns(
        self, session: str, *, offset: int | None = None, around: str | None = None, limit: int | None = None
    ) -> models.TurnPage:
        """A page of a conversation, in order. With a turn's id as `around`, the page that holds it."""
        return await self._run(self._calls.turns(session, offset, around, limit))

    async def timeline(self, entity: str, *, limit: int | None = None) -> models.Timeline:
        """Every fact that held around an entity, with the words behind it."""
        return await self._run(self._calls.timeline(entity, limit))

    async def edit(self, note_id: str, **fields: Unpack[models.EditFields]) -> models.LinkedNote:
        """Changes the fields that are given, and clears those given as None."""
        return await self._run(self._calls.edit(note_id, fields))

    async def history(self, note_id: str) -> models.History:
        """What the note held before each change, newest first."""
        return await self._run(self._calls.history(note_id))

    async def revert(
        self, note_id: str, version: int, *, expected_version: int | None = None
    ) -> models.LinkedNote:
        """Makes the note what it was at an earlier version. This is itself a new version."""
        return await self._run(self._calls.revert(note_id, version, expected_version))

    async def forget(self, note_id: str) -> models.Receipt:
        """Erases a note, its history and all that was made from it."""
        return await self._run(self._calls.forget(note_id))

    async def forget_session(self, session: str) -> models.Receipt:
        """Erases every note of a conversation."""
        return await self._run(self._calls.forget_session(session))

    async def forget_entity(self, name: str, *, dry_run: bool = False) -> models.Receipt:
        """Erases an entity, its aliases and every note that holds one of those names."""
        return await self._run(self._calls.forget_entity(name, dry_run))

    async def forget_matching(self, filters: models.FiltersLike, *, dry_run: bool = False) -> models.Receipt:
        """Erases every note that passes the filters."""
        return await self._run(self._calls.forget_matching(filters, dry_run))

    async def forget_namespace(self) -> models.Receipt:
        """Erases all that this client's namespace holds."""
        return await self._run(self._calls.forget_namespace())

    async def schema(self) -> dict[str, Any]:
        """The types of events, entities and relations, in the form of a schema file."""
        return await self._run(self._calls.schema())

    async def entities(
        self, *, type: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> models.EntityPage:
        """A page of entities, by name, with their aliases."""
        return await self._run(self._calls.entities(type, limit, cursor))

    async def merge(self, entity: str, into: str, *, force: bool = False) -> models.Entity:
        """Makes one name an alias of another. Names with different numbers need `force`."""
        return await self._run(self._calls.merge(entity, into, force))

    async def unmerge(self, entity: str) -> models.Entity:
        """Makes an alias an entity of its own again."""
        return await self._run(self._calls.unmerge(entity))

    async def conflicts(
        self,
        *,
        status: Literal["pending", "accepted", "rejected", "all"] = "pending",
        limit: int | None = None,
    ) -> models.ConflictPage:
        """Clashes between facts, most recently changed first."""
        return await self._run(self._calls.conflicts(status, limit))

    async def decide(self, conflict_id: str, action: Literal["accept", "reject"]) -> models.FactConflict:
        """Accepts or rejects the fact that waits. The opposite decision undoes it."""
        return await self._run(self._calls.decide(conflict_id, action))

    async def reject(
        self, source: str, type: str, target: str, *, ends: bool = False, supplied: bool = False
    ) -> models.Rejected:
        """Takes away a fact that was misread from text, for good. With `ends`, the reading that it has ended."""
        return await self._run(self._calls.reject(source, type, target, ends, supplied))

    async def status(self) -> models.Status:
        """What the namespace holds, and how many of its jobs wait."""
        return await self._run(self._calls.status())

    async def namespaces(
        self, *, prefix: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> models.NamespacePage:
        """A page of the service's namespaces, by name."""
        return await self._run(self._calls.namespaces(prefix, limit, cursor))

    async def enrich(self, *, dry_run: bool = False) -> models.EnrichReply:
        """Applies the fact reader and the LLM to the notes that they have not seen, or says what that would cost."""
        return await self._run(self._calls.enrich(dry_run))

    async def diagnostics(self) -> models.Diagnostics:
        """Has the service try its database, indexes, models, queue and sources."""
        return await self._run(self._calls.diagnostics())

    async def create_key(
        self,
        name: str,
        *,
        access: Literal["read", "write"] = "write",
        namespaces: Sequence[str] = (),
        prefixes: Sequence[str] = (),
        all_namespaces: bool = False,
    ) -> models.CreatedKey:
        """Makes an API key, whose `secret` is shown only here. This needs the service's own key."""
        return await self._run(self._calls.create_key(name, access, namespaces, prefixes, all_namespaces))

    async def keys(self, *, limit: int | None = None, cursor: str | None = None) -> models.KeyPage:
        """A page of the API keys, without their secrets."""
        return await self._run(self._calls.keys(limit, cursor))

    async def revoke_key(self, key_id: str) -> models.ApiKey:
        """Makes a key stop working."""
        return await self._run(self._calls.revoke_key(key_id))

    async def export(self, file: BinaryIO, *, all_namespaces: bool = False) -> int:
        """Streams the namespace, or all of them, into a file. Returns the number of records."""
        from notegrove.client.download import Download

        download = Download(self.url, self.namespace, all_namespaces, file)
        with download.translating_failures():
            async with self._http.stream("GET", download.path, params=download.params) as response:
                if not response.is_success:
                    await response.aread()
                    response.raise_for_status()
                async for chunk in response.aiter_bytes():
                    download.write(chunk)
        return download.records()

    async def restore(self, records: Sequence[models.Record]) -> models.WriteReply:
        """For importers: restores records of an export. Sending them again changes nothing."""
        return await self._run(self._calls.restore(records))

    async def add_once(
        self, notes: Sequence[models.NewNote], *, mask_secrets: bool = False
    ) -> models.WriteReply:
        """For importers: an id or key that came this way before is not stored again, even once erased."""
        return await self._run(self._calls.add_once(notes, mask_secrets))

    async def cursors(self, names: Sequence[str]) -> dict[str, str]:
        """For importers: how far these sources have been read."""
        return await self._run(self._calls.cursors(names))

    async def save_cursor(self, name: str, cursor: str) -> None:
        """For importers: records how far a source has been read."""
        await self._run(self._calls.save_cursor(name, cursor))

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _run(self, plan: Plan[R]) -> R:
        import asyncio

        import httpx

        outcome: Outcome = None
        while True:
            try:
                step = plan.send(outcome)
            except StopIteration as finished:
                return cast("R", finished.value)
            if step.wait_seconds:
                await asyncio.sleep(step.wait_seconds)
            try:
                outcome = await self._http.request(
                    step.method,
                    step.path,
                    params=step.params,
                    content=step.body,
                    headers=step.headers,
                    **self._overrides,
                )
            except httpx.RequestError as error:
                outcome = error
