"""What `filters.metadata` may ask for."""

import json
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from notegrove.contract import limits
from notegrove.contract.base import Metadata
from notegrove.contract.times import parse_moment

BOUNDS = ("gt", "gte", "lt", "lte")


def _from_text(value: object) -> object:
    """In an address it is JSON text."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return {} if value is None else value


def _checked(conditions: dict[str, Any]) -> dict[str, Any]:
    if (
        sum(len(each) if isinstance(each, list) else 1 for each in conditions.values())
        > limits.METADATA_FILTER_VALUES
    ):
        raise ValueError(f"may ask for {limits.METADATA_FILTER_VALUES} values in all")
    for key, wanted in conditions.items():
        try:
            if isinstance(wanted, dict):
                _check_range(key, wanted)
            elif isinstance(wanted, list) and (
                not wanted or any(isinstance(each, dict | list) for each in wanted)
            ):
                raise ValueError("a list needs one or more plain values")
        except ValueError as error:
            raise ValueError(f"{key!r:.60}: {error}") from None
    return conditions


def _check_range(key: str, bounds: dict[str, Any]) -> None:
    if not bounds or bounds.keys() - set(BOUNDS):
        raise ValueError(f'a range takes {", ".join(BOUNDS)}; for a nested value, write "{key:.60}.inner"')
    if all(isinstance(bound, str) for bound in bounds.values()):
        for bound in bounds.values():
            parse_moment(bound)
    elif not all(type(bound) in (int, float) and abs(bound) < 1e308 for bound in bounds.values()):
        raise ValueError("the bounds of a range are all numbers, or all times")


MetadataFilter = Annotated[Metadata, BeforeValidator(_from_text), AfterValidator(_checked)]
