"""Notes as JSON: one on each line, or the items of an array."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TextIO

from pydantic import ValidationError

from notegrove.contract import limits
from notegrove.contract.base import describe_problems
from notegrove.contract.errors import InvalidRequest
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewEntity, NewNote, NewRelation
from notegrove.formats.decoding import is_damaged, open_text
from notegrove.formats.moments import read_moment
from notegrove.language.text import normalised

# The longest note with every character escaped as \uXXXX, and room for its other fields.
LINE_CHARACTERS = 8 * limits.NOTE_CHARACTERS

_FIELDS = {
    name.replace("_", ""): name for model in (NewNote, NewEntity, NewRelation) for name in model.model_fields
}
_TIMES = ("time", "last_hit_at", "valid_to", "expires_at")
_NAMES = ("id", "key", "session", "speaker")
_LISTS = ("tags", "keywords", "aliases", "entities", "relations")


@dataclass(frozen=True)
class Entry:
    where: str
    note: NewNote


@dataclass(frozen=True)
class Skipped:
    where: str
    reason: str


def read_notes(
    path: Path,
    encoding: str | None = None,
    on_progress: Callable[[int], None] | None = None,
    label: str | None = None,
) -> Iterator[Entry | Skipped]:
    """Streams the file. `on_progress` hears how many of its bytes have been read."""
    with closing(_Keys()) as keys:
        for where, line in numbered_lines(path, encoding, on_progress, LINE_CHARACTERS):
            yield _entry(where.replace(path.name, label, 1) if label else where, line, keys)


def notes_of(records: Iterable[tuple[str, dict[str, Any]] | Skipped]) -> Iterator[Entry | Skipped]:
    with closing(_Keys()) as keys:
        for item in records:
            yield item if isinstance(item, Skipped) else _note(*item, keys)


def is_note(record: dict[str, Any]) -> bool:
    names = {_FIELDS.get(_plain(key)) for key in record}
    return "content" in names and None not in names


def numbered_lines(
    path: Path, encoding: str | None, on_progress: Callable[[int], None] | None, longest: int
) -> Iterator[tuple[str, str | None]]:
    """The lines that are not blank, each with where it stands. None stands for one that is too long."""
    with open_text(path, encoding) as file:
        try:
            for number, line in enumerate(_lines(file, longest), start=1):
                if on_progress:
                    on_progress(file.buffer.tell())
                if line != "":
                    yield f"{path.name}:{number}", line
        except (UnicodeError, OSError) as error:
            raise InvalidRequest(f"cannot read {path} as {file.encoding}: {error}") from error


def _lines(file: TextIO, longest: int) -> Iterator[str | None]:
    while line := file.readline(longest + 1):
        if len(line) > longest and not line.endswith("\n"):
            while line and not line.endswith("\n"):
                line = file.readline(1 << 16)
            yield None
        else:
            # Files that were joined keep their byte-order marks, and DOS tools end one with Ctrl-Z.
            yield line.strip().strip("\ufeff\x00\x1a").strip()


class _Keys:
    """Keys from what a note says and how often the file has said it.

    A key does not depend on the notes around it, so mending one line and importing again adds only that
    line. The counts lie in a temporary database, which spills to disk and so keeps memory flat.
    """

    def __init__(self) -> None:
        self._counts = sqlite3.connect("", check_same_thread=False)
        self._counts.execute("CREATE TABLE seen (digest TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID")

    def next_for(self, note: NewNote) -> str:
        fields = note.model_dump(exclude_defaults=True) | {"content": " ".join(note.content.split())}
        text = json.dumps(fields, sort_keys=True, ensure_ascii=False, default=_in_utc)
        said = digest(normalised("NFC", text).encode(errors="replace"))
        [before] = self._counts.execute("SELECT times FROM seen WHERE digest = ?", (said,)).fetchone() or [0]
        self._counts.execute("REPLACE INTO seen VALUES (?, ?)", (said, before + 1))
        return f"import:{said}:{before + 1}"

    def close(self) -> None:
        self._counts.close()


def _in_utc(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat()


def _entry(where: str, line: str | None, keys: _Keys) -> Entry | Skipped:
    if line is None:
        return Skipped(where, f"the line is longer than {LINE_CHARACTERS:,} characters")
    if is_damaged(line):
        return Skipped(where, "the line holds bytes that are not text; check the file's encoding")
    try:
        # Not strict, because a tab typed into a string can only mean a tab.
        value = json.loads(line.removesuffix(","), strict=False, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        whole = "" if line.startswith("{") and line.endswith("}") else "; each line must be one whole object"
        return Skipped(where, f"not valid JSON: {cause}{whole}")
    except ValueError as error:
        return Skipped(where, str(error))
    except RecursionError:
        return Skipped(where, "the line is nested too deeply")
    if not isinstance(value, dict):
        return Skipped(where, 'expected one object on each line, such as {"content": "..."}')
    return _note(where, value, keys)


def _note(where: str, value: dict[str, Any], keys: _Keys) -> Entry | Skipped:
    try:
        note = NewNote.model_validate(_tidy(value))
    except ValidationError as error:
        return Skipped(where, describe_problems(error.errors()))
    except ValueError as error:
        return Skipped(where, str(error))
    except RecursionError:
        return Skipped(where, "it is nested too deeply")
    if note.key is None and note.id is None:
        note.key = keys.next_for(note)
    return Entry(where, note)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) is not value and fields[name] != value:
            raise ValueError(f"{name!r:.60} appears twice")
    return fields


def _plain(key: str) -> str:
    return re.sub(r"[\s_-]", "", key.lower())


def _tidy(written: dict[str, Any]) -> dict[str, Any]:
    """A note, an entity or a relation, spelt as the models expect. Metadata stays as it is."""
    named = [(_FIELDS.get(_plain(key), key), value) for key, value in written.items()]
    return {
        name: _tidy_value(name, value)
        for name, value in _without_repeats(named).items()
        # Tables write an empty cell as null or as "".
        if name == "content" or not (value is None or (isinstance(value, str) and not value.strip()))
    }


def _tidy_value(name: str, value: Any) -> Any:
    if name in _TIMES:
        try:
            return read_moment(value)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    if name in _NAMES and type(value) is int:
        return str(value)
    if name in _LISTS:
        items = value if isinstance(value, list) else [value]
        return [_tidy(item) if isinstance(item, dict) else item for item in items]
    return value
