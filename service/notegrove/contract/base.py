"""Field types that requests share."""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from notegrove.contract import limits
from notegrove.contract.characters import is_blank
from notegrove.contract.times import parse_last_moment, parse_moment

DEFAULT_NAMESPACE = "default"


class Request(BaseModel):
    """A misspelt field is an error, never silently ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)


class Reply(BaseModel):
    """A client ignores the fields that a later service adds."""

    model_config = ConfigDict(use_attribute_docstrings=True)


def _not_blank(text: str) -> str:
    if is_blank(text):
        raise ValueError("must not be blank")
    return text


def _trimmed(text: str) -> str:
    return _not_blank(text).strip()


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _empty_list_if_null(value: object) -> object:
    return [] if value is None else value


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _depth(value: object, room: int) -> None:
    if isinstance(value, dict | list):
        if room == 0:
            raise ValueError(f"must not be nested more than {limits.NESTING} levels deep")
        for item in value.values() if isinstance(value, dict) else value:
            _depth(item, room - 1)


def _storable(metadata: dict[str, Any]) -> dict[str, Any]:
    _depth(metadata, limits.NESTING)
    try:
        size = len(json.dumps(metadata, ensure_ascii=False, allow_nan=False).encode())
    except (ValueError, TypeError):
        raise ValueError("must be valid JSON, without NaN, Infinity or half a surrogate pair") from None
    if size > limits.METADATA_BYTES:
        raise ValueError(f"must be at most {limits.METADATA_BYTES} bytes as JSON")
    return metadata


OneOrMany = BeforeValidator(_as_list)
NullIsEmpty = BeforeValidator(_empty_list_if_null)
AnyCase = BeforeValidator(_lower)
NotBlank = AfterValidator(_not_blank)

Moment = Annotated[datetime, BeforeValidator(parse_moment)]
LastMoment = Annotated[datetime, BeforeValidator(parse_last_moment)]
Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS), AfterValidator(_trimmed)]
Key = Annotated[str, Field(max_length=limits.KEY_CHARACTERS), NotBlank]
Namespace = Annotated[str, Field(max_length=limits.NAME_CHARACTERS), NotBlank]
NoteId = Annotated[str, Field(max_length=limits.NAME_CHARACTERS, pattern=r"^[\w][\w.:@-]*$")]
Content = Annotated[str, Field(max_length=limits.NOTE_CHARACTERS), NotBlank]
Attribute = Annotated[str, Field(max_length=limits.ATTRIBUTE_CHARACTERS)]
Names = Annotated[list[Name], Field(max_length=limits.ITEMS_PER_NOTE), NullIsEmpty]
Metadata = Annotated[dict[str, Any], AfterValidator(_storable)]
Layer = Annotated[Literal["message", "event", "rule"], AnyCase]
Role = Annotated[Literal["user", "assistant", "tool", "system"], AnyCase]
Count = Annotated[int, Field(ge=0, le=limits.COUNT)]


class Scoped(Request):
    namespace: Namespace = DEFAULT_NAMESPACE


def describe_problems(problems: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's findings as one line that names each field, such as `notes[2].time: ...`."""
    lines = []
    for problem in problems:
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part!s:.60}" for part in problem["loc"])
        message = str(problem["msg"]).removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            message = "unknown field"
        lines.append(f"{path.removeprefix('.')}: {message}" if path else message)
    more = f"; and {len(lines) - 5} more" if len(lines) > 5 else ""
    return ("; ".join(lines[:5]) + more).encode(errors="replace").decode()
