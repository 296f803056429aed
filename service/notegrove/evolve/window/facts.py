"""Checks the facts that the LLM proposes against the words that it was shown."""

import re
from collections.abc import Iterable

from notegrove.domain.proposals import PERSON, SAME_AS, SPEAKER, End, Proposal, lead
from notegrove.domain.records import StoredNote
from notegrove.domain.schema import Schema, type_key
from notegrove.domain.speakers import USER
from notegrove.evolve import material
from notegrove.evolve.window.prompt import ProposedFact, Window
from notegrove.language.text import fold, holds_name, name_key, one_line, terms

LONGEST_QUOTE = 600
LEAST_CONFIDENCE = 0.5


def accept_facts(
    proposed: Iterable[ProposedFact], window: Window, schema: Schema
) -> dict[str, list[Proposal]]:
    """By note. The quote must be the note's own, and each end must stand in something that was shown."""
    accepted: dict[str, list[Proposal]] = {note.id: [] for note in window.notes if note.is_read_for_facts}
    for fact in proposed:
        note = window.shown.get(fact.number)
        if not note or note.id not in accepted or not LEAST_CONFIDENCE <= fact.confidence <= 1:
            continue
        quote = _quoted(fact.quote, note)
        source = _end(fact.source, schema.entities.find(fact.source_type), note, window)
        target = _end(fact.target, schema.entities.find(fact.target_type), note, window)
        state = fold(fact.state).strip()
        if not (quote and source and target and state in ("holds", "ended", "also")):
            continue
        # An unknown relation goes on, to be counted with those that the schema leaves out.
        relation, inverse = schema.relation(fact.relation) or (one_line(fact.relation), False)
        if type_key(relation) == type_key(SAME_AS):
            relation = SAME_AS
        quote = _with_subject(quote, (source, target), note)
        if state == "ended" or _bears_on(quote, (source, target), window.before.get(note.id, [])):
            source, target = (target, source) if inverse else (source, target)
            accepted[note.id].append(
                Proposal(source, relation, target, quote, fact.confidence, state == "ended", state == "also")
            )
    return accepted


def _quoted(quote: str, note: StoredNote) -> str | None:
    """The note's own spelling of the words."""
    words = quote.strip(" .。…").replace("’", "'").split()
    if not words or len(quote) > LONGEST_QUOTE:
        return None
    pattern = r"\s+".join(re.escape(word).replace("'", "['’]") for word in words)
    found = re.search(pattern, note.content[: material.READ_CHARACTERS], re.IGNORECASE)
    return found.group() if found and len(found.group()) <= LONGEST_QUOTE else None


def _end(name: str, kind: str | None, note: StoredNote, window: Window) -> End | None:
    name = one_line(name)
    if name_key(name) in (name_key(note.speaker or USER), "i", "me", "我"):
        return SPEAKER
    if len(name) > 2 * material.LONGEST_LABEL or not terms(name):
        return None
    kind = PERSON if kind in ("FamilyMember", "Friend") else kind
    for holder in (note, *reversed(window.shown.values())):
        text = holder.content[: material.READ_CHARACTERS]
        if holds_name(text, name) or name_key(name) == name_key(holder.speaker or ""):
            start = max(0, text.lower().find(name.lower()))
            return End(name, kind, lead(text, start), None if holder is note else holder.id)
    tie = next((t for t in window.known if name_key(name) in map(name_key, (t.source, t.target))), None)
    return End(name, kind, "", tie.note_id) if tie else None


def _with_subject(quote: str, ends: Iterable[End], note: StoredNote) -> str:
    """The words "I'm the owner" state a fact only together with those just before, which say of what."""
    end = note.content.index(quote) + len(quote)
    before = note.content[max(0, end - LONGEST_QUOTE) : end]
    starts = [before.rfind(each.words) for each in ends if each.words and each.words in before]
    return before[max(starts) :] if starts and max(starts) < len(before) - len(quote) else quote


def _bears_on(quote: str, ends: Iterable[End], before: list[StoredNote]) -> bool:
    """The quote shares a word with an end, or it is a reply to a turn that names one, as "I'll take it" is."""
    said = set(terms(quote))
    return any(
        said & set(terms(end.words)) or any(holds_name(turn.content[-1000:], end.words) for turn in before)
        for end in ends
    )
