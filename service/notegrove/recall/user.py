"""Whose memory a namespace is."""

from notegrove.domain.records import StoredEntity
from notegrove.domain.speakers import USER
from notegrove.graph import entities, reading
from notegrove.graph.database import Reader
from notegrove.language.text import name_key


async def namespace_user(reader: Reader) -> StoredEntity | None:
    """The first person who spoke, of those whom the graph knows."""
    keys = [name_key(speaker or USER) for speaker in [*await reading.first_people(reader), None]]
    known = await entities.get_many(reader, keys)
    return next((known[known[key].root] for key in keys if key in known and known[key].root in known), None)
