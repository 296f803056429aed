"""An export as JSON Lines: a header, the records, and a last line that counts them."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from notegrove.contract import limits
from notegrove.contract.backup import (
    READABLE_VERSIONS,
    VERSION,
    ExportEnd,
    ExportHeader,
    NamespaceRecord,
    Record,
)
from notegrove.contract.base import describe_problems
from notegrove.contract.errors import InvalidRequest
from notegrove.formats.decoding import is_damaged, open_text
from notegrove.formats.jsonl import numbered_lines

Line = Annotated[Record | ExportHeader | ExportEnd, Field(discriminator="kind")]
_LINE: TypeAdapter[Line] = TypeAdapter(Line)
_HEADER = re.compile(r'\s*\{[^{}]*?(?<!\\)"kind"\s*:\s*"export"')
_LEADING = ("kind", "format", "id", "note_id", "name", "content")
# JSON allows these inside a string, and many readers take them for line ends.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
_ADVICE = "What came before it is imported. Import the whole file to complete it; nothing is stored twice."


def as_fields(record: BaseModel) -> dict[str, object]:
    """Without the fields that have their defaults."""
    fields = record.model_dump(mode="json", exclude_defaults=not isinstance(record, ExportHeader))
    fields["kind"] = vars(record)["kind"]
    return {name: fields[name] for name in _LEADING if name in fields} | fields


def as_line(record: BaseModel) -> bytes:
    text = json.dumps(as_fields(record), ensure_ascii=False)
    return _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n"


def is_export(path: Path, encoding: str | None = None) -> bool:
    """By its first line, even if that is cut short. A note has no field `kind`."""
    with open_text(path, encoding) as file, suppress(UnicodeError):
        return _HEADER.match(file.read(1000)) is not None
    return False


def read_export(
    path: Path, encoding: str | None = None, on_progress: Callable[[int], None] | None = None
) -> Iterator[tuple[str, Record | ExportHeader]]:
    """Streams each line with where it stands, and raises at the first fault.

    Reading on past a bad line could put one namespace's notes into another.
    """
    count: int | None = None
    for where, text in numbered_lines(path, encoding, on_progress, limits.BODY_BYTES):
        line = _parsed(where, text)
        if isinstance(line, ExportHeader) != (count is None):
            fault = "expected the first line of an export" if count is None else "an export is cut short here"
            raise InvalidRequest(f"{where}: {fault}. {_ADVICE}")
        if isinstance(line, ExportEnd):
            if line.records != count:
                raise InvalidRequest(
                    f"{where}: the export had {line.records:,} records, and the file holds {count:,}. {_ADVICE}"
                )
            count = None
            continue
        if count == 0 and not isinstance(line, NamespaceRecord):
            raise InvalidRequest(f"{where}: expected the line that names the namespace")
        count = 0 if count is None else count + 1
        yield where, line
    if count is not None:
        raise InvalidRequest(f"{path.name} is cut short: its last line is missing. {_ADVICE}")


def _parsed(where: str, text: str | None) -> Line:
    if text is None:
        raise InvalidRequest(f"{where}: the line is longer than {limits.BODY_BYTES:,} characters")
    try:
        fields = None if is_damaged(text) else json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InvalidRequest(f"{where}: the file is cut short or damaged here. {_ADVICE}")
    if fields.get("kind") == "export" and str(fields.get("version")) not in map(str, READABLE_VERSIONS):
        raise InvalidRequest(
            f"{where}: this export has version {fields.get('version')!r:.20}, and this notegrove reads "
            f"up to version {VERSION}. Upgrade notegrove."
        )
    try:
        return _LINE.validate_python(fields)
    except ValidationError as error:
        raise InvalidRequest(f"{where}: {describe_problems(error.errors())}. {_ADVICE}") from None
