"""Fetches the candidates of a search from the indexes."""

from itertools import product

from notegrove.domain.intent import Array, Direction, Intent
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
_ALL_STRINGS = ("", LAST_STRING)


async def candidates(
    reader: Reader,
    embedder: EmbedderRecord,
    vector: Array | None,
    intent: Intent,
    reading: Reading,
    selection: Selection,
    wanted: int,
    explain: bool,
) -> Found:
    k, terms = max(LEAST_PER_INDEX, wanted), reading.index_terms()
    scope = lucene.within(reader.namespace, selection)
    wishes = (
        ("standing", intent.standing, intent.request >= LEAST_REQUEST),
        ("answering", intent.answering, intent.fact >= LEAST_PRESENT and not reading.looks_back),
    )
    aims = {name: direction for name, direction, is_wanted in wishes if direction and is_wanted}
    expected = list(intent.expected)[:EXPECTED_TERMS] if "standing" in aims else []

    def holding(any_of: list[str]) -> list[str]:
        return [f"{scope} +{lucene.any_of('terms', any_of)}"] if any_of else []

    branches: Row = {"unfiltered": [], "probes": []}
    if not selection.is_filtered:
        branches["unfiltered"] = [True]
    elif not selection.is_narrow:
        branches["probes"] = _probes(selection)

    def empty() -> Found:
        return Found(reader.namespace, embedder.scale, selection)

    return await reader.read(
        "search.candidates",
        lambda rows: _filled(empty(), rows[0], aims),
        slot=embedder.slot,
        vector=packed(vector),
        aims=[packed(aim.vector) for aim in aims.values()],
        varying={
            "text": holding(terms),
            "expected": holding(expected),
            "ids": reading.ids,
            "narrow": [scope] * selection.is_narrow,
            "excluded": selection.filters.exclude_session,
        },
        layers=selection.filters.layer or ["message", "event", "rule"],
        since=in_utc(selection.since).isoformat(),
        timed=selection.is_timed,
        explain=explain,
        k=k,
        many=MANY_PER_WANTED * k,
        # Full text cannot filter by time, so it then has to hand over all its matches, best first.
        scan=2**30 if selection.is_timed else 4 * k,
        seeds=k // 2,
        compared=COMPARED,
        most_aimed=MOST_AIMED,
        superseded=SUPERSEDED_AMONG,
        **empty().parameters(),
        **branches,
    )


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


def _filled(found: Found, row: Row, aims: dict[str, Direction]) -> Found:
    found.by_meaning, found.by_words = row["by_meaning"], row["by_words"]
    found.add_notes(
        row["notes"], found.similarity(row["least_score"]) - UNCOMPARED_GAP if row["least_score"] else 0.0
    )
    passages = {(passage["note_id"], passage["start"]): passage for passage in row["passages"]}
    parts = {place: found.add_passage(passage) for place, passage in passages.items()}
    for (name, aim), scores in zip(aims.items(), row["aimed"], strict=False):
        for note_id, start, score in sorted(filter(lambda each: each[2], scores), key=lambda each: each[2]):
            if candidate := found.notes.get(note_id) if start is None else parts.get((note_id, start)):
                setattr(candidate, name, aim.of(cosine(score)))
    return found
