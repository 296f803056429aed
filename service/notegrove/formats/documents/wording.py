"""Words a document's passages as notes, each of which knows where it stands."""

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from notegrove.contract import limits
from notegrove.contract.characters import mended
from notegrove.contract.errors import InvalidRequest
from notegrove.formats.documents.document import LONGEST_HEADING, Document, Passage
from notegrove.formats.documents.naming import day_of, says_nothing, title_in_name
from notegrove.formats.files import File
from notegrove.formats.revising import Said
from notegrove.language.text import fold, one_line

# A cursor has room for this many.
MOST_PASSAGES = 100_000
CITED_TITLE, CITED_NAME = 120, 200


def worded(document: Document, file: File, released: Mapping[int | None, str]) -> list[Said]:
    passages = list(islice(document.passages, MOST_PASSAGES + 1))
    if len(passages) > MOST_PASSAGES:
        raise InvalidRequest(f"it has over {MOST_PASSAGES:,} passages or rows, which is the limit; split it")
    named = title_in_name(file)
    # "ines-varga.md" is better spelt by its own heading.
    tops = (passage.headings[0] for passage in passages[:2] if passage.headings)
    named = next((top for top in tops if named and _letters(top) == _letters(named)), named)
    own = (fold(file.name.stem), fold(file.name.name))
    stated = mended(one_line(document.title or ""))[:LONGEST_HEADING]

    def says_something(heading: str) -> bool:
        """A heading that repeats a name such as MEMORY.md says as little as that name."""
        return bool(heading and (named or fold(heading).split(" - ")[0] not in own))

    title = stated if says_something(stated) and not says_nothing(stated) else named
    cited = (
        file.name.name[:CITED_NAME]
        if title in (None, named)
        else f"{title!s:.{CITED_TITLE}} ({file.name.name:.{CITED_NAME}})"
    )
    # East of Greenwich, today's file is named for a day that has not begun in UTC.
    dated = {"time": min(time, datetime.now(UTC))} if (time := document.time or day_of(file)) else {}
    names = [*document.aliases, *([named[: limits.NAME_CHARACTERS]] if named and named != title else [])]

    def said(passage: Passage) -> Said:
        headings = [
            each for each in passage.headings if says_something(each) and fold(each) != fold(title or "")
        ]
        above = [*filter(None, [title]), *headings]
        place = {name: number for name in ("page", "row") if (number := getattr(passage, name))}
        about: dict[str, Any] = {
            "file": file.name.name,
            "title": title,
            "headings": list(map(mended, headings)),
        }
        cited_place = "".join(f", {name} {number}" for name, number in place.items())
        details = {
            "source": cited + cited_place,
            "metadata": {
                **document.properties,
                **{name: value for name, value in about.items() if value},
                **place,
            },
            "tags": list(document.tags),
            "keywords": [*names, *passage.links][: limits.ITEMS_PER_NOTE],
        }
        where = f"{file.label}:{passage.line}" if passage.line else file.label + cited_place
        content = f"{' > '.join(above)}: {passage.text}" if above else passage.text
        return Said(
            where, mended(content), details | dated, (passage.line and released.get(passage.line)) or None
        )

    return list(map(said, passages))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))
