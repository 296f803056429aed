"""Finds where a list of turns joins the conversation that is known."""

from collections.abc import Sequence
from itertools import takewhile


def joining(known: Sequence[str], sent: Sequence[str]) -> tuple[int, int]:
    """The position that the first turn sent has in the conversation, and how many of them are known.

    A caller may send the whole history, perhaps with its end rewritten, or its latest part, or only what is new.
    """
    from_start = sum(takewhile(bool, map(str.__eq__, known, sent)))
    overlap = _overlap(known, sent)
    if from_start > overlap or from_start == len(known):
        return 0, from_start
    return len(known) - overlap, overlap


def _overlap(known: Sequence[str], sent: Sequence[str]) -> int:
    """The longest end of one that the other starts with, by the prefix function of both."""
    turns = [*sent, None, *known]
    lengths = [0] * len(turns)
    for at in range(1, len(turns)):
        length = lengths[at - 1]
        while length and turns[at] != turns[length]:
            length = lengths[length - 1]
        lengths[at] = length + (turns[at] == turns[length])
    return lengths[-1]
