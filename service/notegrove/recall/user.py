"""Whose memory a namespace is."""

from notegrove.domain.records import StoredEntity
from notegrove.domain.speakers import USER
from notegrove.graph import entities, reading
from notegrove.graph.database import Reader


async def namespace_user(reader: Reader) -> StoredEntity | None:
    """The first person who spoke. Notes with no speaker count only if they have made the entity `user`."""
    people = list(await reading.first_people(reader))
    first = next((speaker for speaker in people if speaker), None)
    names = (speaker or USER for speaker in dict.fromkeys([*people[:1], first]))
    return next(filter(None, await entities.standing_for(reader, *names)), None)
