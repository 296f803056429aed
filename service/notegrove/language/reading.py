"""Reads a query: its terms, the dates that it names, and the kind of answer that it wants."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from notegrove.contract import limits
from notegrove.language.compounds import search_terms
from notegrove.language.dates import Span, find_dates, past_weekdays
from notegrove.language.text import fold, possible_names, terms

# Lucene refuses more than 1,024 clauses, and slows down long before.
MOST_TERMS = 200
MOST_DATE_TERMS = 50
MOST_IDS = 10

_WANTS_TIME = re.compile(
    r"^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|date|day)\b|什么时候|何时|哪一?[天年]|几[月号]|多久"
)
_FIRST_PERSON = re.compile(r"\b(?:i|my|me|we|our)\b|我")
_PERSONAL = re.compile(r"\b(?:i|my|me)\b|我(?!们)")
_WANTS_NUMBER = re.compile(r"\bhow (?:many|much|long|old|often)\b|多少|几[个次岁只]")


@dataclass(frozen=True)
class Reading:
    text: str
    """The query, folded."""
    terms: list[str]
    dates: list[Span]
    wants_time: bool
    wants_number: bool
    looks_back: bool
    """It names a date that is over, so it is not asking for the present."""

    ids: list[str] = field(default_factory=list)
    """What in it could be the id of a note."""

    @cached_property
    def names(self) -> set[str]:
        """The key of whatever in it could be a name."""
        return possible_names(self.text)

    @property
    def is_first_person(self) -> bool:
        return bool(_FIRST_PERSON.search(self.text))

    @property
    def is_personal(self) -> bool:
        """ "We" may take in the assistant, and "I" cannot."""
        return bool(_PERSONAL.search(self.text))

    def index_terms(self) -> list[str]:
        """What to look up: the words, and each date as a note's own or as one that it names."""
        days = [term for span in self.dates[:3] for term in span.terms()][-MOST_DATE_TERMS:]
        return [*self.terms, *days, *(f"@{term}" for term in days)]


def read_query(query: str, today: date) -> Reading:
    text = rest = fold(query)
    dates = find_dates(query, today)
    for span in dates:
        # Notes hold a year as a word, and other dates as terms of their own.
        if span.relative or span.days <= 31:
            rest = rest.replace(span.phrase, " ")
    # A weekday stays among the terms, as a note may name it too.
    dates = dates or past_weekdays(query, today)
    # What was said last matters most in a long query.
    further = sorted(
        set(search_terms(query))
        - set(terms(query))
        - set(search_terms(" ".join(span.phrase for span in dates)))
    )
    found = list(dict.fromkeys(reversed(terms(rest) + further)))[:MOST_TERMS]
    wants = bool(_WANTS_TIME.search(text)), bool(_WANTS_NUMBER.search(text))
    return Reading(text, found, dates, *wants, any(span.last < today for span in dates), _possible_ids(query))


def _possible_ids(query: str) -> list[str]:
    """The query if it is one word, and else its longer words that mix letters and digits."""
    tokens = [token.rstrip(".:") for token in re.findall(r"\w[\w.:@-]*", query)]
    if len(tokens) > 1:
        tokens = [
            token
            for token in tokens
            if len(token) > 5 and re.search(r"\d", token) and re.search("[a-zA-Z]", token)
        ]
    return [token for token in tokens if len(token) <= limits.NAME_CHARACTERS][:MOST_IDS]
