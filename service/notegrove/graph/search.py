"""Fetches the candidates of a search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from notegrove.contract.times import at_offset
from notegrove.domain.ranking import Candidate
from notegrove.domain.records import StoredNote
from notegrove.domain.scale import Scale
from notegrove.domain.selection import Selection
from notegrove.graph import lucene
from notegrove.graph.database import LAST_STRING, Reader, Row, in_utc, native, packed
from notegrove.graph.embedders import EmbedderRecord
from notegrove.graph.holes import Vanished
from notegrove.graph.properties import Card, from_card, read_card
from notegrove.language.reading import Reading
from notegrove.language.text import LONGEST_PART, fold

LEAST_PER_INDEX = 30
LINK_SEEDS = 2
LINKS_PER_SEED = 4
# An entity that more notes than this mention says little about any of them.
HUB_MENTIONS = 12
# This many of the best matches by words are compared with the query's vector. Any other note that the vector
# index did not return is taken to be this much further off, on the embedder's scale, than the last that it did.
COMPARED = 8
UNCOMPARED_GAP = 0.25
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
    _notes: dict[str, "_Fetched"]

    @property
    def crowded(self) -> bool:
        return len(self.candidates) - len(self._notes) >= LEAST_PER_INDEX // 2

    def on_cards(self, ids: Sequence[str]) -> dict[str, StoredNote]:
        """Those of the notes that the search has fetched all of."""
        return {
            note_id: from_card(one.text, one.rest)
            for note_id in ids
            if not ((one := self._notes[note_id]).card.partial or one.card.first_part_end)
        }


class _Fetched(NamedTuple):
    card: Card
    text: str
    """The card as it is stored."""
    rest: Row
    """The properties that are not on it. Of a long note's content, this has only the start."""


async def candidates(
    reader: Reader,
    embedder: EmbedderRecord,
    vector: NDArray[np.float32] | None,
    reading: Reading,
    selection: Selection,
    wanted: int,
    explain: bool,
) -> Found:
    k, terms = max(LEAST_PER_INDEX, wanted), reading.index_terms()
    scope = lucene.within(reader.namespace, selection)
    branches: Row = {"unfiltered": [], "probes": [], "tagged": []}
    if vector is None:
        pass
    elif selection.tags:
        branches["tagged"] = [scope]
    elif selection.is_filtered:
        branches["probes"] = _probes(selection)
    else:
        branches["unfiltered"] = [True]
    return await reader.read(
        "search.candidates",
        lambda rows: _found(rows[0], reader.namespace, embedder.scale, selection),
        slot=embedder.slot,
        vector=packed(vector),
        text=[f"{scope} +{lucene.any_of('terms', terms)}"] if terms else [],
        layers=selection.filters.layer or ["message", "event", "rule"],
        since=in_utc(selection.since).isoformat(),
        until=in_utc(selection.until).isoformat(),
        current_at=in_utc(selection.current_at).isoformat(),
        facts_at=in_utc(selection.facts_at).isoformat(),
        timed=selection.is_timed,
        ids=reading.ids,
        explain=explain,
        k=k,
        # Full text cannot filter by time, so it then has to hand over all its matches, best first.
        scan=2**30 if selection.is_timed else 4 * k,
        seeds=k // 2,
        compared=COMPARED,
        link_seeds=LINK_SEEDS,
        links=LINKS_PER_SEED,
        first_part=LONGEST_PART,
        hub=HUB_MENTIONS,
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


def _found(row: Row, namespace: str, scale: Scale, selection: Selection) -> Found:
    notes: dict[str, _Fetched] = {}
    stretches: dict[tuple[str, int], str] = {}
    whole: dict[str, Candidate] = {}
    eligible: dict[str, bool] = {}
    filtered = selection.is_filtered
    guess = _similarity(row["least_score"], scale) - UNCOMPARED_GAP if row["least_score"] else 0.0
    for text, content, score, hits, successor, claims, texts in row["notes"]:
        if text is None or content is None or None in (hits or ()) or None in (successor or ()):
            continue  # erased while the query ran
        card = read_card(text)
        # What `as_of` hides must not even lend context.
        if card.namespace != namespace or card.time > selection.until:
            continue
        candidate = _candidate(
            card, content, guess if score is None else _similarity(score, scale), selection
        )
        rest: Row = {"content": content}
        if hits:
            rest["hits"], rest["last_hit_at"] = candidate.hits, candidate.last_hit_at = (
                hits[0],
                native(hits[1]),
            )
        if successor:
            rest["superseded_by"], rest["until"] = successor
        if claims:
            candidate.facts = len({fact for fact, _ in claims})
            candidate.ended_facts = candidate.facts - len({fact for fact, ended in claims if not ended})
        notes[card.id], whole[card.id] = _Fetched(card, text, rest), candidate
        stretches |= {(card.id, start): stretch for start, stretch in texts or ()}
        current = not successor or native(rest["until"]) > selection.current_at
        eligible[card.id] = current and (not filtered or _passes(card, selection))
    edges = {}
    for note_id, edge, origin, entity in row["edges"]:
        if note_id in whole:
            whole[note_id].linked_from.append(origin)
            edges[note_id] = edge, origin, entity
    passages = {(passage["note_id"], passage["start"]): passage for passage in row["passages"]}
    parts = [
        _part(whole[note_id], stretches.get((note_id, start)), passage, scale)
        for (note_id, start), passage in passages.items()
        if note_id in whole
    ]
    return Found([*whole.values(), *parts], eligible, row["by_meaning"], row["by_words"], edges, notes)


def _passes(card: Card, selection: Selection) -> bool:
    return (
        card.time >= selection.since
        and card.session != selection.filters.exclude_session
        and all(getattr(card, name) in values for name, values in selection.facets.items())
        and set(map(fold, card.tags + card.generated_tags)).issuperset(map(fold, selection.filters.tags))
        and set(map(fold, card.tags)).issuperset(map(fold, selection.filters.supplied_tags))
    )


def _similarity(score: float | None, scale: Scale) -> float:
    # Neo4j's score is (1 + cosine) / 2. A passage may have no vector yet.
    return 0.0 if score is None else scale.of(2 * score - 1)


def _candidate(card: Card, content: str, similarity: float, selection: Selection) -> Candidate:
    candidate = Candidate(
        card.id,
        similarity,
        card.terms,
        card.traits,
        content,
        at_offset(card.time, card.utc_offset),
        card.speaker,
        card.session,
        card.position,
        card.type,
        card.pinned,
        card.hits,
    )
    if end := card.first_part_end:
        candidate.content, candidate.span = content[:end], (0, end)
    if card.repeated_at and card.repeated_at <= selection.until:
        candidate.repeated_at = card.repeated_at
    return candidate


def _part(whole: Candidate, stretch: str | None, passage: Row, scale: Scale) -> Candidate:
    similarity = _similarity(passage["similarity"], scale)
    start, end = passage["start"], passage["end"]
    if start is None:  # a vector of the note's attributes
        return replace(whole, similarity=similarity)
    if None in (stretch, end, passage["terms"], passage["traits"]):
        raise Vanished
    return replace(
        whole,
        similarity=similarity,
        terms=passage["terms"],
        traits=passage["traits"],
        content=stretch or "",
        span=(start, end),
    )
