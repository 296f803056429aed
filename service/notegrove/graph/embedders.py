"""The store's record of its embedders: the one in use, and during a change the next or the previous one."""

from dataclasses import dataclass, replace
from typing import Any

from notegrove.contract.errors import Conflict
from notegrove.domain.scale import NO_PREFIXES, Prefixes, Scale
from notegrove.graph import store
from notegrove.graph.database import Database, Row

_FIELDS = ("slot", "id", "model", "base_url", "dimensions", "shortened", "scale", "replaces", "prefixes")


@dataclass(frozen=True)
class EmbedderRecord:
    slot: str
    id: str | None
    """A write may store vectors only while the store names this id. A retired embedder has none."""
    model: str
    base_url: str | None
    dimensions: int
    shortened: bool
    """Whether the endpoint is asked for this many dimensions."""
    scale: Scale
    replaces: tuple[str, ...] = ()
    """The models that the store was moved away from, which processes' settings may still name."""
    prefixes: Prefixes = NO_PREFIXES


@dataclass(frozen=True)
class Embedders:
    current: EmbedderRecord | None = None
    next: EmbedderRecord | None = None
    previous: EmbedderRecord | None = None


_PREFIXES = {"current": "embedding_", "next": "next_embedding_", "previous": "previous_embedding_"}


async def read(database: Database) -> Embedders:
    properties = await store.read(database)
    return Embedders(**{role: _record(properties, prefix) for role, prefix in _PREFIXES.items()})


async def change(database: Database, before: Embedders, **roles: EmbedderRecord | None) -> Embedders:
    """Raises `Conflict` if another process has changed them since `before` was read."""
    after = replace(before, **roles)
    if not await database.write_once("store.swap", before=_properties(before), after=_properties(after)):
        raise Conflict("Another process has just changed the store's embedder. Is a second reembed running?")
    return after


def _record(properties: Row, prefix: str) -> EmbedderRecord | None:
    fields: dict[str, Any] = {name: properties.get(prefix + name) for name in _FIELDS}
    if fields["slot"] is None:
        return None
    fields |= {"scale": Scale(*fields["scale"]), "replaces": tuple(fields["replaces"])}
    fields["prefixes"] = Prefixes(*fields["prefixes"] or NO_PREFIXES)
    return EmbedderRecord(**fields)


def _properties(embedders: Embedders) -> Row:
    properties: Row = {}
    for role, prefix in _PREFIXES.items():
        fields: Row = dict.fromkeys(_FIELDS)
        if record := getattr(embedders, role):
            scale = [record.scale.unrelated, record.scale.related]
            fields = vars(record) | {"scale": scale, "replaces": list(record.replaces)}
            fields["prefixes"] = list(record.prefixes) if any(record.prefixes) else None
        properties |= {prefix + name: value for name, value in fields.items()}
    return properties
