"""Describe: keywords, tags, a one-sentence context, and entities."""

import re
from collections.abc import Collection

from pydantic import BaseModel, Field

from notegrove.contract.limits import NAME_CHARACTERS
from notegrove.contract.notes import Mention
from notegrove.domain.records import KEYLESS, Generated, StoredNote
from notegrove.evolve import material
from notegrove.language.dates import spell
from notegrove.language.keywords import MOST_KEYWORDS, MOST_NAMES, Gist, read_gist
from notegrove.language.text import distinct, fold, holds_name, is_mostly_chinese, name_key, one_line, terms
from notegrove.providers.chat import at_most

OWN_TAGS = 2
MOST_TAGS = 3
# A turn with fewer keywords than this leans on the question that it answers.
SELF_CONTAINED_KEYWORDS = 3


def describe_keyless(
    note: StoredNote, gist: Gist, previous: StoredNote | None, known_keys: Collection[str]
) -> Generated:
    """`known_keys` are those of the gist's possible names that are entities already."""
    keywords, asker = gist.keywords, None
    if previous and len(keywords) < SELF_CONTAINED_KEYWORDS and re.search("[?？]", previous.content[-200:]):
        keywords, asker = (
            distinct(keywords + read_gist(previous.content[-200:]).keywords)[:MOST_KEYWORDS],
            previous,
        )
    names = distinct([*gist.names, *(name for name in gist.maybe_names if name_key(name) in known_keys)])
    return Generated(
        keywords=keywords,
        tags=[fold(keyword) for keyword in keywords[:OWN_TAGS]],
        context=_keyless_context(note, keywords[:3], asker),
        entities=[Mention(name=name) for name in names[:MOST_NAMES]],
        sources=[asker.id] if asker else [],
        by=KEYLESS,
    )


def _keyless_context(note: StoredNote, topics: list[str], asker: StoredNote | None) -> str:
    day = note.time.date()
    if is_mostly_chinese(note.content[:1000]):
        who = (note.speaker or "") + (f"回答{asker.speaker or '问题'}时" if asker else "")
        return f"{day.year}年{day.month}月{day.day}日，{who}" + (
            f"提到{'、'.join(topics)}。" if topics else "的一句话。"
        )
    opening = (
        f"Answer by {note.speaker}"
        if asker and note.speaker
        else f"Said by {note.speaker}"
        if note.speaker
        else "Noted"
    )
    return f"{opening} on {spell(day)}" + (f", about {', '.join(topics)}." if topics else ".")


class ProposedEntity(BaseModel):
    name: str
    entity_type: str = ""


class Description(BaseModel):
    context: str
    keywords: list[str] = Field(json_schema_extra=at_most(5))
    tags: list[str] = Field(json_schema_extra=at_most(MOST_TAGS))
    entities: list[ProposedEntity] = Field(default_factory=list, json_schema_extra=at_most(3))


def accept_description(proposed: Description, note: StoredNote, model: str) -> Generated | None:
    """Keeps what the note's words bear out. None if that is nothing."""
    keywords = [
        word for word in material.labels(proposed.keywords, MOST_KEYWORDS) if material.is_grounded(word, note)
    ]
    context = material.grounded_sentence(proposed.context, note)
    if not keywords and not context:
        return None
    entities = [
        Mention(name=name, type=entity.entity_type.strip()[:NAME_CHARACTERS] or None)
        for entity in proposed.entities[:MOST_NAMES]
        if _is_in(name := one_line(entity.name), note.content)
    ]
    return Generated(
        keywords=keywords or note.generated.keywords,
        tags=[fold(tag) for tag in material.labels(proposed.tags, MOST_TAGS)] or note.generated.tags,
        context=context or note.generated.context,
        # Names that the keyless step found stay.
        entities=(entities + note.generated.entities)[:MOST_NAMES],
        sources=note.generated.sources,
        by=model,
    )


def _is_in(name: str, text: str) -> bool:
    return len(name) <= material.LONGEST_LABEL and bool(terms(name)) and holds_name(text[:10_000], name)
