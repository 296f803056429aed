"""Further search terms for words that are made of others: camelCase, dotted tokens and Germanic compounds."""

import re

from notegrove.language.text import LONGEST_TERM, fold, stem, terms, words
from notegrove.language.wordlists import STOP_WORDS, word_set

SHORTEST_HEAD, SHORTEST_TAIL = 4, 3

_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_DOTTED = re.compile(r"(?<![a-z0-9])(?:v(?=\d))?+([a-z0-9]++(?:\.[a-z0-9]++)+)")
# German, Dutch and the Nordic languages write compounds as one word. These words tell them from English.
_COMPOUNDING_WORDS = word_set("""
    der das und ist nicht ein eine einen einem einer im auf dem zum zur von bei ich wir sie sind wird wurde mein meine
    die den des hat mit nach noch auch wie wo heute morgen
    het een niet zijn voor ik och att inte jag og ikke jeg
""")
_COMPOUNDING_LETTERS = re.compile("[äöüßåø]", re.IGNORECASE)
_ENGLISH_WORDS = STOP_WORDS - word_set("a all also am an her in is me of so was we will at for i")


def search_terms(text: str) -> list[str]:
    """The plain terms, the parts of camelCase names, and tokens such as 2.4.1 or config.yaml as a whole."""
    humped = (parts for word in _ASCII_WORD.findall(text) if len(parts := _HUMP.split(word)) > 1)
    dotted = (token for token in _DOTTED.findall(fold(text)) if _is_token(token))
    return [*terms(text), *terms(" ".join(part for parts in humped for part in parts)), *dotted]


def _is_token(dotted: str) -> bool:
    """Not an abbreviation such as e.g. or p.m."""
    return len(dotted) <= 2 * LONGEST_TERM and re.search(r"\d|\w\w", dotted) is not None


def compound_parts(text: str) -> list[str]:
    """Every start and end that a long word could have been joined from, as no dictionary says which are words."""
    found = dict.fromkeys(words(text))
    if _COMPOUNDING_WORDS.isdisjoint(found) and not _COMPOUNDING_LETTERS.search(text):
        return []
    if len(_ENGLISH_WORDS.intersection(found)) >= max(1, len(_COMPOUNDING_WORDS.intersection(found))):
        return []
    parts = []
    for word in found:
        if word.isascii() and word.isalpha() and len(word) <= LONGEST_TERM:
            parts += [word[:at] for at in range(SHORTEST_HEAD, len(word) - SHORTEST_TAIL + 1)]
            parts += [word[at:] for at in range(SHORTEST_TAIL, len(word) - SHORTEST_TAIL + 1)]
    return list(dict.fromkeys(map(stem, parts)))
