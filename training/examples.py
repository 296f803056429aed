"""A line as tokens, with what the network should say of them."""

from dataclasses import dataclass

from tokenizers import Tokenizer

from notegrove.domain.proposals import orders
from notegrove.providers.reader.network import TRIMS
from notegrove.providers.reader.tokens import BEGINS, INSIDE, OTHERS, OUTSIDE, OWN, READ, Tokens, tokenise
from training.lines import ENDS, OTHERS_TURN, OWN_TURN, SPEAKER, TYPES, UNNAMED, Line, Mention

LABELS = [*ENDS, *(f"-{relation}" for relation in ENDS if relation != "same_as"), "+"]
SEGMENTS = {"": READ, OWN_TURN: OWN, OTHERS_TURN: OTHERS}
IGNORED = -100


@dataclass(frozen=True)
class Span:
    first: int
    last: int
    type: int = IGNORED
    trim_start: int = IGNORED
    trim_end: int = IGNORED
    words: str = ""


@dataclass(frozen=True)
class Example:
    tokens: Tokens
    tags: list[int]
    spans: list[Span]
    """The speaker, the unnamed end, and then the mentions."""
    facts: set[tuple[int, int, int]]
    """Source, target and label."""
    repeats: set[tuple[int, int, int]]
    """The same facts between other mentions of the same words, which are neither right nor wrong."""


def turns_of(line: Line) -> list[tuple[str, int]]:
    return [(turn.text, SEGMENTS[turn.ending]) for turn in line.turns]


def example(tokenizer: Tokenizer, line: Line) -> Example:
    tokens = tokenise(tokenizer, turns_of(line))
    end = len(tokens.ids) - 1
    spans, tags = [Span(0, 0, words="\0"), Span(end, end, words="\1")], [OUTSIDE] * len(tokens.ids)
    positions: dict[int | str, int] = {SPEAKER: 0, UNNAMED: 1}
    for number, span in enumerate(_spans(line, tokens)):
        if span:
            positions[number] = len(spans)
            spans.append(span)
            tags[span.first : span.last + 1] = [BEGINS] + [INSIDE] * (span.last - span.first)
    facts = set()
    for sign, source, relation, target in line.facts:
        if source in positions and target in positions:
            ends = positions[source], positions[target]
            for label in (relation, "+") if sign == "+" else (sign + relation,):
                for one, other in orders(ends[0], relation, ends[1]):
                    facts.add((one, other, LABELS.index(label)))
    alike = [[at for at, other in enumerate(spans) if other.words == span.words] for span in spans]
    repeats = {(i, j, label) for one, other, label in facts for i in alike[one] for j in alike[other]}
    return Example(tokens, tags, spans, facts, repeats - facts)


def _spans(line: Line, tokens: Tokens) -> list[Span | None]:
    """None for a mention in the part of a long turn that was cut off."""
    spans = []
    for number, turn in enumerate(line.turns):
        end = 0
        for piece in turn.pieces:
            start, end = end, end + len(piece if isinstance(piece, str) else piece.words)
            if isinstance(piece, Mention):
                covering = [
                    at
                    for at, (of_turn, begins, ends) in enumerate(tokens.places)
                    if of_turn == number and max(begins, start) < min(ends, end)
                ]
                spans.append(_span(piece, covering, tokens, start, end) if covering else None)
    return spans


def _span(mention: Mention, covering: list[int], tokens: Tokens, start: int, end: int) -> Span:
    first, last = covering[0], covering[-1]
    trims = start - tokens.places[first][1], tokens.places[last][2] - end
    trim_start, trim_end = (trim if 0 <= trim < TRIMS else IGNORED for trim in trims)
    return Span(first, last, TYPES.index(mention.type), trim_start, trim_end, mention.words.lower())
