"""What the service needs of a reranker."""

from collections.abc import Sequence
from typing import Protocol

DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


class Reranker(Protocol):
    model: str
    hosted: bool

    @property
    def is_being_fetched(self) -> bool: ...

    async def prepare(self) -> None:
        """Fetches what it needs. `score` waits for that."""

    async def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text. Raises `ModelUnavailable` or `ModelRefused`, and may be cancelled."""

    async def close(self) -> None: ...
