"""Fetches the candidates of a search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from notegrove.core.ranking import Candidate
from notegrove.core.records import StoredNote
from notegrove.core.scale import Scale
from notegrove.core.selection import Selection
from notegrove.core.text import fold
from notegrove.graph import lucene
from notegrove.graph.database import LAST_STRING, Reader, Row, in_utc, native, packed
from notegrove.graph.properties import from_properties, local_time
from notegrove.graph.store import EmbedderRecord

LEAST_PER_INDEX = 30
LINK_SEEDS = 2
LINKS_PER_SEED = 4
# An entity that more notes than this mention says little about any of them.
HUB_MENTIONS = 12
_ALL_STRINGS = ("", LAST_STRING)


@dataclass
class Found:
    candidates: list[Candidate]
    eligible: dict[str, bool]
    """By note id: whether it passes the filters. A neighbour that does not can still lend context."""
    by_meaning: list[str]
    by_words: list[str]
    edges: dict[str, tuple[str, str, str | None]]
    """By note id: the type of the edge that led to it, the note at the other end, and the entity between."""
    slot: str
    _notes: dict[str, Row]

    @property
    def crowded(self) -> bool:
        return len(self.candidates) - len(self._notes) >= LEAST_PER_INDEX // 2

    def note(self, note_id: str) -> StoredNote:
        return from_properties(self._notes[note_id])


async def candidates(
    reader: Reader,
    embedder: EmbedderRecord,
    vector: NDArray[np.float32] | None,
    terms: Sequence[str],
    selection: Selection,
    wanted: int,
    explain: bool,
) -> Found:
    k = max(LEAST_PER_INDEX, wanted)
    scope = lucene.within(reader.namespace, selection)
    branches: Row = {"unfiltered": [], "probes": [], "tagged": []}
    if vector is None:
        pass
    elif selection.filters.tags:
        branches["tagged"] = [scope]
    elif selection.is_filtered:
        branches["probes"] = _probes(selection)
    else:
        branches["unfiltered"] = [True]
    [row] = await reader.rows(
        "search.candidates",
        slot=embedder.slot,
        vector=packed(vector),
        text=[f"{scope} +{lucene.any_of('terms', terms)}"] if terms else [],
        layers=selection.filters.layer or ["message", "event", "rule"],
        since=in_utc(selection.since).isoformat(),
        until=in_utc(selection.until).isoformat(),
        current_at=in_utc(selection.current_at).isoformat(),
        facts_at=in_utc(selection.facts_at).isoformat(),
        timed=selection.is_timed,
        explain=explain,
        k=k,
        # Full text cannot filter by time, so it then has to hand over all its matches, best first.
        scan=2**30 if selection.is_timed else 4 * k,
        seeds=k // 2,
        link_seeds=LINK_SEEDS,
        links=LINKS_PER_SEED,
        hub=HUB_MENTIONS,
        **branches,
    )
    return _found(row, reader.namespace, embedder.scale, selection)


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


def _found(row: Row, namespace: str, scale: Scale, selection: Selection) -> Found:
    notes: dict[str, Row] = {}
    whole: dict[str, Candidate] = {}
    for card, content, score, hits, successor, claims in row["notes"]:
        if card is None or content is None:
            continue  # erased while the query ran
        note = from_json(card)
        note["content"] = content
        if hits:
            note["hits"], note["last_hit_at"] = hits
        if successor:
            note["superseded_by"], note["until"] = successor
        candidate = _candidate(note, _similarity(score, scale), claims, selection)
        # What `as_of` hides must not even lend context.
        if note["namespace"] == namespace and candidate.time <= selection.until:
            notes[candidate.note_id], whole[candidate.note_id] = note, candidate
    edges = {}
    for note_id, edge, origin, entity in row["edges"]:
        if note_id in whole:
            whole[note_id].linked_from.append(origin)
            edges[note_id] = edge, origin, entity
    passages = {(passage["note_id"], passage["start"]): passage for passage in row["passages"]}
    parts = [
        _part(whole[note_id], notes[note_id], passage, scale)
        for (note_id, _), passage in passages.items()
        if note_id in whole
    ]
    eligible = {
        note_id: "until" not in note or native(note["until"]) > selection.current_at
        for note_id, note in notes.items()
    }
    if selection.is_filtered:
        eligible = {
            note_id: current and _passes(notes[note_id], selection) for note_id, current in eligible.items()
        }
    return Found(
        [*whole.values(), *parts], eligible, row["by_meaning"], row["by_words"], edges, row["slot"], notes
    )


def _passes(note: Row, selection: Selection) -> bool:
    tags = set(map(fold, note.get("tags", []) + note.get("generated_tags", [])))
    return (
        native(note["time"]) >= selection.since
        and note["session"] != selection.filters.exclude_session
        and all(note[name] in values for name, values in selection.facets.items())
        and tags.issuperset(map(fold, selection.filters.tags))
    )


def _similarity(score: float | None, scale: Scale) -> float:
    # Neo4j's score is (1 + cosine) / 2. A passage may have no vector yet.
    return 0.0 if score is None else scale.of(2 * score - 1)


def _candidate(
    note: Row, similarity: float, claims: list[tuple[str, bool]] | None, selection: Selection
) -> Candidate:
    candidate = Candidate(
        note["id"],
        similarity,
        note["terms"],
        note["traits"],
        note["content"],
        local_time(note),
        note["speaker"],
        note["session"],
        note["position"],
        note["type"],
        "pinned" in note,
        note["hits"],
    )
    if "last_hit_at" in note:
        candidate.last_hit_at = native(note["last_hit_at"])
    if end := note.get("first_part_end"):
        candidate.content, candidate.span = candidate.content[:end], (0, end)
    if "repeated_at" in note and (repeated_at := native(note["repeated_at"])) <= selection.until:
        candidate.repeated_at = repeated_at
    if claims:
        candidate.facts = len({fact for fact, _ in claims})
        candidate.ended_facts = candidate.facts - len({fact for fact, ended in claims if not ended})
    return candidate


def _part(whole: Candidate, note: Row, passage: Row, scale: Scale) -> Candidate:
    similarity = _similarity(passage["similarity"], scale)
    start, end = passage["start"], passage["end"]
    if start is None:  # a vector of the note's attributes
        return replace(whole, similarity=similarity)
    return replace(
        whole,
        similarity=similarity,
        terms=passage["terms"],
        traits=passage["traits"],
        content=note["content"][start:end],
        span=(start, end),
    )
