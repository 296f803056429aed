"""Tells what a file is. Its content decides, and its name only between kinds of plain text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.archives import open_zip
from notegrove.formats.decoding import is_damaged, open_text
from notegrove.formats.documents import html, markdown, plain, table
from notegrove.formats.documents.document import Document
from notegrove.formats.export_file import is_export
from notegrove.formats.files import File, NotWanted
from notegrove.formats.json_kinds import JsonKind, json_kind
from notegrove.formats.json_records import LINES_SUFFIXES, STARTS_JSON

SAMPLE = 8_192
_TEXT_SUFFIXES = (".txt", ".text", ".log", ".rst", ".org", ".adoc")
_HTML = re.compile(
    r"(?is)[\s\ufeff]*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+"
    r"<(?:!doctype html|html|head|body|div|p|h[1-6]|table|meta)[\s>]"
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_CODE = re.compile(r"[{}<>=_;\\$]|\w\(|[A-Za-z\d+/]{40}")
_MARKDOWN = re.compile(r"\A---\n\w+:|^#{1,3} \S.*\n\n", re.MULTILINE)
# Of the characters of prose, fewer than this share are those of programs and settings.
CODE_SHARE = 0.005
_UNKNOWN = "it is of no kind that notegrove reads"
_LOCKED = "it needs a password, or is of Word's older kind; save it as docx without one"
_OLDER_OFFICE = "it is an older Office file; save it as docx, PDF or CSV"
_OTHER_OFFICE = {
    "xl/": "a spreadsheet; save it as CSV",
    "ppt/": "a presentation; save it as PDF",
    "mimetype": "an OpenDocument file or an e-book; save it as docx or PDF",
}


@dataclass(frozen=True)
class DocumentKind:
    name: str
    read: Callable[[File], Document]


MARKDOWN = DocumentKind("Markdown", markdown.read_markdown)
Kind = DocumentKind | JsonKind | Literal["zip", "zstd", "export"]


def recognise(file: File) -> Kind:
    """Raises with the cause if it cannot be read. The larger libraries load only when they are needed."""
    with file.path.open("rb") as opened:
        start = opened.read(SAMPLE)
    suffix = file.name.suffix.lower()
    if re.match(rb"\s*%PDF-", start) or (suffix == ".pdf" and b"%PDF-" in start[:1024]):
        from notegrove.formats.documents.pdf import read_pdf

        return DocumentKind("PDF", read_pdf)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_kind(file)
    if start.startswith(b"\x28\xb5\x2f\xfd"):
        return "zstd"
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise (
            InvalidRequest(_LOCKED)
            if suffix == ".docx"
            else NotWanted(_OLDER_OFFICE if suffix in (".doc", ".xls", ".ppt") else _UNKNOWN)
        )
    if suffix in markdown.SUFFIXES:
        return MARKDOWN
    return _text_kind(file, suffix)


def _zip_kind(file: File) -> Kind:
    from notegrove.formats.documents.word import is_word, read_word

    with open_zip(file) as archive:
        names = archive.namelist()
        if "[Content_Types].xml" in names and is_word(archive):
            return DocumentKind("docx", read_word)
    for start, what in _OTHER_OFFICE.items():
        if {"[Content_Types].xml", "mimetype"}.intersection(names) and any(
            name.startswith(start) for name in names
        ):
            raise NotWanted(f"it is {what}")
    return "zip"


def _text_kind(file: File, suffix: str) -> Kind:
    try:
        with open_text(file.path, file.encoding) as opened:
            start = opened.read(SAMPLE).rstrip("\x00\x1a")
    except UnicodeError:
        start = "\x00"
    if STARTS_JSON.match(start) or suffix in (".json", *LINES_SUFFIXES):
        return "export" if is_export(file.path, file.encoding) else json_kind(file)
    is_binary = _CONTROL.search(start) or (
        is_damaged(start) and suffix not in (*_TEXT_SUFFIXES, *table.SUFFIXES, *html.SUFFIXES)
    )
    if _HTML.match(start) or (suffix in html.SUFFIXES and not is_binary):
        return DocumentKind("HTML", html.read_html)
    if suffix in (".pdf", ".docx", ".zip") and (is_binary or len(start.split()) < 20):
        raise InvalidRequest(f"it is damaged, or not the {suffix[1:]} file that its name says")
    if is_binary:
        raise NotWanted(_UNKNOWN)
    if start.startswith("{\\rtf"):
        raise NotWanted("it is RTF; save it as docx")
    if suffix in table.SUFFIXES or table.looks_like_table(start):
        return DocumentKind("CSV", table.read_table)
    if not (file.is_named or suffix in _TEXT_SUFFIXES or len(_CODE.findall(start)) < CODE_SHARE * len(start)):
        raise NotWanted("it looks like a program or its settings; name it by itself to import it as text")
    return MARKDOWN if _MARKDOWN.search(start) else DocumentKind("text", plain.read_plain)
