"""What prompts are shown of a note, and what code accepts back from a model."""

import re
from collections.abc import Iterable

from notegrove.domain.records import StoredNote
from notegrove.language.text import cut_to_tokens, distinct, is_mostly_chinese, one_line, terms

NOTE_TOKENS, NEIGHBOUR_TOKENS = 500, 120
# More than NOTE_TOKENS can hold.
READ_CHARACTERS = 4_000
FEWEST_TERMS = 3
LONGEST_LABEL, LONGEST_SENTENCE = 40, 300


def shown(note: StoredNote, tokens: int = NEIGHBOUR_TOKENS) -> dict[str, str]:
    """Only a note's own words, never generated attributes, so that lineage stays short."""
    speaker = {"speaker": note.speaker} if note.speaker else {}
    return {
        "date": note.time.date().isoformat(),
        **speaker,
        **({"role": note.role} if note.role and note.is_from_program else {}),
        "text": one_line(cut_to_tokens(note.content, tokens)),
    }


def is_cut(note: StoredNote) -> bool:
    return cut_to_tokens(note.content, NOTE_TOKENS) != note.content


def language(note: StoredNote) -> str:
    return "Chinese" if is_mostly_chinese(note.content[:1000]) else "the language of the note"


def is_grounded(text: str, note: StoredNote) -> bool:
    """Small models drift to the other notes in a prompt. Then they share no word with this one."""
    return not set(terms(note.content[:4000])).isdisjoint(terms(text))


def labels(proposed: Iterable[str], limit: int) -> list[str]:
    cleaned = (one_line(label).strip("#.,;") for label in proposed)
    return distinct(label for label in cleaned if len(label) <= LONGEST_LABEL and terms(label))[:limit]


def grounded_sentence(proposed: str, about: StoredNote) -> str | None:
    """The sentence, if it is in the note's language and shares words with it."""
    sentence = one_line(proposed)
    same_language = is_mostly_chinese(sentence) == is_mostly_chinese(about.content[:1000])
    fits = same_language and len(sentence) <= LONGEST_SENTENCE and is_grounded(sentence, about)
    return sentence if fits else None


def standalone_sentence(proposed: str, about: StoredNote) -> str | None:
    """For a note of its own, the sentence must also say something, and invent no number."""
    sentence = grounded_sentence(proposed, about)
    known = set(re.findall(r"\d+", f"{about.content} {about.outcome}"))
    return (
        sentence
        if sentence
        and len(terms(sentence)) >= FEWEST_TERMS
        and known.issuperset(re.findall(r"\d+", sentence))
        else None
    )
