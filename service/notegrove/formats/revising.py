"""Follows a document from one version to the next. An edit supersedes what stood there."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from notegrove.contract import limits
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.contract.sources import Given
from notegrove.formats.jsonl import Entry, Skipped
from notegrove.formats.sources import Amendment, Cursor, Delta, entry_or_skipped
from notegrove.language.secrets import mask_secrets
from notegrove.language.text import normalised


@dataclass(frozen=True, slots=True)
class Said:
    where: str
    content: str
    details: Mapping[str, Any]
    """Fields of its note that may change while its text stays."""
    released: str | None = None
    """Its content as the first release made it, without the page's title."""


def is_from_first_release(cursor: Cursor) -> bool:
    return any(len(held) < 3 for held in cursor.get("passages", []))


def revise(
    name: str, label: str, passages: Sequence[Said], time: datetime, given: Given, cursor: Cursor
) -> Delta:
    """For each passage the cursor holds a digest, a note's id and a digest of its details.

    Text that returns gets a new id.
    """
    expiry = cursor.get("expires_at")
    if expiry and datetime.fromisoformat(expiry) <= datetime.now(UTC):
        # Nothing of it is left, and nobody asked for it to stay away.
        cursor = {"revision": cursor["revision"]}
    said = [_digest(passage.content) for passage in passages]
    renamed = {
        _digest(passage.released): text
        for passage, text in zip(passages, said, strict=True)
        if passage.released
    }
    before = [
        held if held[2:] else [renamed.get(held[0], held[0]), held[1], ""]
        for held in cursor.get("passages", [])
    ]
    revision = cursor.get("revision", 0) + 1
    kept, replaced, removed = _compare(before, said)
    ids = [kept.get(at) or f"md-{digest(name, revision, at, text)}" for at, text in enumerate(said)]
    further = given.shared_fields()
    details = [digest(passage.details, further)[:10] for passage in passages]
    details_before = {note_id: held for _, note_id, held in before}

    def note(content: str, **fields: Any) -> NewNote:
        return given.applied_to(NewNote(content=content, **{"time": time} | fields))

    lines: list[Entry | Skipped] = []
    amendments = []
    for at, passage in enumerate(passages):
        make = partial(note, passage.content, id=ids[at], supersedes=replaced.get(at, []), **passage.details)
        if at not in kept:
            lines += entry_or_skipped(passage.where, make)
        elif details_before[ids[at]] != details[at]:
            amendments += _amendment(
                passage, make, not details_before[ids[at]], bool(expiry or given.expires_at)
            )
    successors = {older: ids[at] for at, olders in replaced.items() for older in olders}
    # Only a note can supersede. It also replaces the last such note, so that they do not pile up.
    removal = cursor.get("removal")
    for start in range(0, len(removed), limits.ITEMS_PER_NOTE - 1):
        some = removed[start : start + limits.ITEMS_PER_NOTE - 1]
        older, removal = [*some, *filter(None, [removal])], f"md-{digest(name, revision, some)}"
        successors |= dict.fromkeys(some, removal)
        text = f"Text was removed from {label}."
        lines += entry_or_skipped(
            label, partial(note, text, id=removal, supersedes=older, metadata={"file": label})
        )
    after = [list(held) for held in zip(said, ids, details, strict=True)]
    moved_on: Cursor = {"revision": revision, "passages": after, "removal": removal}
    moved_on["expires_at"] = given.expires_at and given.expires_at.isoformat()

    def despite(refused: set[str | None]) -> Cursor:
        """What a refused note was to replace keeps its place."""
        spared = defaultdict(list)
        for pair in before:
            if (successor := successors.get(pair[1], "")) in refused:
                spared[successor].append(pair)
        standing = [old for new in after for old in (spared.pop(new[1], []) if new[1] in refused else [new])]
        standing += [pair for pairs in spared.values() for pair in pairs]
        return moved_on | {"stamp": None, "passages": standing}

    return Delta(lines, moved_on, despite, amendments=amendments)


def _digest(text: str) -> str:
    return digest(normalised("NFC", " ".join(text.split())))


def _amendment(passage: Said, make: partial[NewNote], is_old: bool, expires: bool) -> list[Amendment]:
    names = {*passage.details, *["expires_at"] * expires}
    # What sync stored has its secrets masked, and must keep them so.
    if is_old and passage.released != passage.content and not mask_secrets(passage.content)[1]:
        names.add("content")
    # What a user has edited stays as they left it.
    guard = {"expected_version": 1} if is_old else {}
    entries = (entry for entry in entry_or_skipped(passage.where, make) if isinstance(entry, Entry))
    return [Amendment(entry.note.id or "", entry.note.model_dump(include=names) | guard) for entry in entries]


def _compare(
    before: list[list[str]], said: list[str]
) -> tuple[dict[int, str], dict[int, list[str]], list[str]]:
    """By position: the ids that stay, even if they moved, and those replaced. Then the ids that just went."""
    waiting: defaultdict[str, deque[str]] = defaultdict(deque)
    for text, note_id, _ in before:
        waiting[text].append(note_id)
    kept = {at: waiting[text].popleft() for at, text in enumerate(said) if waiting[text]}
    # What came after a passage that stays replaces what went from there.
    staying, anchor = set(kept.values()), ""
    gone: defaultdict[str, deque[str]] = defaultdict(deque)
    for _, note_id, _ in before:
        if note_id in staying:
            anchor = note_id
        else:
            gone[anchor].append(note_id)
    replaced, anchor = {}, ""
    for at in range(len(said)):
        if at in kept:
            anchor = kept[at]
        elif gone[anchor]:
            replaced[at] = [gone[anchor].popleft()]
    return kept, replaced, [note_id for ids in gone.values() for note_id in ids]
