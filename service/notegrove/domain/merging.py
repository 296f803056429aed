"""Puts the hits of several namespaces into one order."""

from collections.abc import Sequence

from notegrove.domain.candidates import Scored
from notegrove.domain.ranking import WEIGHTS

# These mean the same in any namespace. The others compare a note with its namespace's best, however poor that is.
_ABSOLUTE = ("standing", "expected", "fact", "date", "role", "freshness", "exact_token", "id")


def merged(rankings: Sequence[list[Scored]]) -> list[Scored]:
    """Each keeps its order, and is shifted to where its best hit stands on a scale that all share."""
    if len(rankings) == 1:
        return rankings[0]
    for ranked in filter(None, rankings):
        shift = max(map(_worth, ranked)) - max(scored.score for scored in ranked)
        for scored in ranked:
            scored.add("namespace", shift)
    return sorted((scored for ranked in rankings for scored in ranked), key=lambda scored: -scored.score)


def _worth(scored: Scored) -> float:
    match = WEIGHTS["meaning"] * scored.candidate.similarity + WEIGHTS["words"] * scored.coverage
    return match + sum(scored.signals.get(name, 0.0) for name in _ABSOLUTE)
