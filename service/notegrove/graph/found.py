"""The candidates of one search, as its two queries return them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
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
    parts: list[Candidate] = field(default_factory=list)
    eligible: dict[str, bool] = field(default_factory=dict)
    """By note id: whether it passes the filters. A neighbour that does not can still lend context."""
    compared: set[str] = field(default_factory=set)
    """The notes whose similarity is measured, and not guessed."""
    by_meaning: list[str] = field(default_factory=list)
    by_words: list[str] = field(default_factory=list)
    _fetched: dict[str, _Fetched] = field(default_factory=dict)
    _stretches: dict[tuple[str, int], str] = field(default_factory=dict)

    @property
    def candidates(self) -> list[Candidate]:
        return [*self.notes.values(), *self.parts]

    def parameters(self) -> Row:
        """What both queries take."""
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

    def similarity(self, score: float | None) -> float:
        # A passage may have no vector yet.
        return 0.0 if score is None else self.scale.of(cosine(score))

    def add_notes(self, rows: list[list[Any]], guess: float) -> None:
        selection = self.selection
        for text, content, score, meets, hits, successor, claims, stretches in rows:
            if text is None or content is None or None in (hits or ()) or None in (successor or ()):
                continue  # erased while the query ran
            card = read_card(text)
            # What `as_of` hides must not even lend context.
            if card.namespace != self.namespace or card.time > selection.until:
                continue
            candidate = _candidate(
                card, content, guess if score is None else self.similarity(score), selection
            )
            rest: Row = {"content": content}
            if hits:
                candidate.hits, candidate.last_hit_at = hits[0], native(hits[1])
                rest["hits"], rest["last_hit_at"] = candidate.hits, candidate.last_hit_at
            if successor:
                rest["superseded_by"], rest["until"] = successor
                candidate.superseded = native(rest["until"]) <= selection.current_at
            if claims:
                candidate.stated = _stated(claims)
            if score is not None:
                self.compared.add(card.id)
            self._fetched[card.id], self.notes[card.id] = _Fetched(card, text, rest), candidate
            self._stretches |= {(card.id, start): stretch for start, stretch in stretches or ()}
            self.eligible[card.id] = bool(meets) and not candidate.superseded and _passes(card, selection)

    def add_passage(self, passage: Row) -> Candidate | None:
        whole, start, end = self.notes.get(passage["note_id"]), passage["start"], passage["end"]
        if whole is None:
            return None
        part = replace(whole, similarity=self.similarity(passage["similarity"]))
        # With no start, it is a vector of the note's attributes.
        if start is not None:
            stretch = self._stretches.get((whole.note_id, start))
            if stretch is None or None in (end, passage["terms"], passage["traits"]):
                raise Vanished
            part = replace(
                part, terms=passage["terms"], traits=passage["traits"], content=stretch, span=(start, end)
            )
        self.parts.append(part)
        return part


def cosine(score: float) -> float:
    """Neo4j's score is (1 + cosine) / 2."""
    return 2 * score - 1


def _stated(claims: list[list[Any]]) -> list[Stated]:
    """A fact that the note claimed several times has ended only if all those claims have."""
    facts = (Stated(*claim) for claim in claims if None not in claim[:3])
    return list({fact[:3]: fact for fact in sorted(facts, key=lambda fact: not fact.has_ended)}.values())


def _passes(card: Card, selection: Selection) -> bool:
    return card.time >= selection.since and card.session != selection.filters.exclude_session


def _candidate(card: Card, content: str, similarity: float, selection: Selection) -> Candidate:
    end = card.first_part_end
    return Candidate(
        card.id,
        similarity,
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
