"""Each route as a plan: the request to send and the reply to expect. No I/O happens here."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, RootModel, ValidationError

from notegrove.client import models, wire
from notegrove.client.exchange import Exchange, M, Plan, Step
from notegrove.client.uploading import Uploadable, upload_step
from notegrove.client.writing import write
from notegrove.contract import curation
from notegrove.contract.backup import RestoreRequest
from notegrove.contract.base import Request, Scoped, describe_problems
from notegrove.contract.conversations import ConversationListing, TurnListing
from notegrove.contract.errors import InvalidRequest
from notegrove.contract.graph import GraphQuery
from notegrove.contract.jobs import EnrichRequest
from notegrove.contract.keys import NewKey
from notegrove.contract.notes import WriteRequest
from notegrove.contract.profile import ProfileRequest
from notegrove.contract.search import AnswerRequest, ContextRequest, SearchRequest
from notegrove.contract.sources import CursorQuery, Cursors, Given, Messages, NewCursor
from notegrove.contract.timeline import TimelineQuery


@dataclass
class Calls:
    url: str
    namespace: str
    retries: int

    def add(self, content: str, fields: models.NoteFields) -> Plan[models.WriteResult]:
        [result] = (yield from self.add_many([{"content": content, **fields}])).results
        if result.error:
            raise wire.error_of(result.error)
        return result

    def add_many(self, notes: Iterable[models.NoteLike]) -> Plan[models.WriteReply]:
        if isinstance(notes, str | Mapping | models.NewNote):
            raise InvalidRequest("notes: expected a list of notes")
        return self._write(
            "/v1/notes", [{"content": note} if isinstance(note, str) else note for note in notes]
        )

    def add_messages(
        self, messages: Iterable[object], options: models.MessageOptions
    ) -> Plan[models.MessagesReply]:
        # The providers' libraries give their replies as Pydantic models.
        plain = [each.model_dump(mode="json") if isinstance(each, BaseModel) else each for each in messages]
        request = self._request(Messages, messages=plain, **options)
        return self._send("POST", "/v1/messages", request, models.MessagesReply)

    def add_document(
        self, file: Uploadable, name: str | None, options: models.UploadOptions
    ) -> Plan[models.ImportReport]:
        step = upload_step(self._request(Scoped).namespace, file, name, _checked(Given, _given(**options)))
        return Exchange(self.url, self.retries, repeatable=True).send(step, models.ImportReport)

    def search(self, query: str, options: models.QueryOptions) -> Plan[models.SearchReply]:
        request = self._request(SearchRequest, query=query, **options)
        return self._send("POST", "/v1/search", request, models.SearchReply)

    def context(
        self, query: str, max_tokens: int | None, options: models.QueryOptions
    ) -> Plan[models.Context]:
        request = self._request(ContextRequest, query=query, max_tokens=max_tokens, **options)
        return self._send("POST", "/v1/context", request, models.Context)

    def profile(self, subject: str | None, max_tokens: int | None) -> Plan[models.Profile]:
        request = self._request(ProfileRequest, subject=subject, max_tokens=max_tokens)
        return self._send("POST", "/v1/profile", request, models.Profile)

    def answer(self, query: str, max_tokens: int | None, options: models.QueryOptions) -> Plan[models.Answer]:
        request = self._request(AnswerRequest, query=query, max_tokens=max_tokens, **options)
        return self._send("POST", "/v1/answer", request, models.Answer)

    def graph(self, entity: str, options: models.GraphOptions) -> Plan[models.GraphReply]:
        request = self._request(GraphQuery, entity=entity, **options)
        return self._send("POST", "/v1/graph/query", request, models.GraphReply)

    def get(self, note_id: str) -> Plan[models.LinkedNote]:
        return self._send("GET", f"/v1/notes/{_id(note_id)}", self._request(Scoped), models.LinkedNote)

    def list_notes(
        self, limit: int | None, cursor: str | None, as_of: models.When, filters: models.FiltersLike
    ) -> Plan[models.NotePage]:
        chosen = _checked(models.Filters, filters or {}).model_dump(exclude_unset=True)
        request = self._request(curation.NoteListing, limit=limit, cursor=cursor, as_of=as_of, **chosen)
        return self._send("GET", "/v1/notes", request, models.NotePage)

    def conversations(self, limit: int | None, cursor: str | None) -> Plan[models.ConversationPage]:
        request = self._request(ConversationListing, limit=limit, cursor=cursor)
        return self._send("GET", "/v1/sessions", request, models.ConversationPage)

    def turns(
        self, session: str, offset: int | None, around: str | None, limit: int | None
    ) -> Plan[models.TurnPage]:
        request = self._request(TurnListing, session=session, offset=offset, around=around, limit=limit)
        return self._send("GET", "/v1/turns", request, models.TurnPage)

    def timeline(self, entity: str, limit: int | None) -> Plan[models.Timeline]:
        request = self._request(TimelineQuery, entity=entity, limit=limit)
        return self._send("GET", "/v1/timeline", request, models.Timeline)

    def edit(self, note_id: str, fields: models.EditFields) -> Plan[models.LinkedNote]:
        request = _checked(curation.NoteEdit, {"namespace": self.namespace, **fields})
        return self._send_once("PATCH", f"/v1/notes/{_id(note_id)}", request, models.LinkedNote)

    def history(self, note_id: str) -> Plan[models.History]:
        return self._send("GET", f"/v1/notes/{_id(note_id)}/history", self._request(Scoped), models.History)

    def revert(self, note_id: str, version: int, expected_version: int | None) -> Plan[models.LinkedNote]:
        request = self._request(curation.Revert, version=version, expected_version=expected_version)
        return self._send_once("POST", f"/v1/notes/{_id(note_id)}/revert", request, models.LinkedNote)

    def forget(self, note_id: str) -> Plan[models.Receipt]:
        return self._erase(f"/v1/notes/{_id(note_id)}")

    def forget_session(self, session: str) -> Plan[models.Receipt]:
        return self._erase(f"/v1/sessions/{_name(session)}")

    def forget_entity(self, name: str, dry_run: bool) -> Plan[models.Receipt]:
        send = self._send if dry_run else self._send_once
        request = self._request(_Erasure, dry_run=bool(dry_run))
        return send("DELETE", f"/v1/entities/{_name(name)}", request, models.Receipt)

    def forget_matching(self, filters: models.FiltersLike, dry_run: bool) -> Plan[models.Receipt]:
        send = self._send if dry_run else self._send_once
        request = self._request(curation.Erasure, filters=filters, dry_run=bool(dry_run))
        return send("POST", "/v1/erase", request, models.Receipt)

    def forget_namespace(self) -> Plan[models.Receipt]:
        return self._erase(f"/v1/namespaces/{_name(self.namespace)}")

    def schema(self) -> Plan[dict[str, Any]]:
        return (yield from self._send("GET", "/v1/schema", Request(), RootModel[dict[str, Any]])).root

    def entities(self, type_: str | None, limit: int | None, cursor: str | None) -> Plan[models.EntityPage]:
        request = self._request(curation.EntityListing, type=type_, limit=limit, cursor=cursor)
        return self._send("GET", "/v1/entities", request, models.EntityPage)

    def merge(self, entity: str, into: str, force: bool) -> Plan[models.Entity]:
        request = self._request(curation.Merge, entity=entity, into=into, force=force)
        return self._send("POST", "/v1/entities/merge", request, models.Entity)

    def unmerge(self, entity: str) -> Plan[models.Entity]:
        request = self._request(curation.Unmerge, entity=entity)
        return self._send_once("POST", "/v1/entities/unmerge", request, models.Entity)

    def conflicts(self, status: str, limit: int | None) -> Plan[models.ConflictPage]:
        request = self._request(curation.ConflictListing, status=status, limit=limit)
        return self._send("GET", "/v1/conflicts", request, models.ConflictPage)

    def decide(self, conflict_id: str, action: str) -> Plan[models.FactConflict]:
        request = self._request(curation.Decision, action=action)
        return self._send_once("POST", f"/v1/conflicts/{_id(conflict_id)}", request, models.FactConflict)

    def reject(
        self, source: str, type_: str, target: str, ends: bool, supplied: bool
    ) -> Plan[models.Rejected]:
        request = self._request(
            curation.Rejection, source=source, type=type_, target=target, ends=ends, supplied=supplied or None
        )
        return self._send("POST", "/v1/facts/reject", request, models.Rejected)

    def status(self) -> Plan[models.Status]:
        return self._send("GET", "/v1/status", self._request(Scoped), models.Status)

    def namespaces(
        self, prefix: str | None, limit: int | None, cursor: str | None
    ) -> Plan[models.NamespacePage]:
        request = _checked(curation.NamespaceListing, _given(prefix=prefix, limit=limit, cursor=cursor))
        return self._send("GET", "/v1/namespaces", request, models.NamespacePage)

    def enrich(self, dry_run: bool) -> Plan[models.EnrichReply]:
        send = self._send if dry_run else self._send_once
        return send("POST", "/v1/enrich", self._request(EnrichRequest, dry_run=dry_run), models.EnrichReply)

    def diagnostics(self) -> Plan[models.Diagnostics]:
        return self._send("GET", "/v1/diagnostics", self._request(Scoped), models.Diagnostics)

    def create_key(
        self, name: str, access: str, namespaces: Sequence[str], prefixes: Sequence[str], all_namespaces: bool
    ) -> Plan[models.CreatedKey]:
        covered = {"namespaces": namespaces, "prefixes": prefixes, "all_namespaces": all_namespaces}
        request = _checked(NewKey, {"name": name, "access": access, **covered})
        return self._send_once("POST", "/v1/keys", request, models.CreatedKey)

    def keys(self, limit: int | None, cursor: str | None) -> Plan[models.KeyPage]:
        return self._send(
            "GET", "/v1/keys", _checked(curation.Paged, _given(limit=limit, cursor=cursor)), models.KeyPage
        )

    def revoke_key(self, key_id: str) -> Plan[models.ApiKey]:
        return self._send_once("DELETE", f"/v1/keys/{_id(key_id)}", Request(), models.ApiKey)

    def restore(self, records: Sequence[models.Record]) -> Plan[models.WriteReply]:
        # A record's kind has a default, and is sent only if it is set.
        named = [record.model_copy(update={"kind": record.kind}) for record in records]
        return self._send(
            "POST", "/v1/import", self._request(RestoreRequest, records=named), models.WriteReply
        )

    def add_once(self, notes: Sequence[models.NewNote], mask_secrets: bool) -> Plan[models.WriteReply]:
        return self._write("/v1/sources/notes", notes, mask_secrets)

    def cursors(self, names: Sequence[str]) -> Plan[dict[str, str]]:
        request = self._request(CursorQuery, names=names)
        return (yield from self._send("POST", "/v1/sources/query", request, Cursors)).cursors

    def save_cursor(self, name: str, cursor: str) -> Plan[Cursors]:
        return self._send("POST", "/v1/sources", self._request(NewCursor, name=name, cursor=cursor), Cursors)

    def _request(self, kind: type[M], /, **fields: object) -> M:
        own = {} if fields.get("namespaces") is not None else {"namespace": self.namespace}
        return _checked(kind, own | _given(**fields))

    def _write(
        self, path: str, notes: Sequence[object], mask_secrets: bool = False
    ) -> Plan[models.WriteReply]:
        exchange = Exchange(self.url, self.retries, repeatable=True)
        return write(
            exchange,
            path,
            self._request(WriteRequest, notes=notes, mask_secrets=mask_secrets or None),
            self.get,
        )

    def _erase(self, path: str) -> Plan[models.Receipt]:
        return self._send_once("DELETE", path, self._request(Scoped), models.Receipt)

    def _send(self, method: str, path: str, request: Request, reply: type[M]) -> Plan[M]:
        return Exchange(self.url, self.retries, repeatable=True).send(_step(method, path, request), reply)

    def _send_once(self, method: str, path: str, request: Request, reply: type[M]) -> Plan[M]:
        """For what would fail, or undo another's work, the second time. It is retried only if it never arrived."""
        return Exchange(self.url, self.retries, repeatable=False).send(_step(method, path, request), reply)


class _Erasure(Scoped):
    dry_run: bool


def _given(**fields: object) -> dict[str, object]:
    """Only what the caller set is sent, so the defaults are the service's."""
    return {name: value for name, value in fields.items() if value is not None}


def _checked(kind: type[M], fields: object) -> M:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise InvalidRequest(describe_problems(error.errors())) from None


def _step(method: str, path: str, request: Request) -> Step:
    if method in ("POST", "PATCH"):
        return Step(method, path, body=request.model_dump_json(exclude_unset=True))
    given = request.model_dump(mode="json", exclude_unset=True)
    return Step(
        method, path, {name: json.dumps(v) if isinstance(v, dict) else v for name, v in given.items()}
    )


def _name(name: str) -> str:
    """One part of a path. Dots are escaped too, or "." and ".." would lead elsewhere."""
    # A route ignores a final line break, and so would erase what has the name without it.
    if not name.strip() or "\n" in name or any("\ud800" <= character <= "\udfff" for character in name):
        raise InvalidRequest(f"{name!r:.80} must be one line of valid text, and not blank")
    return quote(name, safe="").replace(".", "%2E")


def _id(text: str) -> str:
    # The service unescapes a slash before it chooses the route.
    if "/" in text:
        raise InvalidRequest(f"{text!r:.80} is not an id")
    return _name(text)
