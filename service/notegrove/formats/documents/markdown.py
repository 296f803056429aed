"""Markdown, as notes and vaults have it: front matter, wiki links, comments and tables."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import yaml

from notegrove.contract import limits
from notegrove.domain.recalled import without_recalled
from notegrove.formats.decoding import read_text
from notegrove.formats.documents.blocks import blocks
from notegrove.formats.documents.document import Document, Passage, labelled
from notegrove.formats.files import File
from notegrove.formats.moments import moment_or_none

MEGABYTES = 32
SUFFIXES = (".md", ".markdown")
# Each passage repeats a page's properties.
PROPERTY_CHARACTERS = 2_000
FRONT_MATTER_CHARACTERS = 100_000
_FRONT_MATTER = re.compile(r"\A\s*+---[ \t]*+\n((?:(?!---[ \t]*+$).*+\n)*+)---[ \t]*$", re.MULTILINE)
_PROPERTY = re.compile(r"\s*+(?:#.*+\n\s*+)*+[\w\"'][^\n:]{0,80}:(?:\s|$)")
_CODE = r"^[ \t]*+(?P<fence>```|~~~)(?P<language>[^\n]*+)\n(?s:.*?)(?:^[ \t]*+(?P=fence)|\Z)|`[^`\n]*+`"
_HIDDEN = re.compile(rf"{_CODE}|(?P<comment>%%(?:[^%]|%(?!%))*+%%)", re.MULTILINE)
_MARKED = re.compile(
    rf"{_CODE}|(?P<embeds>!?)\[\[(?P<target>[^\[\]|\n]{{0,300}}+)(?:\|(?P<shown>[^\[\]\n]{{0,300}}+))?\]\]|(?<!\S)\^[\w-]++$",
    re.MULTILINE,
)
_ATTACHMENT = re.compile(r"\.(?!md$)[a-zA-Z][a-zA-Z\d]{1,5}$")
_TABLE_RULE = re.compile(r"[ \t|]*+:?-++:?(?:[ \t]*+\|[ \t]*+:?-++:?)*+[ \t|]*+")
# People leave out the quotation marks that YAML needs around a wiki link, and around a value with a colon.
_UNQUOTED = re.compile(
    r"(?<=[:-] )\[\[[^\n]{0,300}\]\][ \t]*$|(?<=\w: )\w[^\n:]{0,300}: [^\n]*", re.MULTILINE
)
_DATES = ("date", "created")


def read_markdown(file: File) -> Document:
    return markdown_document(markdown_text(file))


def markdown_text(file: File) -> str:
    file.check_size(MEGABYTES, "Markdown")
    return without_recalled(read_text(file.path, file.encoding)).lstrip("\ufeff")


def markdown_document(text: str) -> Document:
    written, body = _split(text)
    matter = _parsed(written)
    document = Document([]) if matter is None else _described(matter)
    # Properties may be all that a page says. What is not valid YAML is kept as it was written.
    shown = (
        written.strip()
        if matter is None
        else labelled(list(document.properties), [_spelt(v) for v in document.properties.values()])
    )
    if len(json.dumps(document.properties)) > PROPERTY_CHARACTERS:
        document.properties = {}
    cut = (_linked(passage) for block in blocks(_HIDDEN.sub(_visible, body)) for passage in _by_row(block))
    document.passages = (
        passage
        for part in ([_linked(Passage(shown, line=1))], cut)
        for passage in part
        if any(map(str.isalnum, passage.text))
    )
    return document


def as_first_released(text: str, name: PurePosixPath) -> dict[int | None, str]:
    """By line, the content that the first release gave each passage, to know its note again."""
    own = (name.stem.lower(), name.name.lower())
    found = {}
    for block in blocks(_split(text)[1]):
        titles = [title for title in block.headings if title.lower().split(" - ")[0] not in own]
        found[block.line] = f"{' > '.join(titles)}: {block.text}" if titles else block.text
    return found


def _split(text: str) -> tuple[str, str]:
    """The front matter, and the rest with its lines where they were."""
    found = _FRONT_MATTER.match(text[:FRONT_MATTER_CHARACTERS])
    if not found or not _PROPERTY.match(found[1]):
        return "", text
    return found[1], "\n" * found[0].count("\n") + text[found.end() :]


class _Loader(yaml.BaseLoader):
    """Numbers are numbers, and all else is text: "no" is no flag, and 12:30 no count of minutes."""


for _kind, _shape, _make in (
    ("int", r"-?(?:0|[1-9]\d{0,14})$", int),
    ("float", r"-?\d{1,15}\.\d{0,14}[1-9]$", float),
):
    _Loader.add_implicit_resolver(_kind, re.compile(_shape), None)
    _Loader.add_constructor(_kind, lambda _, node, make=_make: make(node.value))  # type: ignore[misc]


def _parsed(written: str) -> dict[str, Any] | None:
    with suppress(yaml.YAMLError, RecursionError, ValueError, TypeError):
        matter = (
            yaml.load(
                _UNQUOTED.sub(lambda found: json.dumps(found[0].strip(), ensure_ascii=False), written),
                _Loader,
            )
            or {}
        )
        if isinstance(matter, dict):
            return dict(_flat(matter))
    return None


def _flat(matter: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Two levels, so that YAML's aliases cannot multiply."""
    for key, value in list(matter.items())[:100]:
        if isinstance(value, dict):
            yield from () if prefix else _flat(value, f"{key}.")
        elif isinstance(value, list):
            yield (
                f"{prefix}{key}",
                [
                    str(item)[:1000] if isinstance(item, str) else item
                    for item in value[:100]
                    if not isinstance(item, list | dict)
                ],
            )
        elif value != "":
            yield f"{prefix}{key}", value[:PROPERTY_CHARACTERS] if isinstance(value, str) else value


def _described(matter: dict[str, Any]) -> Document:
    key_of = {key.lower(): key for key in matter}

    def taken(*keys: str, separators: str = "") -> list[str]:
        values = [matter.pop(key_of[key]) for key in keys if key in key_of]
        split = (
            value if isinstance(value, list) else re.split(separators or "$^", str(value)) for value in values
        )
        return [
            name[: limits.NAME_CHARACTERS] for items in split for item in items if (name := str(item).strip())
        ]

    time = None
    for key in (key_of[key] for key in _DATES if key in key_of):
        if time := moment_or_none(_spelt(matter[key]).strip("[]")):
            del matter[key]
            break
    return Document(
        [],
        next(iter(taken("title")), None),
        time,
        [name for tag in taken("tags", "tag", separators=r"[,，\s]+") if (name := tag.lstrip("#"))],
        taken("aliases", "alias", separators="[,，]"),
        matter,
    )


def _spelt(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _visible(found: re.Match[str]) -> str:
    is_hidden = found["comment"] or (found["language"] or "").startswith("dataview")
    return "\n" * found[0].count("\n") if is_hidden else found[0]


def _linked(passage: Passage) -> Passage:
    """A link reads as its words, and the name of its page is kept to be found by."""
    links = []

    def words(found: re.Match[str]) -> str:
        if found["target"] is None:
            return "" if found[0].startswith("^") else found[0]
        place, _, section = found["target"].rstrip("\\").partition("#")
        page = place.rpartition("/")[2].removesuffix(".md").strip()
        if found["embeds"] and _ATTACHMENT.search(page):
            return ""
        links.append(page[: limits.NAME_CHARACTERS])
        return found["shown"] or ", ".join(part for part in (page, section) if part and part[0] != "^")

    text = _MARKED.sub(words, passage.text).strip()
    headings = tuple(_MARKED.sub(words, title).strip() for title in passage.headings)
    return replace(passage, text=text, headings=headings, links=tuple(dict.fromkeys(filter(None, links))))


def _by_row(block: Passage) -> Iterator[Passage]:
    lines = block.text.split("\n")
    rules = (at for at, line in enumerate(lines) if at and "|" in line and _TABLE_RULE.fullmatch(line))
    rule = None if "```" in block.text or "~~~" in block.text else next(rules, None)
    if rule is None or rule == len(lines) - 1:
        yield block
        return
    # Its rows are not the passage that stood in its first line, so they have no line of their own.
    yield Passage("\n".join(lines[: rule - 1]), block.headings)
    header = _cells(lines[rule - 1])
    for number, line in enumerate(lines[rule + 1 :], 2):
        yield Passage(labelled(header, _cells(line)) if "|" in line else line, block.headings, row=number)


def _cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|")
    cells = re.findall(r"(?:\[\[[^\[\]\n]{0,300}+\]\]|\\.|[^|])*+(?:\||$)", inner)
    return [cell.removesuffix("|").replace("\\|", "|").strip() for cell in cells]
