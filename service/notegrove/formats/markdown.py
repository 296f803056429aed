"""Markdown notes. Each paragraph or list item is a note, and an edit supersedes what stood there."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import SequenceMatcher
from functools import partial
from itertools import pairwise
from pathlib import Path

from notegrove.contract import limits
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.domain.recalled import without_recalled
from notegrove.formats.decoding import read_text
from notegrove.formats.jsonl import Entry, Skipped
from notegrove.formats.sources import Cursor, Delta, Source, entry_or_skipped, source_name, stamp_of
from notegrove.language.text import normalised

# Every passage repeats its headings.
LONGEST_HEADING = 500
SUFFIXES = (".md", ".markdown")
# Raise it when unchanged files should be read again, because they would give other passages.
READER_VERSION = 2
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*))?")
_ITEM = re.compile(r" ?(?:[-*+•]|(\d{1,3})[.)])(?:[ \t]+|$)")
_FENCE = re.compile(r"\s*(`{3,}+(?!.*`)|~{3,})")
_RULE = re.compile(r" {0,3}([-*_=])( ?\1){2,}")
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|--+)")
# OpenClaw's own summaries of what the file says elsewhere.
_DREAMING = re.compile(r"\s*<!--\s*openclaw:dreaming:[\w-]+:(start|end)\s*-->")
_FRONT_MATTER = re.compile(
    r"\A\s*+---[ \t]*\n\s*+(?:[\w-]+:.*\n(?:[ \t].*\n|- .*\n|\n)*+)+---[ \t]*$", re.MULTILINE
)
_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:-([01]\d|2[0-3])([0-5]\d)$)?(?!\d)")


@dataclass(frozen=True)
class Block:
    line: int
    headings: tuple[str, ...]
    text: str


def passages(text: str) -> Iterator[Block]:
    """What is indented under a list item stays with it, and a fenced block with the text before it."""
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    cutter = _Cutter()
    for number, line in enumerate(_without_dreams(text.split("\n")), start=1):
        cutter.take(number, line.rstrip().lstrip("\ufeff"))
    for (number, titles, lines), (_, next_titles, _) in pairwise([*cutter.blocks, (0, (), [])]):
        body = "\n".join(lines).strip()
        # A line under a text may be a mere separator, so a heading with nothing below it is kept as text.
        heads_the_next = number in cutter.underlined and body in next_titles
        if not heads_the_next and any(character.isalnum() for character in body):
            yield Block(number, titles, body)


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
        self._headings: dict[int, str] = {}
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
            self.blocks[-1] = (self.blocks[-1][0], self._titles()[:-1], title)
            self.underlined.add(self.blocks[-1][0])
        elif _RULE.fullmatch(line):
            self._block = []
        else:
            self._text(number, line)
        self._gap = False

    def _head(self, level: int, title: str) -> None:
        self._headings = {at: held for at, held in self._headings.items() if at < level} | {
            level: title.strip()
        }
        self._block = []

    def _titles(self) -> tuple[str, ...]:
        return tuple(title[:LONGEST_HEADING] for title in self._headings.values() if title)

    def _text(self, number: int, line: str) -> None:
        item, opening = _ITEM.match(line), _FENCE.match(line)
        # A wrapped sentence may go on with a number, so only "1." starts a numbered list there.
        if item and item[1] not in (None, "1") and self._block and not (self._gap or self._numbered):
            item = None
        if not self._block or item or (self._gap and not opening and not line.startswith(("  ", "\t"))):
            self._block, self._in_list, self._numbered = [], bool(item), bool(item and item[1])
            self.blocks.append((number, self._titles(), self._block))
        self._block.append(line[item.end() :] if item else line)
        self._fence = opening[1] if opening else ""


def file_source(path: Path, namespace: str, encoding: str | None = None) -> Source:
    name = source_name("markdown", path)
    return Source(namespace, name, path, partial(_read, path, name, encoding), markdown=True)


def folder_sources(folder: Path, files: Sequence[Path], namespace: str, encoding: str | None) -> list[Source]:
    """The files, and after them a source that retires the text of files that have gone."""
    found = [file_source(path, namespace, encoding) for path in files]
    names = sorted(source.name for source in found)

    def read(cursor: Cursor) -> Delta | None:
        if cursor.get("files", []) == names:
            return None
        gone = [
            Source(namespace, name, folder, partial(_read_gone, folder, name), markdown=True, listing=True)
            for name in set(cursor.get("files", [])) - set(names)
        ]
        return Delta([], {"files": names}, further=gone)

    return [
        *found,
        Source(namespace, source_name("folder", folder), folder, read, markdown=True, listing=True),
    ]


def _read(path: Path, name: str, encoding: str | None, cursor: Cursor) -> Delta | None:
    if (stamp := f"{stamp_of(path)}:{READER_VERSION}") == cursor.get("stamp"):
        return None
    texts = [
        (passage.line, _with_headings(passage, path))
        for passage in passages(without_recalled(read_text(path, encoding)))
    ]
    return _revise(name, path.name, texts, _time_of(path), stamp, cursor)


def _read_gone(folder: Path, name: str, cursor: Cursor) -> Delta:
    return _revise(name, folder.name, [], datetime.now(UTC), None, cursor)


def _with_headings(passage: Block, path: Path) -> str:
    """Alone, "likes tea" would not say who does. A title that repeats the file's name says nothing."""
    own = (path.stem.lower(), path.name.lower())
    titles = [title for title in passage.headings if title.lower().split(" - ")[0] not in own]
    return f"{' > '.join(titles)}: {passage.text}" if titles else passage.text


def _time_of(path: Path) -> datetime:
    moment = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    if day := _DAY.match(path.stem):
        year, month, date, hour, minute = (int(part or 0) for part in day.groups())
        with suppress(ValueError):
            moment = datetime(year, month, date, hour, minute, tzinfo=UTC)
    # East of Greenwich, today's file is named for a day that has not begun in UTC.
    return min(moment, datetime.now(UTC))


def _revise(
    name: str, label: str, texts: list[tuple[int, str]], time: datetime, stamp: str | None, cursor: Cursor
) -> Delta:
    """The cursor holds a digest and a note's id for each passage. Text that returns gets a new id."""
    before: list[list[str]] = cursor.get("passages", [])
    revision = cursor.get("revision", 0) + 1
    said = [digest(normalised("NFC", " ".join(text.split()))) for _, text in texts]
    kept, replaced, removed = _compare(before, said)
    ids = [kept.get(at) or f"md-{digest(name, revision, at, text)}" for at, text in enumerate(said)]
    note = partial(NewNote, time=time, metadata={"file": label})
    lines: list[Entry | Skipped] = []
    for at, (line, text) in enumerate(texts):
        if at not in kept:
            make = partial(note, id=ids[at], content=text, supersedes=replaced.get(at, []))
            lines += entry_or_skipped(f"{label}:{line}", make)
    successors = {older: ids[at] for at, olders in replaced.items() for older in olders}
    # Only a note can supersede. It also replaces the last such note, so that they do not pile up.
    removal = cursor.get("removal")
    for start in range(0, len(removed), limits.ITEMS_PER_NOTE - 1):
        some = removed[start : start + limits.ITEMS_PER_NOTE - 1]
        older, removal = [*some, *filter(None, [removal])], f"md-{digest(name, revision, some)}"
        successors |= dict.fromkeys(some, removal)
        make = partial(note, id=removal, content=f"Text was removed from {label}.", supersedes=older)
        lines += entry_or_skipped(label, make)
    after = [list(pair) for pair in zip(said, ids, strict=True)]
    moved_on = {"stamp": stamp, "revision": revision, "passages": after, "removal": removal}

    def despite(refused: set[str | None]) -> Cursor:
        """What a refused note was to replace keeps its place."""
        spared = defaultdict(list)
        for pair in before:
            if (successor := successors.get(pair[1], "")) in refused:
                spared[successor].append(pair)
        standing = [old for new in after for old in (spared.pop(new[1], []) if new[1] in refused else [new])]
        standing += [pair for pairs in spared.values() for pair in pairs]
        return moved_on | {"stamp": None, "passages": standing}

    return Delta(lines, moved_on, despite)


def _compare(
    before: list[list[str]], said: list[str]
) -> tuple[dict[int, str], dict[int, list[str]], list[str]]:
    """By position: the ids that stay, even if they moved, and those replaced. Then the ids that just went."""
    waiting: defaultdict[str, deque[str]] = defaultdict(deque)
    for text, note_id in before:
        waiting[text].append(note_id)
    kept = {at: waiting[text].popleft() for at, text in enumerate(said) if waiting[text]}
    gone = {note_id: None for ids in waiting.values() for note_id in ids}
    replaced: dict[int, list[str]] = {}
    matcher = SequenceMatcher(None, [text for text, _ in before], said)
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        olders = [note_id for _, note_id in before[old_start:old_end] if note_id in gone]
        for at, older in zip((at for at in range(start, end) if at not in kept), olders, strict=False):
            replaced[at] = [older]
            del gone[older]
    return kept, replaced, list(gone)
