"""Evolve: a note's context and tags are rewritten from its own text and its linked notes'."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from notegrove.domain.records import Generated, StoredNote
from notegrove.evolve import material
from notegrove.evolve.describe import OWN_TAGS
from notegrove.evolve.link import Topics
from notegrove.language.text import distinct, fold, is_mostly_chinese, terms
from notegrove.providers.chat import at_most

LINKED_NOTES = 3
MOST_TAGS = 6
COVERED_SHARE = 0.7


def evolve_keyless(note: StoredNote, linked: Sequence[StoredNote], topics: Topics) -> Generated | None:
    """Tags the note with the keywords that recur around it, and with what the nearest later note adds."""
    own = topics.of(note)
    counts: Counter[str] = Counter(own.keys())
    spellings = dict(own)
    added = []
    for other in linked:
        theirs = topics.of(other)
        counts.update(theirs.keys())
        spellings = theirs | spellings
        if (other.time, other.sequence) > (note.time, note.sequence):
            added += [keyword for key, keyword in theirs.items() if key not in own][:1]
    recurring = [spellings[key] for key, count in counts.most_common(3) if count > 1]
    tags = distinct(map(fold, [*note.generated.keywords[:OWN_TAGS], *recurring, *added[:1]]))[:MOST_TAGS]
    return _evolved(note, linked, tags, note.generated.context)


class Evolution(BaseModel):
    context: str
    tags: list[str] = Field(json_schema_extra=at_most(4))


_LATER = {False: " Later: ", True: "后来："}


def later_ones(note: StoredNote, linked: Iterable[StoredNote]) -> list[StoredNote]:
    """Only what came after a note can change what it means. The latest few, in order."""
    later = (other for other in linked if (other.time, other.sequence) > (note.time, note.sequence))
    return sorted(later, key=lambda other: (other.time, other.sequence))[-LINKED_NOTES:]


def accept_evolution(
    proposed: Evolution, note: StoredNote, linked: Sequence[StoredNote], model: str
) -> Generated | None:
    context = material.grounded_sentence(proposed.context, note)
    if context is None:
        return None
    said = set(terms(context))
    own, *others = (len(said & set(terms(each.content[:4000]))) for each in (note, *linked))
    tells_the_note = own >= COVERED_SHARE * len(set(terms(note.content[:4000])))
    if note.generated.context and own < max(others) and not tells_the_note:
        # Small models tend to tell only the later news. That must not take the place of what the note says.
        joint = _LATER[is_mostly_chinese(context)]
        context = note.generated.context.partition(joint)[0] + joint + context
    elif fold(context) in fold(note.content):
        context = note.generated.context or context  # a copy of the note says nothing new
    tags = distinct([*map(fold, material.labels(proposed.tags, MOST_TAGS)), *note.generated.tags])[:MOST_TAGS]
    evolved = _evolved(note, linked, tags, context)
    # A note that the model has only evolved still waits to be described by it.
    by = model if note.generated.by == model else f"{model}, evolved only"
    return evolved and evolved.model_copy(update={"by": by})


def _evolved(
    note: StoredNote, linked: Sequence[StoredNote], tags: list[str], context: str | None
) -> Generated | None:
    """None if nothing would change."""
    current = note.generated
    if (set(tags), context) == (set(current.tags), current.context):
        return None
    sources = list(dict.fromkeys([*current.sources, *(other.id for other in linked)]))
    return current.model_copy(update={"tags": tags, "context": context, "sources": sources})
