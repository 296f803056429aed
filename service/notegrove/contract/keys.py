"""API keys."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from notegrove.contract import limits
from notegrove.contract.base import AnyCase, Name, Namespace, OneOrMany, Reply, Request

_Several = Field(max_length=limits.ITEMS_PER_NOTE)


class NewKey(Request):
    name: Name
    """What the key is for."""
    access: Annotated[Literal["read", "write"], AnyCase] = "write"
    """A key that writes also reads and erases."""
    namespaces: Annotated[list[Namespace], _Several, OneOrMany] = Field(default_factory=list)
    prefixes: Annotated[list[Namespace], _Several, OneOrMany] = Field(default_factory=list)
    """It covers every namespace whose name starts with one of these."""
    all_namespaces: bool = False

    @model_validator(mode="after")
    def _covers_something(self) -> Self:
        if bool(self.namespaces or self.prefixes) == self.all_namespaces:
            raise ValueError("a key needs either namespaces or prefixes, or else all_namespaces")
        return self


class ApiKey(Reply):
    id: str
    name: str
    access: Literal["read", "write"]
    namespaces: list[str]
    prefixes: list[str]
    all_namespaces: bool
    created_at: datetime


class CreatedKey(ApiKey):
    secret: str
    """Shown only this once. The store keeps its hash."""


class Access(Reply):
    access: Literal["read", "write"]


class KeyPage(Reply):
    keys: list[ApiKey]
    next_cursor: str | None = None
