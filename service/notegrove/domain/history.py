"""Finds where a list of turns joins the conversation that is known."""

from collections.abc import Sequence
from itertools import product, takewhile

# A caller may rewrite this many of the last turns, and put this many before a window, such as a summary.
SLACK = 2


def joining(known: Sequence[str], sent: Sequence[str]) -> tuple[int, int]:
    """How many of the known turns stand before the new ones, and how many of those sent are not new.

    A caller may send the whole history, perhaps with its end rewritten, or its latest part, or only what is new.
    One turn that matches by itself, anywhere but at the end, was only said again.
    """
    from_start = sum(takewhile(bool, map(str.__eq__, known, sent)))
    ways = [(from_start, from_start, from_start)] if from_start > 1 else []
    for cut, lead in product(range(min(SLACK, len(known)) + 1), range(SLACK + 1)):
        overlap = _overlap(known[: len(known) - cut], sent[lead:])
        if overlap > 1 or not (cut or lead):
            ways.append((overlap, len(known) - cut, lead + overlap))
    return max(ways, key=lambda way: way[0])[1:]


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
