"""The objects of a JSON or JSON Lines file, one at a time, however large the file is."""

import json
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TextIO

import ijson

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.decoding import open_text
from notegrove.formats.files import MEGABYTE, File
from notegrove.formats.jsonl import Skipped
from notegrove.formats.sources import Record, records

LINES_SUFFIXES = (".jsonl", ".ndjson")
STARTS_JSON = re.compile(r'[\s\ufeff]*+(?:\{\s*+["}]|\[\s*+(?:\{|\]\s*+\Z))')
# Of a file that is one object, and lists no records under a key that we know.
OBJECT_MEGABYTES = 32
LINE_CHARACTERS = 64 * MEGABYTE
_LISTS = ("results", "memories", "messages", "conversations", "notes")
# The faster parser in C refuses half an emoji and very long numbers, which chats do hold.
_PARSER = ijson.get_backend("python")

Records = Iterator[tuple[str, Record] | Skipped]


def is_lines(file: File) -> bool:
    """Whether each line is an object by itself. One such line that only wraps a list is not."""
    with open_text(file.path, file.encoding) as text:
        lines = (
            tidy
            for line in iter(partial(text.readline, LINE_CHARACTERS), "")
            if (tidy := line.strip("\ufeff \t\n"))
        )
        start = text.read(1000).lstrip("\ufeff \t\n")
        if start.startswith("[") and STARTS_JSON.match(start):
            return False
        text.seek(0)
        first, second = next(lines, ""), next(lines, "")
    if first == "{" or (not second and _wrapped_list(file)):
        return False
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(first.removesuffix(","), strict=False), dict)
    return not _wrapped_list(file) and (file.name.suffix.lower() in LINES_SUFFIXES or second.startswith("{"))


def json_records(
    file: File, on_read: Callable[[int], None] = lambda read: None
) -> Generator[tuple[str, Record] | Skipped]:
    """`on_read` hears how many bytes have been read. Damage that no reading can pass raises."""
    by_line = is_lines(file)
    with open_text(file.path, file.encoding) as text:
        for item in records(_lines(text), file.label) if by_line else _items(file, text):
            on_read(text.buffer.tell())
            yield item


def _lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(LINE_CHARACTERS):
        if len(line) == LINE_CHARACTERS:
            raise InvalidRequest(f"a line is longer than {LINE_CHARACTERS:,} characters, which is the limit")
        yield line


def _items(file: File, text: TextIO) -> Records:
    prefix = _wrapped_list(file)
    if prefix is None:
        file.check_size(OBJECT_MEGABYTES, "one JSON object")
    number = 0
    try:
        for number, item in enumerate(
            _PARSER.items(_Utf8(text), prefix or "", use_float=True, multiple_values=True), 1
        ):
            where = f"{file.label}: item {number}"
            yield (where, item) if isinstance(item, dict) else Skipped(where, "expected a JSON object")
    except (ijson.JSONError, ValueError, RecursionError) as error:
        cause = "it holds bytes that are not text" if isinstance(error, UnicodeError) else f"{error!s:.100}"
        raise InvalidRequest(f"the JSON is damaged or cut short after {number:,} items: {cause}") from error


def _wrapped_list(file: File) -> str | None:
    """Where the records lie, as ijson names it."""
    with open_text(file.path, file.encoding) as text, suppress(ijson.JSONError, ValueError, RecursionError):
        for prefix, event, _ in _PARSER.parse(_Utf8(text)):
            if event == "start_array" and prefix in ("", *_LISTS):
                return f"{prefix}.item".removeprefix(".")
            if text.buffer.tell() > OBJECT_MEGABYTES * MEGABYTE:
                break
    return None


class _Utf8:
    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._is_first = True

    def read(self, size: int) -> bytes:
        chunk = self._text.read(size)
        if chunk and self._is_first:
            chunk, self._is_first = chunk.lstrip("\ufeff"), False
        return chunk.rstrip("\x1a\x00").encode()


def text_of(value: Any) -> str:
    """Any field may be missing, null or of another type."""
    return value if isinstance(value, str) else str(value) if type(value) is int else ""
