"""The candidates of one search, as its queries return them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from notegrove.contract.times import at_offset
from notegrove.domain.candidates import Candidate, Stated
from notegrove.domain.records import KEYLESS, StoredNote
from notegrove.domain.scale import Scale
from notegrove.domain.selection import Selection
from notegrove.domain.speakers import role_of
from notegrove.graph.database import Row, in_utc, native
from notegrove.graph.holes import Vanished
from notegrove.graph.properties import Card, from_card, read_card
from notegrove.language.text import LONGEST_PART

CLAIMS_PER_NOTE = 50


class _Fetched(NamedTuple):
    card: Card
    text: str
    """The card as it is stored."""
    rest: Row
    """The properties that are not on it. Of a long note's content, this has only the start."""


@dataclass
class Found:
    namespace: str
    scale: Scale
    selection: Selection
    notes: dict[str, Candidate] = field(default_factory=dict)
    """Of a long note, its first part."""
    parts: dict[tuple[str, int | None], Candidate] = field(default_factory=dict)
    """By note id and start. With no start, it is a vector of the note's attributes."""
    eligible: dict[str, bool] = field(default_factory=dict)
    """By note id: whether it passes the filters. A neighbour that does not can still lend context."""
    compared: set[str] = field(default_factory=set)
    """The notes whose similarity is measured, and not guessed."""
    by_meaning: list[str] = field(default_factory=list)
    by_words: list[str] = field(default_factory=list)
    leading: list[str] = field(default_factory=list)
    further: list[str] = field(default_factory=list)
    """The element ids of the best matches by words, and of others whose vectors are to be compared."""
    _fetched: dict[str, _Fetched] = field(default_factory=dict)

    @property
    def candidates(self) -> list[Candidate]:
        return [*self.notes.values(), *self.parts.values()]

    @cached_property
    def parameters(self) -> Row:
        """What each of the queries takes."""
        moments = {name: getattr(self.selection, name) for name in ("until", "current_at", "facts_at")}
        times = {name: in_utc(moment).isoformat() for name, moment in moments.items()}
        conditions = self.selection.conditions(self.namespace)
        return times | {"first_part": LONGEST_PART, "claims": CLAIMS_PER_NOTE, "conditions": conditions}

    def on_cards(self, ids: Sequence[str]) -> dict[str, StoredNote]:
        """Those of the notes that the search has fetched all of."""
        return {
            note_id: from_card(one.text, one.rest)
            for note_id in ids
            if not ((one := self._fetched[note_id]).card.partial or one.card.first_part_end)
        }

    def add_notes(self, rows: list[list[Any]]) -> None:
        selection = self.selection
        for text, content, meets, hits, successor, claims, passages in rows:
            if text is None or content is None or None in (hits or ()) or None in (successor or ()):
                continue  # erased while the query ran
            card = read_card(text)
            # What `as_of` hides must not even lend context.
            if card.namespace != self.namespace or card.time > selection.until:
                continue
            candidate = _candidate(card, content, selection)
            rest: Row = {"content": content}
            if hits:
                candidate.hits, candidate.last_hit_at = hits[0], native(hits[1])
                rest["hits"], rest["last_hit_at"] = candidate.hits, candidate.last_hit_at
            if successor:
                rest["superseded_by"], rest["until"] = successor
                candidate.superseded = native(rest["until"]) <= selection.current_at
            if claims:
                candidate.stated = _stated(claims)
            self._fetched[card.id], self.notes[card.id] = _Fetched(card, text, rest), candidate
            self.eligible[card.id] = bool(meets) and not candidate.superseded and _passes(card, selection)
            for passage in passages:
                self.parts[card.id, passage[0]] = _part(candidate, *passage)

    def add_scores(self, rows: list[list[Any]]) -> None:
        for candidate, similarity in self.measured(rows):
            candidate.similarity = self.scale.of(similarity)
            if candidate is self.notes[candidate.note_id]:
                self.compared.add(candidate.note_id)

    def measured(self, rows: list[list[Any]]) -> Iterator[tuple[Candidate, float]]:
        """The candidate of each row, with its cosine. A note's own start is 0, and a passage may have no vector yet."""
        for note_id, start, score in rows:
            if score and (
                candidate := self.notes.get(note_id) if start == 0 else self.parts.get((note_id, start))
            ):
                yield candidate, cosine(score)


def _part(whole: Candidate, start: int | None, end: int, terms: str, traits: str, text: str) -> Candidate:
    if start is None:
        return replace(whole)
    if None in (end, terms, traits, text):
        raise Vanished
    return replace(whole, terms=terms, traits=traits, content=text, span=(start, end))


def cosine(score: float) -> float:
    """Neo4j's score is (1 + cosine) / 2."""
    return 2 * score - 1


def _stated(claims: list[list[Any]]) -> list[Stated]:
    """A fact that the note claimed several times has ended only if all those claims have."""
    facts = (Stated(*claim) for claim in claims if None not in claim[:3])
    return list({fact[:3]: fact for fact in sorted(facts, key=lambda fact: not fact.has_ended)}.values())


def _passes(card: Card, selection: Selection) -> bool:
    return card.time >= selection.since and card.session != selection.filters.exclude_session


def _candidate(card: Card, content: str, selection: Selection) -> Candidate:
    end = card.first_part_end
    return Candidate(
        card.id,
        0.0,
        card.terms,
        card.traits,
        content[:end] if end else content,
        at_offset(card.time, card.utc_offset),
        card.speaker,
        card.session,
        card.position,
        card.type,
        card.pinned,
        card.hits,
        card.role or role_of(card.speaker),
        card.heading,
        card.made_by,
        card.made_by == KEYLESS and card.layer == "event",
        namespace=card.namespace,
        source=card.source,
        span=(0, end) if end else None,
        repeated_at=card.repeated_at if card.repeated_at and card.repeated_at <= selection.until else None,
    )
