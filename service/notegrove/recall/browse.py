"""Reading notes by id rather than by relevance."""

from notegrove.core.models.notes import LinkedNote
from notegrove.engine import Engine
from notegrove.graph import notes


async def linked_note(engine: Engine, namespace: str, note_id: str) -> LinkedNote:
    reader = engine.database.reader(namespace)
    note = await notes.get(reader, note_id)
    return LinkedNote(**note.public_fields(), links=await notes.links(reader, note_id))
