"""What a note says that it is about, in its first line, and where another text names that."""

import re

from notegrove.language.text import name_key

LONGEST_HEADING = 100
MOST_PIECES = 7
READ_CHARACTERS = 1_000

# "Laie, Hawaii" and "Always (2011 film)" are called by their first part.
_HEADING = re.compile(r"[#*=\s]{0,12}(?:The )?([^\n(（]+?)[*=# \t]{0,9}(?:(?:, | ?[(（])[^\n]*)?\r?\n\s*\S")
_PIECE = re.compile(r"\w+|\S")


def heading_key(content: str) -> str | None:
    first = content[: LONGEST_HEADING + 1].partition("\n")[0].rstrip()
    found = _HEADING.match(content[: LONGEST_HEADING + 10])
    # A greeting or a sentence is no heading, and an abbreviation such as "Jr." ends none.
    is_sentence = re.search(r"[?:,;。？：，！]$|[.!]$", first) and not re.search(
        r"\b[A-Z][a-z]{0,3}\.$", first
    )
    return name_key(found[1]) or None if found and len(first) <= LONGEST_HEADING and not is_sentence else None


def capitalised_keys(text: str) -> set[str]:
    """The key of each short run of words that starts with a capital and does not end in a lower-case word."""
    pieces = list(_PIECE.finditer(text, 0, READ_CHARACTERS))
    return {
        name_key(text[first.start() : last.end()])
        for at, first in enumerate(pieces)
        if first[0][0].isupper()
        for last in pieces[at : at + MOST_PIECES]
        if last[0][0].isupper() or last[0][0].isdigit()
    }
