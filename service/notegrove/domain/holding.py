"""Whether a note holds a name. Only values count: never a field's name, and never what the service made up."""

from collections.abc import Collection, Iterable, Iterator

from notegrove.contract.fields import PERSONAL
from notegrove.contract.ids import is_opaque
from notegrove.domain.records import KEYLESS, StoredNote
from notegrove.language.text import fold, folded_holds_name


def any_holds(texts: Iterable[str], names: Collection[str]) -> bool:
    return any(folded_holds_name(text, name) for text in map(fold, texts) for name in names)


def supplied_texts(note: StoredNote) -> Iterator[str]:
    yield note.content
    yield from (text for text in (note.id, note.key, note.session) if text and not is_opaque(text))
    yield from (mention.name for mention in note.entities)
    yield from (end for relation in note.relations for end in (relation.source, relation.target))
    yield from _values([getattr(note, name) for name in PERSONAL])


def generated_texts(note: StoredNote) -> Iterator[str]:
    generated = note.generated
    # A keyless context is a template around the keywords.
    context = None if generated.by == KEYLESS else generated.context
    yield from _values(
        [context, generated.keywords, generated.tags, [each.name for each in generated.entities]]
    )


def _values(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _values(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)
