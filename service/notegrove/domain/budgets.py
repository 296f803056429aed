"""Cuts work into steps of bounded weight."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def within_budget(
    items: Iterable[Item], weight: Callable[[Item], float], budget: float
) -> Iterator[list[Item]]:
    """In order. An item that is over the budget by itself is a group of its own."""
    group: list[Item] = []
    total = 0.0
    for item in items:
        cost = weight(item)
        if group and total + cost > budget:
            yield group
            group, total = [], 0.0
        group.append(item)
        total += cost
    if group:
        yield group
