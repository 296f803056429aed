"""The tokens by which the full-text index filters: namespaces, facets, tags and the values of metadata."""

import math
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from notegrove.contract import limits
from notegrove.contract.ids import digest
from notegrove.contract.times import parse_last_moment, parse_moment
from notegrove.domain.records import StoredNote
from notegrove.language.text import fold

Condition = list[tuple[str, str]]
"""A note meets it if one of its tokens lies in one of these ranges, which include their ends."""

_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:[Tt ]|$)")


def scope_token(namespace: str, field: str = "", value: str = "") -> str:
    """Stands for a namespace, or for one value of a filter within it."""
    return digest(namespace, field, fold(value) if field.endswith("tags") else value)[:14]


def scope(namespace: str, note: StoredNote) -> str:
    facets = [
        ("layer", note.layer),
        ("type", note.type),
        ("speaker", note.speaker),
        ("session", note.session),
    ]
    facets += [("tags", tag) for tag in note.all_tags] + [("supplied_tags", tag) for tag in note.tags]
    tokens = [scope_token(namespace, field, value) for field, value in facets if value]
    for path, value in islice(_values(note.metadata), limits.FILTERED_METADATA):
        tokens += _metadata_tokens(namespace, path, value)
    return " ".join([scope_token(namespace), *tokens])


def has_unfiltered_values(metadata: dict[str, Any]) -> bool:
    return any(islice(_values(metadata), limits.FILTERED_METADATA, None))


def any_token(tokens: list[str]) -> Condition:
    return [(token, token) for token in tokens]


def metadata_condition(namespace: str, path: str, wanted: Any) -> Condition:
    if not isinstance(wanted, dict):
        values = wanted if isinstance(wanted, list) else [wanted]
        return any_token([_equal(namespace, path, value) for value in values])

    def bound(name: str, default: float) -> float:
        if name not in wanted:
            return default
        # A date with no time stands for its whole day.
        parse = parse_last_moment if name in ("gt", "lte") else parse_moment
        value = parse(wanted[name]).timestamp() if kind == "time" else float(wanted[name])
        return value if name.endswith("e") else math.nextafter(value, -default)

    kind = "time" if any(isinstance(value, str) for value in wanted.values()) else "number"
    low = max(bound("gt", -math.inf), bound("gte", -math.inf))
    high = min(bound("lt", math.inf), bound("lte", math.inf))
    return [(_ordered(namespace, path, kind, low), _ordered(namespace, path, kind, high))]


def _values(value: Any, path: str | None = None) -> Iterator[tuple[str, Any]]:
    """Each plain value, with the keys that lead to it joined by dots. A list's items have the list's path."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _values(item, key if path is None else f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _values(item, path)
    else:
        yield path or "", value


def _metadata_tokens(namespace: str, path: str, value: Any) -> Iterator[str]:
    yield _equal(namespace, path, value)
    with suppress(ValueError, OverflowError):
        if type(value) in (int, float):
            yield _ordered(namespace, path, "number", float(value))
        elif isinstance(value, str) and _TIME.match(value):
            yield _ordered(namespace, path, "time", parse_moment(value).timestamp())


def _equal(namespace: str, path: str, value: Any) -> str:
    """3 equals 3.0, and neither "3" nor true."""
    return digest(
        namespace, "metadata", path, int(value) if isinstance(value, float) and value.is_integer() else value
    )[:14]


def _ordered(namespace: str, path: str, kind: str, number: float) -> str:
    """These sort as text in the order of their numbers."""
    [bits] = struct.unpack(">Q", struct.pack(">d", number + 0.0))
    return f"r{digest(namespace, kind, path)[:12]}{bits ^ (2**64 - 1 if bits >> 63 else 2**63):016x}"
