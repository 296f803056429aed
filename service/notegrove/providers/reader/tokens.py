"""What the network is shown of a text and the turns before it, in training and in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# The segment of a token: the text that is read, or an earlier turn of the same speaker or of another.
READ, OWN, OTHERS = 0, 1, 2
OUTSIDE, BEGINS, INSIDE = 0, 1, 2
START_ID, PAD_ID, END_ID = 0, 1, 2
MOST_TOKENS = {READ: 200, OWN: 56, OTHERS: 44}


@dataclass(frozen=True)
class Tokens:
    """The first stands for the speaker, and the last for an end that the text does not name."""

    ids: list[int]
    segments: list[int]
    places: list[tuple[int, int, int]]
    """The number of each token's turn, and its start and end there. Markers have no width."""


def tokenise(tokenizer: "Tokenizer", turns: Sequence[tuple[str, int]]) -> Tokens:
    """Each turn comes with its segment. Of a long one, the end is kept."""
    tokens = Tokens([START_ID], [READ], [(len(turns) - 1, 0, 0)])
    for number, (text, segment) in enumerate(turns):
        encoding = tokenizer.encode(text, add_special_tokens=False)
        pieces = list(zip(encoding.ids, encoding.tokens, encoding.offsets, strict=True))
        for token_id, piece, (start, end) in pieces[-MOST_TOKENS[segment] :]:
            tokens.ids.append(token_id)
            # A lone word-start mark is given the offsets of the character after it.
            tokens.places.append((number, start, start if piece == "▁" else end))
        tokens.ids.append(END_ID)
        tokens.places.append((number, len(text), len(text)))
        tokens.segments.extend([segment] * (len(tokens.ids) - len(tokens.segments)))
    return tokens


def tagged_spans(tags: Sequence[int], tokens: Tokens) -> list[tuple[int, int]]:
    """The first and last token of each mention."""
    spans: list[tuple[int, int]] = []
    is_open = False
    for at, (tag, token_id, (_, start, end)) in enumerate(zip(tags, tokens.ids, tokens.places, strict=False)):
        if tag == OUTSIDE or token_id in (START_ID, END_ID):
            is_open = False
        elif start < end:
            first = spans.pop()[0] if is_open and tag == INSIDE else at
            spans.append((first, at))
            is_open = True
    return spans
