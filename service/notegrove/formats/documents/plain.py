"""Plain text. A paragraph is a passage, however its lines were wrapped."""

from collections.abc import Iterator
from itertools import groupby

from notegrove.formats.decoding import read_text
from notegrove.formats.documents.document import Document, Passage, pieces, unwrapped
from notegrove.formats.files import File

MEGABYTES = 32


def read_plain(file: File) -> Document:
    file.check_size(MEGABYTES, "text")
    return Document(paragraphs(read_text(file.path, file.encoding)))


def paragraphs(text: str) -> Iterator[Passage]:
    numbered = enumerate(text.replace("\ufeff", "").rstrip("\x1a\x00").split("\n"), 1)
    for _, group in groupby(numbered, key=lambda pair: bool(pair[1].strip())):
        numbers, lines = zip(*group, strict=True)
        yield from (Passage(piece, line=numbers[0]) for piece in pieces(unwrapped(lines)))
