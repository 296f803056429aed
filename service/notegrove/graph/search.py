"""Fetches the candidates of a search from the indexes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from notegrove.domain.intent import Array, Direction
from notegrove.domain.question import Question
from notegrove.domain.selection import Selection
from notegrove.graph import lucene
from notegrove.graph.database import LAST_STRING, Reader, Row, in_utc, packed
from notegrove.graph.embedders import EmbedderRecord
from notegrove.graph.found import Found, cosine
from notegrove.language.reading import Reading

LEAST_PER_INDEX = 30
MANY_PER_WANTED = 10
# From these chances that a query is a request, or asks what holds now, the index is searched with that aim too.
LEAST_REQUEST, LEAST_PRESENT = 0.2, 0.3
MOST_AIMED, EXPECTED_TERMS = 16, 16
# A superseded note is followed if it is among this many best matches by words.
SUPERSEDED_AMONG = 3
# This many of the best matches by words are compared with the query's vector. Any other note that the vector
# index did not return is taken to be this much further off, on the embedder's scale, than the last that it did.
COMPARED = 8
UNCOMPARED_GAP = 0.25
# In notes. Below this, all matches of common words are scored in a millisecond.
LARGE_STORE = 10_000
_ALL_STRINGS = ("", LAST_STRING)


@dataclass(frozen=True)
class Lookup:
    """One search of one namespace. Its first step needs no vector, so it runs while the query is embedded."""

    reader: Reader
    embedder: EmbedderRecord
    selection: Selection
    wanted: int
    explain: bool

    async def by_words(self, reading: Reading) -> Found:
        def filled(rows: list[Row]) -> Found:
            found, [row] = self._empty(), rows
            found.add_notes(row["notes"])
            found.by_words, found.leading, found.further = row["ranks"], row["leading"], row["further"]
            return found

        return await self.reader.read(
            "search.by_words",
            filled,
            varying={"words": self._holding(reading.index_terms()), "ids": reading.ids, "fetched": []},
            superseded=SUPERSEDED_AMONG,
            **self._parameters,
        )

    async def by_meaning(self, found: Found, vector: Array, question: Question) -> None:
        """Adds to what the words have found."""
        intent, selection = question.intent, self.selection
        wishes = (
            ("standing", intent.standing, intent.request >= LEAST_REQUEST),
            ("answering", intent.answering, intent.fact >= LEAST_PRESENT and not question.reading.looks_back),
        )
        aims = {name: direction for name, direction, is_wanted in wishes if direction and is_wanted}
        expected = list(intent.expected)[:EXPECTED_TERMS] if "standing" in aims else []
        await self.reader.read(
            "search.by_meaning",
            lambda rows: _add_nearest(found, rows[0], aims),
            slot=self.embedder.slot,
            vector=packed(vector),
            aims=[packed(aim.vector) for aim in aims.values()],
            varying={
                "unfiltered": [True] * (not selection.is_filtered),
                "probes": _probes(selection) if selection.is_filtered and not selection.is_narrow else [],
                "narrow": [self._scope] * selection.is_narrow,
                "excluded": selection.filters.exclude_session,
                "words": self._holding(expected),
                "fetched": list(found.notes),
                "leading": found.leading,
                "further": found.further,
            },
            layers=selection.filters.layer or ["message", "event", "rule"],
            many=MANY_PER_WANTED * self._k,
            most_aimed=MOST_AIMED,
            **self._parameters,
        )

    @property
    def _k(self) -> int:
        return max(LEAST_PER_INDEX, self.wanted)

    @cached_property
    def _scope(self) -> str:
        return lucene.within(self.reader.namespace, self.selection)

    @cached_property
    def _parameters(self) -> Row:
        own = {"k": self._k, "seeds": self._k // 2, "compared": COMPARED, "explain": self.explain}
        own |= {"scan": 4 * self._k, "timed": self.selection.is_timed, "large": LARGE_STORE}
        return self._empty().parameters | own | {"since": in_utc(self.selection.since).isoformat()}

    def _empty(self) -> Found:
        return Found(self.reader.namespace, self.embedder.scale, self.selection)

    def _holding(self, any_of: list[str]) -> list[Row]:
        if not any_of:
            return []
        words, selection = f"+{lucene.any_of('terms', any_of)}", self.selection
        here = f"{self._scope} {words}"
        anywhere = f"{words} {lucene.outside_session(self.reader.namespace, selection)}"
        return [{"here": here, "anywhere": here if selection.facets or selection.is_narrow else anywhere}]


def _probes(selection: Selection) -> list[Row]:
    """The index filters by ranges only, so each combination of values is a search of its own."""

    def ranges(values: list[str]) -> list[tuple[str, str]]:
        return [(value, value + "\0") for value in values] or [_ALL_STRINGS]

    filters = selection.filters
    sessions = ranges(filters.session)
    if left_out := filters.exclude_session:
        around = [("", left_out), (left_out + "\0", LAST_STRING)]
        sessions = [bounds for bounds in sessions if bounds[0] != left_out] if filters.session else around
    combinations = product(ranges(filters.type), ranges(filters.speaker), sessions)
    return [dict(zip(("type", "speaker", "session"), bounds, strict=True)) for bounds in combinations]


def _add_nearest(found: Found, row: Row, aims: dict[str, Direction]) -> None:
    found.by_meaning, (scores, *aimed) = row["ranks"], row["scores"]
    found.add_notes(row["notes"])
    if row["least_score"]:
        guess = found.scale.of(cosine(row["least_score"])) - UNCOMPARED_GAP
        for note in found.notes.values():
            note.similarity = guess
    found.add_scores(scores)
    for (name, aim), own in zip(aims.items(), aimed, strict=False):
        for candidate, similarity in found.measured(own):
            setattr(candidate, name, aim.of(similarity))
