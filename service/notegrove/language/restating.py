"""Finds the answer in a sentence that repeats its question. Small models write those, however they are asked."""

import re

from notegrove.language.text import stem, words
from notegrove.language.wordlists import STOP_WORDS, word_set

_AUXILIARIES = word_set("am is are was were do does did has have had")
_ARTICLES = word_set("a an the")
_ASKS = re.compile(r"(?:\w+ )?(?:what|which|who|when|where|why|how)\b", re.IGNORECASE)
_JOINT = re.compile(r"^(?:(?:is|are|was|were|that|on) )+")


def without_question(answer: str, question: str) -> str:
    """Asked what Ana bought at the fair, "Ana bought a kite at the fair" becomes "a kite".

    Only the question's own words are cut, in its own order, so a "not" or a "before" always stays.
    """
    asked = list(words(question))
    subject_at = next((at + 1 for at, word in enumerate(asked) if word in _AUXILIARIES), None)
    # A choice is answered with some of its own words.
    if subject_at is None or "or" in asked or not _ASKS.match(question):
        return answer
    clause, said = _stems(asked[subject_at:]), answer.split()
    head = _longest_run(said, clause)
    # With no verb in it, the start may be part of a name.
    if head < 2 or not said[head - 1].islower():
        return answer
    rest, unsaid = said[head:], clause[len(_stems(said[:head])) :]
    tail = _longest_run(rest[::-1], unsaid[::-1], backwards=True)
    # "Grateful for", with its object cut off, would say less than the whole.
    if 1 < tail < len(rest) and rest[-tail - 1].lower() not in STOP_WORDS:
        rest = rest[:-tail]
    return _JOINT.sub("", " ".join(rest)).strip(",:. ") or answer


def _stems(pieces: list[str]) -> list[str]:
    return [stem(word) for word in words(" ".join(pieces)) if word not in _AUXILIARIES | _ARTICLES]


def _longest_run(pieces: list[str], clause: list[str], backwards: bool = False) -> int:
    """How many of the pieces spell the start of the clause."""
    count = matched = 0
    for at, piece in enumerate(pieces, 1):
        stems = _stems([piece])[:: -1 if backwards else 1]
        if stems != clause[matched : matched + len(stems)]:
            break
        if stems:
            count, matched = at, matched + len(stems)
    return count
