"""What every reader of documents gives."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import Any

from notegrove.language.text import is_unspaced, one_line, parts

# Every passage repeats its headings.
LONGEST_HEADING = 500
# Of one vector's text. The rest is for the title and the headings.
PASSAGE_SHARE = 0.85
# A line that is shorter than this share of the longest was ended on purpose.
WRAPPED_SHARE, NARROWEST_WRAP = 0.7, 40
_STARTS_ITEM = re.compile(r"[-*•◦▪]\s|\d{1,3}[.)]\s")


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    headings: tuple[str, ...] = ()
    line: int | None = None
    page: int | None = None
    row: int | None = None
    links: tuple[str, ...] = ()
    """The names of the pages that it links to."""


@dataclass
class Document:
    passages: Iterable[Passage]
    title: str | None = None
    time: datetime | None = None
    tags: Sequence[str] = ()
    aliases: Sequence[str] = ()
    properties: Mapping[str, Any] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    """What was not read, and why. It is whole once the passages have been read."""


class Outline:
    """The headings that stand over the present place."""

    def __init__(self) -> None:
        self._by_level: dict[int, str] = {}

    def enter(self, level: int, title: str) -> None:
        self._by_level = {at: held for at, held in self._by_level.items() if at < level}
        self._by_level[level] = title.strip()[:LONGEST_HEADING]

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(filter(None, self._by_level.values()))


def pieces(text: str) -> Iterator[str]:
    """Small enough for one vector each, and none without a letter or a digit."""
    cut = (text[start:end].strip() for start, end in parts(text, share=PASSAGE_SHARE))
    return (piece for piece in cut if any(map(str.isalnum, piece)))


def labelled(header: Sequence[str], cells: Sequence[str]) -> str:
    """A row, with each value after its column's name."""
    names = [one_line(name)[:LONGEST_HEADING] for name in header[: len(cells)]] + [""] * (
        len(cells) - len(header)
    )
    values = zip(names, map(one_line, cells), strict=True)
    return "; ".join(f"{name.rstrip(':：')}: {value}" if name else value for name, value in values if value)


def unwrapped(lines: Sequence[str]) -> str:
    """Joins the lines that were broken only because they were full."""
    lines = [tidy for line in lines if (tidy := one_line(line))]
    full = max(NARROWEST_WRAP, WRAPPED_SHARE * max(map(_width, lines), default=0))
    joined = []
    for line, following in pairwise([*lines, ""]):
        goes_on = following[:1].islower() and (
            _width(line) >= NARROWEST_WRAP * WRAPPED_SHARE or line[-1] in ",-\xad"
        )
        if not following or _STARTS_ITEM.match(following) or (_width(line) < full and not goes_on):
            joined.append(line + "\n")
        elif goes_on and line.endswith(("-", "\xad")) and line[-2:-1].isalpha():
            joined.append(line[:-1])
        else:
            joined.append(line + ("" if is_unspaced(following) and not line[-1].isascii() else " "))
    return "".join(joined).strip()


def _width(line: str) -> int:
    return (len(line) + len(line.encode(errors="replace"))) // 2
