"""Link: typed links to near notes, each with a reason."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from notegrove.domain.records import KEYLESS, StoredNote
from notegrove.domain.scale import Scale
from notegrove.domain.schema import Schema
from notegrove.evolve import material
from notegrove.graph.enrichment import NewLink
from notegrove.language.keywords import keyword_key, read_gist
from notegrove.language.text import is_mostly_chinese, one_line

NEAR_NOTES = 8
NEIGHBOURS_SHOWN = 2
MOST_LINKS = 2
# On the embedder's scale. Below the first figure two notes are unrelated, whatever a model says. Above
# the second they are related even with no keyword in common.
NEAR, VERY_NEAR = 0.6, 1.2
# One shared word can be chance.
ONE_WORD_MARGIN = 0.15
# "Ana: ..." is near every other "Ana: ...", and any turn is somewhat near any other.
SAME_SPEAKER_HANDICAP, TURNS_HANDICAP = 0.45, 0.2
# Turns this close are joined by NEXT already.
ADJACENT_TURNS = 2


@dataclass(frozen=True)
class Neighbour:
    note: StoredNote
    nearness: float


def neighbours(
    note: StoredNote, cosines: Mapping[str, float], notes: Mapping[str, StoredNote], scale: Scale
) -> list[Neighbour]:
    """Nearest first."""
    found = []
    for other in filter(None, map(notes.get, cosines)):
        if (
            note.position
            and other.position
            and note.session == other.session
            and abs(note.position - other.position) <= ADJACENT_TURNS
        ):
            continue
        handicap = 0.0
        if note.speaker and other.speaker:
            handicap = SAME_SPEAKER_HANDICAP if note.speaker == other.speaker else TURNS_HANDICAP
        if (nearness := scale.of(cosines[other.id]) - handicap) >= NEAR:
            found.append(Neighbour(other, nearness))
    return sorted(found, key=lambda neighbour: -neighbour.nearness)


class Topics:
    """Each note's keywords by their keys. They come from its content, never from generated attributes."""

    def __init__(self) -> None:
        self._by_note: dict[str, dict[str, str]] = {}

    def of(self, note: StoredNote, keywords: Sequence[str] | None = None) -> dict[str, str]:
        if note.id not in self._by_note:
            found = read_gist(note.content).keywords if keywords is None else keywords
            self._by_note[note.id] = {keyword_key(keyword): keyword for keyword in found}
        return self._by_note[note.id]


def link_keyless(
    note: StoredNote, near: Sequence[Neighbour], topics: Topics, schema: Schema
) -> list[NewLink]:
    links = []
    own = topics.of(note)
    for neighbour in near if own else ():
        theirs = topics.of(neighbour.note)
        shared = [keyword for key, keyword in own.items() if key in theirs]
        if (shared and neighbour.nearness >= NEAR + ONE_WORD_MARGIN * (len(shared) == 1)) or (
            neighbour.nearness >= VERY_NEAR and min(len(own), len(theirs)) >= 2
        ):
            kind = _keyless_type(note, neighbour.note, len(shared), topics, schema)
            reason = _keyless_reason(shared, is_mostly_chinese(note.content[:1000]))
            links.append(
                NewLink(note, neighbour.note, kind, reason, neighbour.nearness + 0.2 * len(shared), KEYLESS)
            )
    return sorted(links, key=lambda link: -link.strength)[:MOST_LINKS]


def _keyless_type(note: StoredNote, other: StoredNote, shared: int, topics: Topics, schema: Schema) -> str:
    older, newer = sorted((note, other), key=lambda each: (each.time, each.sequence))
    kind = "related_to"
    if any(
        (old.source, old.type) == (new.source, new.type)
        and old.target != new.target
        and new.type in schema.single_valued
        for old in older.relations[:20]
        for new in newer.relations[:20]
    ):
        kind = "updates"
    elif shared >= 2 and len(topics.of(older)) <= 2 * shared and len(newer.content) > len(older.content):
        kind = "elaborates"
    return schema.links.find(kind) or schema.links.names[0]


def _keyless_reason(shared: list[str], chinese: bool) -> str:
    if chinese:
        return f"都提到{'、'.join(shared[:3])}" if shared else "内容相近"
    return f"Both mention {', '.join(shared[:3])}" if shared else "They are close in meaning"


class ProposedLink(BaseModel):
    number: int
    reason: str = ""
    link_type: str = ""


def accept_links(
    proposed: Sequence[ProposedLink],
    note: StoredNote,
    shown: Mapping[int, Neighbour],
    schema: Schema,
    model: str,
    sources_of: Callable[[list[str]], list[str]],
) -> list[NewLink] | None:
    """None if the model named only candidates that it was not shown."""
    chosen = {link.number: link for link in reversed(proposed) if link.number in shown}
    if proposed and not chosen:
        return None
    topics, links = Topics(), []
    for number, link in sorted(chosen.items())[:MOST_LINKS]:
        other, reason = shown[number].note, one_line(link.reason)[: material.LONGEST_SENTENCE]
        keyless = link_keyless(note, [shown[number]], topics, schema)
        # Small models link whatever they are shown, so the reason or the keywords must bear it out.
        if keyless or (material.is_grounded(reason, note) and material.is_grounded(reason, other)):
            if keyless and (not reason or schema.links.find(reason) or reason in other.content):
                reason = keyless[0].reason
            kind = schema.links.find(link.link_type) or schema.links.names[0]
            links.append(
                NewLink(note, other, kind, reason, shown[number].nearness, model, sources_of([reason]))
            )
    return links
