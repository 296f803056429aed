"""A note as the properties of its node, and back."""

import json
from datetime import datetime, timedelta
from typing import Any

import msgspec
from pydantic_core import to_json

from notegrove.contract.times import at_offset
from notegrove.domain.records import Generated, StoredNote
from notegrove.graph.database import Row, in_utc, native
from notegrove.graph.holes import built, whole

CARD_BYTES = 6_000
_TIMES = ("time", "until", "recorded_at", "last_hit_at", "repeated_at", "expires_at")
# A node that lacks a property drops out of an index filter on it, so these are empty instead.
_FILTERED = ("speaker", "session", "type")
# Neo4j has no property type for maps.
_AS_JSON = ("entities", "relations", "metadata", "generated_entities")
# Content is large, and queries change the others. They change `hits` too, but only with `last_hit_at`.
_NOT_ON_CARD = ("content", "last_hit_at", "superseded_by", "until")
_DEFAULTS = (
    ("type", ""),
    ("speaker", ""),
    ("session", ""),
    ("hits", 0),
    ("version", 1),
    ("edited_version", 1),
)
GENERATED = {f"generated_{name}": name for name in Generated.model_fields}


def to_properties(note: StoredNote) -> Row:
    """Whatever is empty is null, which takes no room and removes an earlier value."""
    fields: Row = {**vars(note), **{key: getattr(note.generated, name) for key, name in GENERATED.items()}}
    del fields["generated"]
    properties = {key: None if value in ([], {}) else value for key, value in fields.items()}
    properties |= {key: in_utc(fields[key]) for key in _TIMES}
    properties |= {key: fields[key] or "" for key in _FILTERED}
    properties |= {key: _json(key, fields[key]) for key in _AS_JSON if fields[key]}
    properties["utc_offset"] = int((note.time.utcoffset() or timedelta()).total_seconds()) or None
    properties["pinned"] = note.pinned or None
    return properties


class Card(msgspec.Struct, gc=False):
    """What ranking and filters read of a note's card. The rest is parsed only for the notes that are returned."""

    namespace: str
    id: str
    time: datetime
    layer: str
    terms: str
    traits: str
    utc_offset: int = 0
    speaker: str = ""
    role: str = ""
    heading: str = ""
    made_by: str = ""
    source: str = ""
    session: str = ""
    position: int = 0
    type: str = ""
    pinned: bool = False
    hits: int = 0
    repeated_at: datetime | None = None
    first_part_end: int = 0
    partial: bool = False
    """It holds nothing else."""


read_card = msgspec.json.Decoder(Card).decode


def to_card(properties: Row) -> str:
    """The properties that a search needs, as one, because Neo4j pays for each that it reads.

    A small card has all that a hit shows, which spares most searches a second query.
    """
    held = {
        key: value
        for key, value in properties.items()
        if key not in _NOT_ON_CARD and value is not None and (key, value) not in _DEFAULTS
    }
    card = msgspec.json.encode(held)
    if len(card) > CARD_BYTES:
        ranked = {key: held[key] for key in Card.__struct_fields__ if key in held}
        card = msgspec.json.encode(ranked | {"partial": True})
    return card.decode()


def from_card(card: str, other_properties: Row) -> StoredNote:
    return from_properties(msgspec.json.decode(card) | other_properties)


def from_properties(properties: Row) -> StoredNote:
    fields = {key: value for key, value in whole(properties, "time").items() if value is not None}
    fields |= {key: native(fields[key]) for key in _TIMES if key in fields}
    fields |= {key: fields.get(key) or None for key in _FILTERED}
    fields |= {key: json.loads(fields[key]) for key in _AS_JSON if key in fields}
    fields["time"] = at_offset(fields["time"], fields.get("utc_offset", 0))
    fields["generated"] = {name: fields[key] for key, name in GENERATED.items() if key in fields}
    return built(StoredNote, fields)


def notes_in(rows: list[Row]) -> list[StoredNote]:
    """A note that is erased while a query reads it comes back with no properties."""
    return [from_properties(row["note"]) for row in rows if row["note"] and row["note"].get("content")]


def _json(key: str, value: Any) -> str:
    return to_json(value, exclude_none=key != "metadata").decode()
