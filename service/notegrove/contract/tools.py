"""Arguments that a model writes, and schemas that every model's host accepts."""

import json
import re
from contextlib import suppress
from typing import Any, get_origin

from pydantic import model_validator
from pydantic.fields import FieldInfo

from notegrove.contract.base import Request


class ToolArguments(Request):
    """Models send null or a blank for what they mean to leave out, and spell lists and objects as text."""

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, sent: Any) -> Any:
        if not isinstance(sent, dict):
            return sent
        given = {}
        for name, value in sent.items():
            field = cls.model_fields.get(name)
            if value is None or (field and not field.is_required() and _is_blank(value)):
                continue
            given[name] = _spelt_out(name, value, field) if field else value
        return given


def _is_blank(value: object) -> bool:
    return isinstance(value, str) and not value.strip()


def _spelt_out(name: str, value: Any, field: FieldInfo) -> Any:
    kind = get_origin(field.annotation)
    if kind not in (list, dict):
        return value
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if kind is dict:
        return value
    # In "Varga, Ines" the comma is the name's own.
    if isinstance(value, str) and name not in ("speaker", "session"):
        value = _pieces(value, triples=name == "relations")
    items = [value] if isinstance(value, dict) else value
    if not isinstance(items, list):
        return items
    return [
        {key: part for key, part in item.items() if not _is_blank(part)} if isinstance(item, dict) else item
        for item in items
        if not _is_blank(item)
    ]


def _pieces(text: str, triples: bool) -> list[str]:
    """In "Acme, Inc.|blocks|Launch" the comma is part of a name."""
    for separators in (r"[,，、;；\n]", r"[;；\n]", r"\n"):
        pieces = [piece.strip() for piece in re.split(separators, text) if piece.strip()]
        if not triples or all(piece.count("|") == 2 for piece in pieces):
            break
    return pieces


def without_bounds(schema: Any) -> Any:
    """Some hosts refuse every request if a tool's schema has large bounds. They are checked on arrival."""
    if isinstance(schema, dict):
        return {
            key: without_bounds(value)
            for key, value in schema.items()
            if key not in ("maxLength", "maxItems")
        }
    return list(map(without_bounds, schema)) if isinstance(schema, list) else schema
