"""What the indexes hold for a note: the text of each vector, search terms, traits and scope tokens."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from notegrove.contract.fields import searched_texts
from notegrove.domain.records import KEYLESS, StoredNote
from notegrove.language.compounds import compound_parts, search_terms
from notegrove.language.dates import day_term, find_dates, month_term
from notegrove.language.text import fold, parts, terms

# Raise it when the terms, traits, scope, heading or signatures of a stored note would come out differently.
INDEX_VERSION = 4

# Stands between the terms of what the user wrote and the terms of generated attributes.
GENERATED_MARK = " | "

_ASKS_BACKWARDS = re.compile(r"[^\w?？]*+[?？]")
_SELF = re.compile(r"\b(?:i|me|my|we|our)\b|我")
_OTHER = re.compile(r"\b(?:you|your)\b|[你您]")
# A capital inside a sentence, unless a comma or a greeting shows that someone is being addressed.
_NAME = re.compile(r"(?<!\bHey)(?<!\bHi)(?<!\bThanks)(?<=[a-z]) [\"“]?[A-Z][a-z]|《")
_NUMBER = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice|second|third)\b|[两三四五六七八九十]"
)


@dataclass(frozen=True)
class Part:
    """A stretch of a note's content. The first is indexed on the note, and the others on passages."""

    start: int
    end: int
    text: str
    """What is embedded."""
    terms: str
    traits: str


def index_parts(
    note: StoredNote, limit: int | None = None, between: Callable[[], None] = lambda: None
) -> list[Part]:
    found: list[Part] = []
    for start, end in parts(note.content, limit):
        if found:
            between()
        found.append(_part(note, start, end))
    return found


def spoken(speaker: str | None, text: str) -> str:
    return f"{speaker}: {text}" if speaker else text


def _part(note: StoredNote, start: int, end: int) -> Part:
    text, day = note.content[start:end], note.time.date()
    spans = find_dates(text, day)
    found = search_terms(text)
    found += sorted(set(compound_parts(text)).difference(found))
    found += [*terms(note.speaker or ""), day_term(day), month_term(day)]
    for span in spans:
        if span.days <= 31:
            # The doubled mark tells a date that the text names from the note's own.
            found += [f"@{term}" for term in dict.fromkeys([*span.terms(), month_term(span.first)])]
    joined = " ".join(found) + (_attribute_terms(note, set(found)) if start == 0 else "")
    return Part(start, end, spoken(note.speaker, text), joined, _traits(text, dated=bool(spans)))


def _attribute_terms(note: StoredNote, known: set[str]) -> str:
    def further(*texts: str | None) -> str:
        fresh = [
            term for term in dict.fromkeys(search_terms(" ".join(filter(None, texts)))) if term not in known
        ]
        known.update(fresh)
        return " ".join(fresh)

    names = (entity.name for entity in note.entities)
    supplied = further(*searched_texts(note), *names)
    # A keyless context is a template, and keyless tags are other notes' words: as terms they cost recall.
    modelled = [*note.generated.tags, note.generated.context] if note.generated.by != KEYLESS else []
    generated = further(*note.generated.keywords, *modelled)
    return (f" {supplied}" if supplied else "") + (GENERATED_MARK + generated if generated else "")


def _traits(text: str, dated: bool) -> str:
    folded = fold(text)
    traits = {
        "question": "?" in folded,
        "asks": _ends_asking(text),
        "addresses": len(_OTHER.findall(folded)) > len(_SELF.findall(folded)),
        "name": _NAME.search(text),
        "number": _NUMBER.search(folded),
        "date": dated,
    }
    return " ".join(trait for trait, holds in traits.items() if holds)


def _ends_asking(text: str) -> bool:
    """No word follows the last question mark, but for a remark in brackets."""
    text = text.rstrip()
    endings = [text, text[: text.rfind("[") + 1]] if text.endswith("]") else [text]
    return any(_ASKS_BACKWARDS.match(ending[::-1]) for ending in endings)
