"""Sets each label's threshold on the held-out lines, with the converted model."""

from collections import defaultdict
from dataclasses import dataclass

from notegrove.domain.proposals import End, orders
from notegrove.providers.reader.model import ReaderModel
from notegrove.providers.reader.windows import Earlier, Window
from training.examples import turns_of
from training.lines import SPEAKER, UNNAMED, Line

THRESHOLDS = (0.8, 0.9, 0.95)
# The lowest threshold that reaches the first precision is taken. With none that reaches the second, it is off.
WANTED_PRECISION, LEAST_PRECISION = 0.8, 0.75
# Real chat has far more passing remarks than the lines do, and most tastes that are read below this are such.
TASTE_THRESHOLD, TASTES = 0.9, ("likes", "dislikes")
# An ending takes effect only on a fact that holds, and one that is missed leaves a wrong fact.
ENDING_THRESHOLD = 0.25


@dataclass(frozen=True)
class Measured:
    threshold: float
    precision: float
    recall: float
    facts: int


def measure(model: ReaderModel, lines: list[Line]) -> dict[str, Measured]:
    """By relation, for its assertions and endings together."""
    said: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    counts: dict[str, int] = defaultdict(int)
    for line in lines:
        *earlier, (text, _) = turns_of(line)
        [window] = model.sift([Window(text, tuple(Earlier(*turn, "") for turn in earlier))])
        names = {SPEAKER: "", UNNAMED: None} | {at: each.words for at, each in enumerate(line.mentions)}
        right = [(f.sign == "-", f.relation, names[f.source], names[f.target]) for f in line.facts]
        for fact in right:
            counts[fact[1]] += 1
        for proposal in model.read(window) if window else ():
            is_right = any(
                (ended, relation) == (proposal.ended, proposal.relation)
                and _is(one, source)
                and _is(other, target)
                for ended, relation, source, target in right
                for one, other in orders(proposal.source, relation, proposal.target)
            )
            said[proposal.relation].append((proposal.confidence, is_right))
    return {relation: _best(said[relation], count, relation) for relation, count in counts.items()}


def _is(end: End | None, words: str | None) -> bool:
    """An article more or less makes no other name."""
    if not (end and end.words and words):
        return (end and end.words) == words
    shorter, longer = sorted((end.words.lower(), words.lower()), key=len)
    return shorter in longer and len(longer) <= 2 * len(shorter)


def _best(said: list[tuple[float, bool]], facts: int, relation: str) -> Measured:
    options = []
    for threshold in THRESHOLDS[THRESHOLDS.index(TASTE_THRESHOLD) if relation in TASTES else 0 :]:
        kept = [is_right for confidence, is_right in said if confidence >= threshold]
        options.append(Measured(threshold, sum(kept) / max(1, len(kept)), min(1, sum(kept) / facts), facts))
    return max(options, key=lambda option: min(option.precision, WANTED_PRECISION))
