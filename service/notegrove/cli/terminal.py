"""Output that is safe whatever a note holds."""

import io
import json
import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import BaseModel

# Control characters would drive the terminal, and direction overrides would reorder what follows.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def use_utf8() -> None:
    """Windows gives a pipe its legacy code page, which cannot hold most text."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def plain(text: str) -> str:
    """One line, with its control characters spelt out."""
    return block(re.sub(r"\s*[\r\n\t]\s*", " ", text))


def block(text: str) -> str:
    """Keeps line breaks and tabs, and spells out the other control characters."""
    return _UNSAFE.sub(
        lambda found: found[0] if found[0] in "\n\t" else ascii(found[0])[1:-1], text.replace("\r\n", "\n")
    )


def say(*lines: str) -> None:
    for line in lines:
        print(plain(line))


def remark(text: str) -> None:
    """On stderr, so that stdout holds only the result."""
    print(plain(text), file=sys.stderr)


def print_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    print(_UNSAFE.sub(lambda found: found[0] if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text))


def print_reply(reply: "BaseModel") -> None:
    print_json(reply.model_dump(mode="json"))
