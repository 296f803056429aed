"""Three-stage dedup. SimHash, MinHash and cosine find candidates, and code decides."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Self

import numpy as np

from notegrove.contract import fields, limits
from notegrove.domain.records import StoredNote
from notegrove.domain.scale import Scale
from notegrove.graph import notes
from notegrove.graph.database import Transaction
from notegrove.graph.notes import IndexedNote
from notegrove.ingest.drafts import Draft
from notegrove.language.dates import find_dates
from notegrove.language.paraphrase import says_the_same

# On the embedder's scale. A repeat lies at least as near as an answer does to its question.
LEAST_SIMILARITY = 1.0
CANDIDATES_IN_BATCH = 4
# A note whose lists have grown this long takes no more from repeats, which are then notes of their own.
LONGEST_JOINED = 4 * limits.ITEMS_PER_NOTE
_GROWING = ("tags", "keywords", "entities", "relations")


class RepeatFinder:
    """Looks among the stored notes, and among those of the same batch, which no index has seen yet."""

    def __init__(self, alike: dict[str, list[StoredNote]], least_cosine: float) -> None:
        self._alike = alike
        self._least_cosine = least_cosine
        self._batch: list[IndexedNote] = []
        self._holders: defaultdict[str, list[int]] = defaultdict(list)

    @classmethod
    async def open(cls, tx: Transaction, drafts: Sequence[Draft], scale: Scale) -> Self:
        least_cosine = scale.cosine(LEAST_SIMILARITY)
        entries = [draft.indexed for draft in drafts if _may_be_a_repeat(draft)]
        candidates = await notes.repeat_candidates(tx, entries, least_cosine)
        same = await asyncio.to_thread(_saying_the_same, entries, candidates) if candidates else {}
        stored = await notes.get_many(tx, (other for others in same.values() for other in others))
        return cls(
            {note_id: [stored[other] for other in others] for note_id, others in same.items()}, least_cosine
        )

    def original_of(self, draft: Draft, superseded: set[str]) -> StoredNote | None:
        if not _may_be_a_repeat(draft):
            return None
        in_batch = (
            note
            for note in self._near_in_batch(draft.indexed)
            if says_the_same(draft.note.content, note.content)
        )
        same = [
            note for note in (*self._alike.get(draft.note.id, ()), *in_batch) if note.id not in superseded
        ]
        return max(
            (note for note in same if _states_nothing_else(draft, note)),
            key=lambda note: note.time,
            default=None,
        )

    def remember(self, entry: IndexedNote) -> None:
        if entry.signatures:
            for token in entry.signatures:
                self._holders[token].append(len(self._batch))
            self._batch.append(entry)

    def _near_in_batch(self, entry: IndexedNote) -> list[StoredNote]:
        if not self._batch:
            return []
        shared = Counter(at for token in entry.signatures for at in self._holders.get(token, ()))
        cosines = np.stack([other.vectors[0] for other in self._batch]) @ entry.vectors[0]
        nearest = [
            at
            for at in np.argsort(-cosines)[:CANDIDATES_IN_BATCH].tolist()
            if cosines[at] >= self._least_cosine
        ]
        return [
            self._batch[at].note
            for at in {*nearest, *(at for at, _ in shared.most_common(CANDIDATES_IN_BATCH))}
        ]


def _saying_the_same(
    entries: Sequence[IndexedNote], candidates: dict[str, dict[str, str]]
) -> dict[str, list[str]]:
    return {
        entry.note.id: [
            other
            for other, content in candidates.get(entry.note.id, {}).items()
            if says_the_same(entry.note.content, content)
        ]
        for entry in entries
    }


def _may_be_a_repeat(draft: Draft) -> bool:
    # A note that brings its own id is being imported, and must keep it. One that supersedes is news.
    return bool(draft.indexed.signatures) and draft.sent.id is None and not draft.sent.supersedes


def _states_nothing_else(draft: Draft, original: StoredNote) -> bool:
    """What a repeat leaves unsaid may be anything. What it states must be the same."""
    new = draft.note
    if original.made_by and not new.made_by:
        return False  # a user's words must not depend on a note that goes when its sources do
    if original.is_from_program and not new.is_from_program:
        return False  # nor count for as little as a program's
    if new.expires_at != original.expires_at:
        return False  # neither may outlast the other, or end with it
    stated = ("layer", *fields.COMPARED, *(() if new.made_by else ("session",)))
    original = original.model_copy(update={"role": original.speaking_role})
    if any(getattr(new, name) and getattr(new, name) != getattr(original, name) for name in stated):
        return False
    if any(len(getattr(original, name)) >= LONGEST_JOINED and getattr(new, name) for name in _GROWING):
        return False
    if draft.sent.time:
        return new.time == original.time
    # "I moved yesterday" is news again on another day.
    today = new.time.astimezone(original.time.tzinfo).date()
    return today == original.time.date() or not any(
        span.relative for span in find_dates(new.content[:4000], today)
    )
