"""What the readers of folders share. Each finds sources, and a source reads on from its cursor."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from notegrove.contract.base import describe_problems
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.formats.decoding import is_damaged
from notegrove.formats.jsonl import Entry, Skipped

# OpenClaw and Cortex Memory write their own files, which may end in half a line.
HOST_ENCODING = "utf-8-sig"
Record = dict[str, Any]
Cursor = dict[str, Any]
"""Counts, ids and digests, and never a user's text. It is empty at first."""


class LeftOut(Skipped):
    """Skipped on purpose, so the import is still complete."""


@dataclass(frozen=True)
class Amendment:
    """New details for a note whose text stays."""

    note_id: str
    fields: dict[str, Any]


@dataclass(frozen=True)
class Delta:
    lines: Iterable[Entry | Skipped]
    """A list, or a stream that may raise half way."""
    cursor: Cursor
    despite: Callable[[set[str | None]], Cursor] | None = None
    """The cursor if the notes of these ids are refused. Without this, it then stays where it was."""
    further: Sequence["Source | Skipped"] = ()
    amendments: Sequence[Amendment] = ()
    kind: str | None = None
    captured: bool = False
    has_own_relation_types: bool = False
    """Its program had no schema."""
    share: Callable[[], float] = lambda: 0.0
    """How much of the stream has been read."""
    close: Callable[[], object] = lambda: None


@dataclass(frozen=True)
class Source:
    namespace: str
    name: str
    path: Path
    read: Callable[[Cursor], Delta | None] = field(repr=False)
    """Gives None if nothing has changed."""
    label: str | None = None
    """What reports call it, if it is a file of the user's."""
    captured: bool = True
    """Nobody chose what it holds, so its secrets are masked."""
    listing: bool = False
    """It only notices which files of a folder have gone."""
    session: str | None = None
    home: str | None = None
    """For a session: its agent's private namespace, which remembers where the others went."""
    placed: bool = True
    """False if the host no longer says which chat the session was."""


def source_name(kind: str, path: Path, *parts: object) -> str:
    return f"{kind}:{digest(str(path.resolve()), *parts)}"


def place_name(session: str) -> str:
    return f"place:{digest(session)}"


def stamp_of(*paths: Path) -> str:
    found = [path.stat() if path.exists() else None for path in paths]
    return digest([stat and (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in found])


def entry_or_skipped(where: str, make: Callable[[], NewNote | None]) -> Iterator[Entry | Skipped]:
    try:
        if note := make():
            yield Entry(where, note)
    except ValidationError as error:
        yield Skipped(where, describe_problems(error.errors()))
    except ValueError as error:
        yield Skipped(where, str(error))


def records(lines: Iterable[str], label: str) -> Iterator[tuple[str, Record] | Skipped]:
    """The objects of a JSON Lines file that another program may be writing just now."""
    for number, line in enumerate(lines, start=1):
        if text := line.strip().strip("\ufeff\x00\x1a").strip():
            where = f"{label}:{number}"
            found = record(text, where)
            if not isinstance(found, Skipped):
                yield where, found
            elif line.endswith("\n"):
                yield found
            else:
                yield LeftOut(where, "the last line is only half written; it is read once it is whole")


def record(text: str, where: str) -> Record | Skipped:
    if is_damaged(text):
        return Skipped(where, "it holds bytes that are not text")
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        return Skipped(where, f"not valid JSON: {error}")
    return value if isinstance(value, dict) else Skipped(where, "expected a JSON object")


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
