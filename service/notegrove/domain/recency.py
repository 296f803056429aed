"""Of two notes that say nearly the same, the newer comes first, however small or old the gap between them."""

from difflib import SequenceMatcher

from notegrove.domain.candidates import Scored
from notegrove.language.reading import Reading
from notegrove.language.text import is_unspaced, words

CONTENDERS = 10
LEAST_SHARED_TERMS = 0.5
LEAST_SHARED_WORDING = 0.6
WIDEST_SIMILARITY_GAP = 0.35
MARGIN = 0.001


def lift_newer_twins(ranked: list[Scored], reading: Reading) -> list[Scored]:
    if reading.looks_back:
        return ranked
    top = sorted(ranked[:CONTENDERS], key=lambda scored: scored.candidate.last_said)
    vocabulary = [_own_terms(scored) for scored in top]
    asked = set(reading.terms)
    for at, newer in enumerate(top):
        for older, held in zip(top[:at], vocabulary, strict=False):
            gap = older.score - newer.score
            if (
                gap >= 0
                and _may_replace(newer, older)
                and _alike(vocabulary[at], held, asked)
                and _worded_alike(newer, older)
            ):
                newer.add("newer_twin", gap + MARGIN)
    return sorted(ranked, key=lambda scored: -scored.score)


def _own_terms(scored: Scored) -> set[str]:
    return {term for term in scored.candidate.own_terms if term[0] != "@"}


def _may_replace(newer: Scored, older: Scored) -> bool:
    new, old = newer.candidate, older.candidate
    return (
        new.last_said > old.last_said
        and new.speaker == old.speaker
        and not old.pinned
        and "asks" not in new.traits
        and ("number" in new.traits or "number" not in old.traits)
        and old.similarity - new.similarity <= WIDEST_SIMILARITY_GAP
        # A vague note does not replace the one that has the kind of answer asked for.
        and all(
            newer.signals.get(name, 0) >= older.signals.get(name, 0)
            for name in ("answer_kind", "outdated", "id")
        )
    )


def _alike(newer: set[str], older: set[str], asked: set[str]) -> bool:
    shared = 2 * len(newer & older) / (len(newer) + len(older) or 1)
    return shared >= LEAST_SHARED_TERMS and older & asked <= newer and not newer < older


def _worded_alike(*pair: Scored) -> bool:
    """A new value in the old sentence, rather than other talk of the same subject."""
    one, other = (
        [
            piece
            for word in words(scored.candidate.content)
            for piece in (word if is_unspaced(word) else [word])
        ]
        for scored in pair
    )
    return SequenceMatcher(None, one, other).ratio() >= LEAST_SHARED_WORDING
