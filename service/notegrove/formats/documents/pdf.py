"""PDF. A page is cut into passages, under the bookmarks before it."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from pypdf import PdfReader

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.documents.document import Document, Outline, Passage, pieces, unwrapped
from notegrove.formats.files import File
from notegrove.language.text import normalised, one_line

MEGABYTES, PAGES = 500, 5_000
# A line is a running header or footer if it stands this near an edge, on half the pages and at least these.
EDGE_LINES, FEWEST_REPEATS = 2, 3
_PAGE_NUMBER = re.compile(
    r"(?i)\b(?:page|p\.|seite|página|pagina) ?\d{1,4}\b|第 ?\d{1,4} ?页"
    r"|^\W{0,3}\d{1,4}(?= ?(?:/|of) ?\d{1,4}$|\W{0,3}$)"
    r"|(?<=[|·–—-] )\d{1,4}$"
)
_NO_DIGIT = r"\D"
_LIGATURE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")

# It remarks on every flaw that it reads past.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read_pdf(file: File) -> Document:
    file.check_size(MEGABYTES, "PDF")
    with file.path.open("rb") as opened:
        reader = PdfReader(opened)
        if reader.is_encrypted and not reader.decrypt(""):
            raise InvalidRequest("it needs a password; save a copy without one")
        if len(reader.pages) > PAGES:
            raise InvalidRequest(f"it has over {PAGES:,} pages, the limit for PDF; split it")
        pages = []
        for page in reader.pages:
            text = _LIGATURE.sub(lambda found: normalised("NFKC", found[0]), page.extract_text())
            pages.append([tidy for line in text.replace("\0", "").splitlines() if (tidy := one_line(line))])
            # The reader would keep every picture that it has met.
            reader.resolved_objects.clear()
        if not any(pages):
            raise InvalidRequest("it has no text, and is probably a scan; run it through OCR first")
        bookmarks: defaultdict[int | None, list[tuple[int, str]]] = defaultdict(list)
        for level, bookmark in _flattened(reader.outline):
            bookmarks[reader.get_destination_page_number(bookmark)].append(
                (level, one_line(str(bookmark.title)))
            )
        title = reader.metadata and reader.metadata.title
    document = Document(_passages(_without_running_lines(pages), bookmarks), str(title or "") or None)
    if blank := [str(number) for number, lines in enumerate(pages, 1) if not lines]:
        listed = ", ".join(blank[:20]) + ", …" * (len(blank) > 20)
        document.left_out.append(f"no text on page {listed}, which may be scanned")
    return document


def _flattened(outline: list[Any], level: int = 0) -> Iterator[tuple[int, Any]]:
    for entry in outline:
        yield from _flattened(entry, level + 1) if isinstance(entry, list) else [(level, entry)]


def _without_running_lines(pages: list[list[str]]) -> Iterator[list[str]]:
    """A running line is kept where it first stands, unless it is only the page's number."""

    def edges(page: int) -> Iterator[tuple[int, str]]:
        """Each line near an edge as it is, and with what could be the page's number counted from this page."""
        for at, line in enumerate(pages[page]):
            if at < EDGE_LINES or at >= len(pages[page]) - EDGE_LINES:
                yield at, line
                yield (
                    at,
                    _PAGE_NUMBER.sub(lambda found: f"\0{int(re.sub(_NO_DIGIT, '', found[0])) - page}", line),
                )

    counts = Counter(shape for page in range(len(pages)) for shape in {shape for _, shape in edges(page)})
    least = max(FEWEST_REPEATS, len(pages) / 2)
    seen: set[str] = set()
    for page, lines in enumerate(pages):
        running = {at: shape for at, shape in edges(page) if counts[shape] >= least}
        dropped = {
            at for at, shape in running.items() if shape in seen or not re.search(r"[^\W\d]{3}", shape)
        }
        seen.update(running.values())
        yield [line for at, line in enumerate(lines) if at not in dropped]


def _passages(
    pages: Iterator[list[str]], bookmarks: dict[int | None, list[tuple[int, str]]]
) -> Iterator[Passage]:
    outline = Outline()
    for at, lines in enumerate(pages):
        start = 0
        for level, title in [*bookmarks.get(at, ()), (-1, "")]:
            # A section starts at its title, if the page shows that.
            end = len(lines) if level < 0 else lines.index(title, start) if title in lines[start:] else start
            yield from (
                Passage(piece, outline.titles, page=at + 1) for piece in pieces(unwrapped(lines[start:end]))
            )
            if level >= 0:
                outline.enter(level, title)
            start = end + (lines[end : end + 1] == [title] and end + 1 < len(lines))
