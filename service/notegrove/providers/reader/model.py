"""Runs the converted reader, and turns its scores into proposals."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from notegrove.domain.proposals import EITHER_WAY, SPEAKER, End, Proposal, lead
from notegrove.language.text import sentence_around, whole_words
from notegrove.providers.onnx_model import open_session, padded
from notegrove.providers.reader import HIDDEN
from notegrove.providers.reader.tokens import PAD_ID, READ, Tokens, tagged_spans, tokenise
from notegrove.providers.reader.windows import Window
from notegrove.providers.vocabularies import open_tokenizer

Scores = NDArray[np.float32]

# Pairs grow with the square of the mentions, and a text with more is a list or a table.
MOST_MENTIONS = 24
# How likely a mention must be to have one of the types that the relation takes.
FITTING_TYPE = 0.25
# A shorter text costs less to read and gives the gate less to go on, so its bar falls with the square of
# its length. A plain fact of a few words can score low.
CHEAP_TOKENS = 30
# To miss an "also" ends a fact that holds.
ALSO_THRESHOLD = 0.3
# The lines have few second jobs, so the particles that add one count too. An opening "Also," only changes the subject.
_ADDS = re.compile(
    r"(?<!\band)(?<=\w) also\b(?!,)|\b(?:as well|on the side)\b|\btoo\W*$|[也还]在|兼", re.IGNORECASE
)
_HELD_BESIDE = ("works_at", "works_as", "studies_at")
_SPEAKER, _UNNAMED = 0, 1


@dataclass(frozen=True)
class Card:
    """What the outputs of the trained part mean."""

    name: str
    types: list[str]
    labels: list[str]
    """A relation; with "-" its ending; and "+" for "also"."""
    ends: Mapping[str, tuple[list[str], list[str]]]
    """The types of each relation's source and target. "I" is the speaker."""
    thresholds: Mapping[str, float]
    """By label. One that has none is switched off."""
    gate: tuple[float, float]
    """From which scores on a text is read at all, and read with the turns before it."""

    @classmethod
    def load(cls, path: Path) -> "Card":
        return cls(**json.loads(path.read_text(encoding="utf-8")))


@dataclass(frozen=True)
class _Mention:
    turn: int
    start: int
    end: int
    types: dict[str, float]


class ReaderModel:
    def __init__(self, folder: Path, card: Card, threads: int) -> None:
        self._card = card
        self._tokenizer = open_tokenizer(folder / "tokenizer.json")
        self._words = folder / "words.fp16"
        self._gate, self._tagger, self._relater = (
            open_session(folder / f"{part}.onnx", threads) for part in ("gate", "tagger", "relater")
        )

    def sift(self, windows: Sequence[Window]) -> list[Window | None]:
        """Most texts state nothing, and few need the turns before them. The first layers tell which."""
        alone = [tokenise(self._tokenizer, [(window.text, READ)]) for window in windows]
        feed = self._feed(alone)
        [scores] = self._gate.run(None, {"words": feed["words"], "mask": feed["mask"]})
        bars = np.array(self._card.gate) * [[min(1, len(t.ids) / CHEAP_TOKENS) ** 2, 1] for t in alone]
        states, leans = (_sigmoid(scores) >= bars).T
        return [
            window
            if leans[at] or (states[at] and window.goes_on)
            else Window(window.text)
            if states[at]
            else None
            for at, window in enumerate(windows)
        ]

    def read(self, window: Window) -> list[Proposal]:
        turns = [*((turn.text, turn.segment) for turn in window.earlier), (window.text, READ)]
        tokens = tokenise(self._tokenizer, turns)
        feed = self._feed([tokens])
        states, tags = self._tagger.run(None, feed)
        last = len(tokens.ids) - 1
        spans = [(0, 0), (last, last), *tagged_spans(tags[0].argmax(-1).tolist(), tokens)[-MOST_MENTIONS:]]
        edges = {"first": padded([[s[0] for s in spans]], 0), "last": padded([[s[1] for s in spans]], 0)}
        [types], [trim_start], [trim_end], [scores] = self._relater.run(
            None, {"states": states, "mask": feed["mask"], **edges}
        )
        mentions = [_Mention(len(window.earlier), 0, 0, {"I": 1.0}), _Mention(len(window.earlier), 0, 0, {})]
        for at, (first, final) in list(enumerate(spans))[2:]:
            (turn, start, _), (_, _, end) = tokens.places[first], tokens.places[final]
            trimmed = start + int(trim_start[at].argmax()), end - int(trim_end[at].argmax())
            start, end = whole_words(turns[turn][0], *(trimmed if trimmed[0] < trimmed[1] else (start, end)))
            likelihoods = np.exp(types[at] - np.logaddexp.reduce(types[at])).tolist()
            mentions.append(_Mention(turn, start, end, dict(zip(self._card.types, likelihoods, strict=True))))
        return list(self._proposals(window, mentions, _sigmoid(scores)))

    def _feed(self, batch: Sequence[Tokens]) -> dict[str, Any]:
        ids = padded([tokens.ids for tokens in batch], PAD_ID)
        return {
            "words": self._vectors(ids),
            "segments": padded([tokens.segments for tokens in batch], READ),
            "mask": (ids != PAD_ID).astype(np.int64),
        }

    def _vectors(self, ids: NDArray[np.int64]) -> Scores:
        """Read row by row. Mapped, the table's 380 MB would soon all count as the process's memory."""
        rows = np.empty((ids.size, HIDDEN), np.float16)
        with self._words.open("rb", buffering=0) as table:
            for row, word in zip(rows, ids.ravel().tolist(), strict=True):
                table.seek(word * row.nbytes)
                table.readinto(row.data)
        return rows.astype(np.float32).reshape(*ids.shape, HIDDEN)

    def _proposals(self, window: Window, mentions: list[_Mention], scores: Scores) -> Iterator[Proposal]:
        labels = self._card.labels
        for label, threshold in self._card.thresholds.items():
            relation, ended = label.removeprefix("-"), label.startswith("-")
            own: NDArray[Any] = scores[..., labels.index(label)]
            opposite = relation if ended else f"-{relation}"
            if opposite in labels:
                own = own * (own > scores[..., labels.index(opposite)])
            if relation in EITHER_WAY:
                own = np.triu(own + own.T) / 2
            for pair in np.argwhere(own >= threshold).tolist():
                pair.sort(key=lambda at: at == _UNNAMED and relation in EITHER_WAY)
                if pair[0] == pair[1] or (_UNNAMED in pair and not ended):
                    continue
                sides = list(zip((mentions[at] for at in pair), self._card.ends[relation], strict=True))
                if all(
                    not one.types or sum(one.types.get(t, 0) for t in fit) >= FITTING_TYPE
                    for one, fit in sides
                ):
                    source, target = (_end(window, *side) for side in sides)
                    confidence = max(own[*pair], own[*pair[::-1]]) if relation in EITHER_WAY else own[*pair]
                    quote = _quote(window, [mention for mention, _ in sides])
                    adds = relation in _HELD_BESIDE and _ADDS.search(quote)
                    also = bool(adds or scores[*pair, labels.index("+")] > ALSO_THRESHOLD) and not ended
                    yield Proposal(source, relation, target, quote, round(float(confidence), 3), ended, also)


def _end(window: Window, mention: _Mention, fitting: list[str]) -> End | None:
    if mention.start == mention.end:
        return SPEAKER if mention.types else None
    earlier = window.earlier[mention.turn] if mention.turn < len(window.earlier) else None
    text = (earlier or window).text
    return End(
        text[mention.start : mention.end],
        max(fitting, key=lambda kind: mention.types.get(kind, 0)),
        lead(text, mention.start),
        earlier.note_id if earlier else None,
    )


def _quote(window: Window, ends: list[_Mention]) -> str:
    named = [end for end in ends if end.turn == len(window.earlier) and end.start < end.end]
    if not named:
        return window.text.strip()
    return sentence_around(window.text, min(end.start for end in named), max(end.end for end in named))


def _sigmoid(scores: Scores) -> Scores:
    return np.asarray((1 + np.tanh(scores / 2)) / 2, np.float32)
