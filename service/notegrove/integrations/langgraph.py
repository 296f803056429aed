"""LangGraph's store. Each of its namespaces is one of notegrove's, so nothing of one item reaches another user's."""

import asyncio
import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from heapq import merge
from itertools import islice
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    InvalidNamespaceError,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from notegrove.client import Client
from notegrove.client.models import Hit, Note
from notegrove.contract import limits
from notegrove.contract.errors import InvalidRequest, NotFound
from notegrove.contract.ids import digest
from notegrove.domain.recalled import as_query
from notegrove.integrations.recaller import checked

Labels = tuple[str, ...]

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "$eq": operator.eq,
    "$ne": operator.ne,
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}
PAGE = 100


class NotegroveStore(BaseStore):
    """`("users", "ana")` is the namespace `<the client's>:store:users.ana`, and an item is a note in it."""

    supports_ttl = True

    def __init__(self, client: Client | None = None) -> None:
        self._client = checked(client)
        self._start = f"{self._client.namespace}:store:"

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            with suppress(NotFound):
                return self._item(self._in(op.namespace).get(_id(op.key)), op.refresh_ttl)
        elif isinstance(op, PutOp):
            self._put(op)
        elif isinstance(op, SearchOp):
            return self._search(op)
        else:
            return self._list(op)
        return None

    def _put(self, op: PutOp) -> None:
        client, note_id = self._in(op.namespace), _id(op.key)
        if op.value is None:
            with suppress(NotFound):
                client.forget(note_id)
            return
        value = dict(op.value)
        held = {
            "store_item": True,
            "namespace": list(op.namespace),
            "key": op.key,
            "value": value,
            "ttl": op.ttl,
            "indexed": op.index is not False,
        }
        fields: dict[str, Any] = {"metadata": held, "time": datetime.now(UTC), "expires_at": _expiry(op.ttl)}
        if op.index is None:
            text = "\n".join(_worded("", value))
        else:
            text = "\n".join(each for path in op.index or () for each in get_text_at_path(value, path))
        content = text.strip() or f"Item {op.key}"
        if client.add(content, id=note_id, **fields).status == "duplicate":
            client.edit(note_id, content=content, **fields)

    def _search(self, op: SearchOp) -> list[SearchItem]:
        wanted, end = op.filter or {}, op.offset + op.limit
        # The service narrows the notes down by what it can, and the exact test follows here.
        plain = {
            f"value.{name}": each for name, each in wanted.items() if isinstance(each, str | int | float)
        }
        filters = {"metadata": {"store_item": True, **plain}}
        spaces = list(self._below(op.namespace_prefix))
        notes: Iterable[Note]
        if query := as_query(op.query or ""):
            if end > limits.TOP_K:
                raise InvalidRequest(f"with a query, offset and limit may add up to {limits.TOP_K}")
            top_k, step = limits.TOP_K if wanted else max(end, 1), limits.NAMESPACES_PER_QUERY
            names = [self._name(labels) for labels in spaces]
            replies = (
                self._client.search(query, namespaces=names[at : at + step], filters=filters, top_k=top_k)
                for at in range(0, len(names), step)
            )
            notes = sorted((hit for reply in replies for hit in reply.hits), key=_rank)
        else:
            listed = (_newest(self._in(labels), filters) for labels in spaces)
            notes = merge(*listed, key=lambda note: note.time, reverse=True)
        matching = (note for note in notes if _matches(note.metadata["value"], wanted))
        return [self._item(note, op.refresh_ttl) for note in islice(matching, op.offset, end)]

    def _list(self, op: ListNamespacesOp) -> list[Labels]:
        found = (
            labels for labels in self._below(()) if all(_fits(labels, c) for c in op.match_conditions or ())
        )
        return sorted({labels[: op.max_depth] for labels in found})[op.offset : op.offset + op.limit]

    def _below(self, prefix: Labels) -> Iterator[Labels]:
        """By whole labels: ("ana",) does not cover ("anabel",)."""
        cursor = None
        while True:
            page = self._client.namespaces(prefix=self._name(prefix), cursor=cursor, limit=limits.PAGE)
            for space in page.namespaces:
                labels = tuple(space.name.removeprefix(self._start).split("."))
                if space.notes and labels[: len(prefix)] == tuple(prefix):
                    yield labels
            if not (cursor := page.next_cursor):
                return

    def _item(self, note: Note, refreshes: bool) -> SearchItem:
        held = note.metadata
        labels, score = (
            tuple(held["namespace"]),
            note.score if isinstance(note, Hit) and held["indexed"] else None,
        )
        if refreshes and held["ttl"] is not None:
            with suppress(NotFound):
                self._in(labels).edit(note.id, expires_at=_expiry(held["ttl"]))
        return SearchItem(labels, held["key"], held["value"], note.recorded_at, note.time, score)

    def _in(self, labels: Labels) -> Client:
        return self._client.in_namespace(self._name(labels))

    def _name(self, labels: Labels) -> str:
        if any("." in label or not label for label in labels):
            raise InvalidNamespaceError(f"The labels of {labels} may not be empty or hold a dot.")
        return self._start + ".".join(labels)


def _rank(hit: Hit) -> tuple[bool, float]:
    return not hit.metadata["indexed"], -hit.score


def _id(key: str) -> str:
    return f"item-{digest(key)}"


def _expiry(minutes: float | None) -> datetime | None:
    return None if minutes is None else datetime.now(UTC) + timedelta(minutes=minutes)


def _worded(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _worded(f"{name} {key}".strip(), inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _worded(name, inner)
    elif value is not None:
        yield f"{name}: {value}"


def _newest(client: Client, filters: dict[str, Any]) -> Iterator[Note]:
    cursor = None
    while True:
        page = client.list_notes(filters=filters, cursor=cursor, limit=PAGE)
        yield from page.notes
        if not (cursor := page.next_cursor):
            return


def _matches(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        return bool(value == (list(wanted) if isinstance(wanted, tuple) else wanted))
    if not any(name.startswith("$") for name in wanted):
        return isinstance(value, dict) and all(
            _matches(value.get(name), each) for name, each in wanted.items()
        )
    if unknown := wanted.keys() - _OPERATORS.keys():
        raise InvalidRequest(f"filter: {min(unknown)} is not one of {', '.join(_OPERATORS)}")
    with suppress(TypeError):
        return all(_OPERATORS[name](value, bound) for name, bound in wanted.items())
    return False


def _fits(labels: Labels, condition: MatchCondition) -> bool:
    step = 1 if condition.match_type == "prefix" else -1
    pairs = zip(labels[::step], condition.path[::step], strict=False)
    return len(labels) >= len(condition.path) and all(wanted in ("*", label) for label, wanted in pairs)
