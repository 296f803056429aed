"""Reads take no locks, so what is erased under one comes back with holes. The next read is whole."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from notegrove.contract.errors import Unavailable

Model = TypeVar("Model", bound=BaseModel)


class Vanished(Unavailable):
    def __init__(self) -> None:
        super().__init__("What was being read kept being erased. Try again shortly.")


def whole(fields: dict[str, Any] | None, *required: str) -> dict[str, Any]:
    if fields is None or any(fields.get(name) is None for name in required):
        raise Vanished
    return fields


def built(model: type[Model], fields: Mapping[str, Any]) -> Model:
    """Only a missing value is a hole. A wrong one is a fault, and is raised as it is."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        if all(problem["type"] == "missing" or problem["input"] is None for problem in error.errors()):
            raise Vanished from error
        raise
