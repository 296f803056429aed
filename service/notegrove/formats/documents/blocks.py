"""Cuts Markdown into paragraphs and list items."""

import re
from collections.abc import Iterator
from itertools import pairwise

from notegrove.formats.documents.document import Outline, Passage

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*))?")
_ITEM = re.compile(r" ?(?:[-*+•]|(\d{1,3})[.)])(?:[ \t]+|$)")
_FENCE = re.compile(r"\s*(`{3,}+(?!.*`)|~{3,})")
_RULE = re.compile(r" {0,3}([-*_=])( ?\1){2,}")
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|--+)")
# OpenClaw's own summaries of what the file says elsewhere.
_DREAMING = re.compile(r"\s*<!--\s*openclaw:dreaming:[\w-]+:(start|end)\s*-->")


def blocks(text: str) -> Iterator[Passage]:
    """What is indented under a list item stays with it, and a fenced block with the text before it."""
    cutter = _Cutter()
    for number, line in enumerate(_without_dreams(text.split("\n")), start=1):
        cutter.take(number, line.rstrip().lstrip("\ufeff"))
    for (number, titles, lines), (_, next_titles, _) in pairwise([*cutter.blocks, (0, (), [])]):
        body = "\n".join(lines).strip()
        # A line under a text may be a mere separator, so a heading with nothing below it is kept as text.
        heads_the_next = number in cutter.underlined and body in next_titles
        if not heads_the_next and any(character.isalnum() for character in body):
            yield Passage(body, titles, number)


def _without_dreams(lines: list[str]) -> list[str]:
    """They become blank lines, so that the others keep their numbers. A block that never ends stays."""
    start = None
    for at, line in enumerate(lines):
        if marker := _DREAMING.fullmatch(line.rstrip()):
            first = start if marker[1] == "end" and start is not None else at
            lines[first : at + 1] = [""] * (at + 1 - first)
            start = at if marker[1] == "start" else None
    return lines


class _Cutter:
    def __init__(self) -> None:
        self.blocks: list[tuple[int, tuple[str, ...], list[str]]] = []
        self._outline = Outline()
        self._block: list[str] = []
        self._in_list = self._numbered = self._gap = False
        self._fence = ""
        self.underlined: set[int] = set()
        """The lines of the blocks that are also headings."""

    def take(self, number: int, line: str) -> None:
        if not line:
            self._gap = True
            return
        in_paragraph = bool(self._block) and not self._gap and not self._in_list
        if self._fence:
            self._block.append(line)
            self._fence = "" if line.strip().startswith(self._fence) else self._fence
        elif heading := _HEADING.fullmatch(line):
            self._head(len(heading[1]), heading[2] or "")
        elif in_paragraph and len(self._block) == 1 and (underline := _UNDERLINE.fullmatch(line)):
            level, title = 1 if underline[1] else 2, self._block
            self._head(level, title[0])
            self.blocks[-1] = (self.blocks[-1][0], self._outline.titles[:-1], title)
            self.underlined.add(self.blocks[-1][0])
        elif _RULE.fullmatch(line):
            self._block = []
        else:
            self._text(number, line)
        self._gap = False

    def _head(self, level: int, title: str) -> None:
        self._outline.enter(level, title)
        self._block = []

    def _text(self, number: int, line: str) -> None:
        item, opening = _ITEM.match(line), _FENCE.match(line)
        # A wrapped sentence may go on with a number, so only "1." starts a numbered list there.
        if item and item[1] not in (None, "1") and self._block and not (self._gap or self._numbered):
            item = None
        if not self._block or item or (self._gap and not opening and not line.startswith(("  ", "\t"))):
            self._block, self._in_list, self._numbered = [], bool(item), bool(item and item[1])
            self.blocks.append((number, self._outline.titles, self._block))
        self._block.append(line[item.end() :] if item else line)
        self._fence = opening[1] if opening else ""
