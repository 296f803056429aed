"""A note's attributes in replies, in the store and in the clients' calls.

Written by scripts/generate.py from fields.py. Do not edit.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, TypedDict

from pydantic import BaseModel, Field

from notegrove.contract.base import Reply


class ShownAttributes(Reply):
    speaker: str | None
    role: Literal["user", "assistant", "tool", "system"] | None = None
    type: str | None
    keywords: list[str]
    tags: list[str]
    context: str | None
    outcome: str | None
    source: str | None = None
    metadata: dict[str, Any]
    pinned: bool
    expires_at: datetime | None = None


class StoredAttributes(BaseModel):
    speaker: str | None = None
    role: Literal["user", "assistant", "tool", "system"] | None = None
    type: str | None = None
    keywords: list[str] = Field(default_factory=list)
    tags: list[str] = Field(default_factory=list)
    context: str | None = None
    outcome: str | None = None
    source: str | None = None
    metadata: dict[str, Any] = Field(default_factory=dict)
    pinned: bool = False
    expires_at: datetime | None = None


class GivenAttributes(TypedDict, total=False):
    speaker: str | None
    role: Literal["user", "assistant", "tool", "system"] | None
    type: str | None
    keywords: Sequence[str] | None
    tags: Sequence[str] | None
    context: str | None
    outcome: str | None
    source: str | None
    metadata: dict[str, Any] | None
    pinned: bool
    expires_at: datetime | str | None
