"""HTML. A block of text or a table's row is a passage, under the headings before it."""

from collections.abc import Iterator

from lxml import etree, html

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.decoding import read_text
from notegrove.formats.documents.document import LONGEST_HEADING, Document, Outline, Passage, labelled, pieces
from notegrove.formats.files import File
from notegrove.language.text import one_line

MEGABYTES = 32
SUFFIXES = (".html", ".htm", ".xhtml")
WIDEST_SPAN = 50
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "li", "main", "ol", "p", "pre"),
    *("section", "summary", "table", "td", "th", "tr", "ul"),
}
_BREAKS = ("br", "dd")
_NOT_CONTENT = ("head", "script", "style", "noscript", "template", "svg", "select", "nav")


def read_html(file: File) -> Document:
    file.check_size(MEGABYTES, "HTML")
    return html_document(read_text(file.path, file.encoding))


def html_document(markup: str) -> Document:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = html.document_fromstring(markup.encode(), parser)
    except etree.ParserError:
        return Document([])
    if any("depth" in error.message.lower() for error in parser.error_log):
        raise InvalidRequest("its elements are nested too deeply")
    title = one_line(root.findtext("head/title") or "")
    # Word's paragraph in the style Title.
    title = title or next((_text_of(each) for each in root.iter("h1") if each.get("class") == "title"), "")
    for element in [each for each in root.iterdescendants() if _is_no_content(each)]:
        element.drop_tree()
    return Document(_passages(root), title or None)


def _is_no_content(element: html.HtmlElement) -> bool:
    if element.tag == "footer":
        return next(element.iterancestors("article", "main", "blockquote"), None) is None
    is_hidden = element.get("hidden", "until-found") != "until-found" and element.tag != "body"
    return is_hidden or element.tag in _NOT_CONTENT or element.get("role") in ("navigation", "contentinfo")


def _passages(root: html.HtmlElement) -> Iterator[Passage]:
    outline, walk = Outline(), etree.iterwalk(root, events=("start", "end"))
    said: list[str] = []
    verbatim = 0
    # A heading with nothing below it says something too.
    bare: Passage | None = None
    for event, element in walk:
        tag, is_start = str(element.tag), event == "start"
        found: list[Passage] = []
        if tag in _BLOCKS and said:
            text = (
                "".join(said)
                if verbatim
                else "\n".join(filter(None, map(one_line, "".join(said).split("\0"))))
            )
            found, said = [Passage(piece, outline.titles) for piece in pieces(text.replace("\0", "\n"))], []
        verbatim += (1 if is_start else -1) * (tag == "pre")
        rows = (
            list(_rows(element, outline.titles))
            if is_start and tag == "table" and _is_data(element)
            else None
        )
        if found or rows:
            bare = None
            yield from (*found, *(rows or ()))
        if not is_start:
            said.append(element.tail or "")
        elif tag in _HEADINGS:
            above = outline.titles
            outline.enter(_HEADINGS[tag], title := _text_of(element))
            if bare and len(outline.titles) <= len(above):
                yield bare
            bare = Passage(title, outline.titles[:-1]) if title else None
            walk.skip_subtree()
        elif rows is not None:
            walk.skip_subtree()
        else:
            said.append("\0" * (tag in _BREAKS) + (element.text or ""))
    if bare:
        yield bare


def _is_data(table: html.HtmlElement) -> bool:
    """Others only lay a page out."""
    is_layout = (
        table.get("role") == "presentation"
        or next(table.iterdescendants("table", *_HEADINGS), None) is not None
    )
    rows = [] if is_layout else list(table.iter("tr"))
    return len(rows) > 1 and any(len(row) > 1 for row in rows)


def _rows(table: html.HtmlElement, headings: tuple[str, ...]) -> Iterator[Passage]:
    if (caption := table.find("caption")) is not None:
        headings = (*headings, _text_of(caption))
    rows = list(table.iter("tr"))
    grid = list(_grid(rows))
    # A first row that is one cell is the table's title.
    start = int(len(rows[0]) == 1 and len(rows) > 2)
    headings, header = (*headings, *grid[0][:start]), grid[start]
    above = headings
    tags = [[cell.tag for cell in row] for row in rows[start:]]
    if all(row[:1] == ["th"] and row[1:] == ["td"] for row in tags):
        texts = [labelled(cells[:1], cells[1:]) for cells in grid[start:]]
    elif len(header) == 2 and "th" not in tags[0]:
        # Nothing says whether the first row names the columns or is a pair like the rest. This reads well as both.
        headings, texts = (
            (*headings, " | ".join(header)[:LONGEST_HEADING]),
            [" | ".join(cells) for cells in grid[start + 1 :]],
        )
    else:
        texts = [labelled(header, cells) for cells in grid[start + 1 :]]
    # A first row that names no columns, or that nothing follows, must not be lost.
    if not any(text.strip(" |") for text in texts) or any(len(cell) > LONGEST_HEADING for cell in header):
        yield from (Passage(piece, above) for piece in pieces("\n".join(header)))
    numbered = enumerate(texts, len(rows) - len(texts) + 1)
    yield from (Passage(text, headings, row=number) for number, text in numbered if text.strip(" |"))


def _grid(rows: list[html.HtmlElement]) -> Iterator[list[str]]:
    """A cell that spans rows stands in each of them, so that no later cell slips into another column."""
    hanging: dict[int, tuple[str, int]] = {}
    for row in rows:
        cells = {column: text for column, (text, _) in hanging.items()}
        hanging = {column: (text, left - 1) for column, (text, left) in hanging.items() if left > 1}
        column = 0
        for cell in row.iterchildren("td", "th"):
            for further in range(_span(cell, "colspan")):
                while column in cells:
                    column += 1
                cells[column] = "" if further and cell.tag == "td" else _text_of(cell)
                if (down := _span(cell, "rowspan")) > 1:
                    hanging[column] = cells[column], down - 1
        yield [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]


def _span(cell: html.HtmlElement, name: str) -> int:
    written = cell.get(name, "").strip()
    return max(1, min(WIDEST_SPAN, int(written[:4]))) if written.isdecimal() else 1


def _text_of(element: html.HtmlElement) -> str:
    said = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        gap = " " * (inner.tag in _BLOCKS or inner.tag in _BREAKS)
        said.append(gap + ((inner.text if event == "start" else inner is not element and inner.tail) or ""))
    return one_line("".join(said))
