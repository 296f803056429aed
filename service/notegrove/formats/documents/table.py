"""CSV and its kin. A row is a passage, in which each value follows its column's name."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from notegrove.contract import limits
from notegrove.contract.errors import InvalidRequest
from notegrove.formats.decoding import read_text
from notegrove.formats.documents.document import Document, Passage, labelled
from notegrove.formats.files import File

MEGABYTES = 32
SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
SAMPLE_ROWS, SAMPLE_CHARACTERS = 50, 200_000
# Where two fit equally, the earlier is the less likely to stand inside a value.
_SEPARATORS = "\t;|,"
_STATED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
LONGEST_NAME = 60

csv.field_size_limit(limits.NOTE_CHARACTERS)


def read_table(file: File) -> Document:
    file.check_size(MEGABYTES, "a table")
    text = read_text(file.path, file.encoding).replace("\ufeff", "").rstrip("\x1a\x00")
    if stated := _STATED.match(text):
        return Document(_passages(text[stated.end() :], stated[1]))
    return Document(_passages(text, _separator(text)))


def looks_like_table(start: str) -> bool:
    """Prose has commas too, but not the same number in every line, and a space after each."""
    separator = _separator(start)
    rows = _sample(start, separator)
    header = rows[0] if rows else []
    is_named = (
        all(0 < len(name) <= LONGEST_NAME for name in header)
        and separator + " " not in start.partition("\n")[0]
    )
    return (
        len(rows) >= 3 and len(header) >= 2 and is_named and all(len(row) == len(header) for row in rows[:-1])
    )


def _separator(text: str) -> str:
    def fit(separator: str) -> tuple[int, bool]:
        widths = [len(row) for row in _sample(text, separator)]
        width, rows = max(
            Counter(w for w in widths if w > 1).items(), key=lambda pair: pair[::-1], default=(0, 0)
        )
        # Decimal commas split every row but the header.
        return rows, width in widths[:1]

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[0] else ","


def _sample(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(text[:SAMPLE_CHARACTERS]), delimiter=separator, skipinitialspace=True)
        for row in islice(filter(_filled, reader), SAMPLE_ROWS):
            rows.append(row)
    return rows


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _could_be_header(row: list[str], usual: int) -> bool:
    """It reaches the last column, though it may lack a name, as an index's column does."""
    return _filled(row) >= usual or (_filled(row) >= max(1, usual - 1) and bool(_filled(row[usual - 1 :])))


def _passages(text: str, separator: str) -> Iterator[Passage]:
    """What stands above the header, such as a title, is a passage of its own."""
    counts = sorted(map(_filled, _sample(text, separator)))
    usual = counts[len(counts) // 2] if counts else 0
    usual = max(usual, min(2, counts[-1])) if counts else 0
    unpadded = re.sub(
        rf'(?<=[^"{re.escape(separator)}\n ]") ++(?={re.escape(separator)}|$)', "", text, flags=re.MULTILINE
    )
    # Strict, or a quotation mark that is never closed would swallow the rest.
    rows = partial(csv.reader, delimiter=separator, skipinitialspace=True, strict=True)
    reader = rows(io.StringIO(unpadded))
    if separator == "\t":
        try:
            deque(rows(io.StringIO(unpadded)), maxlen=0)
        except csv.Error:
            # Many programs quote nothing between tabs.
            reader = rows(io.StringIO(text), quoting=csv.QUOTE_NONE)
    header: list[str] = []
    has_rows, line = False, 0
    try:
        for number, row in enumerate(reader, 1):
            first, line = line + 1, reader.line_num
            if not _filled(row) or row == header:
                continue
            if header or not _could_be_header(row, usual):
                has_rows |= bool(header)
                yield Passage(labelled(header, row), line=first, row=number)
            else:
                header = row
    except csv.Error as error:
        raise InvalidRequest(
            f"the row that starts in line {line + 1} cannot be read: {error}; check its quotation marks"
        ) from error
    if header and not has_rows:
        yield Passage(labelled([], header))
