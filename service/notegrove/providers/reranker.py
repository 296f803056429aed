"""What the service needs of a reranker."""

from collections.abc import Sequence
from typing import Protocol

DEFAULT_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


class Reranker(Protocol):
    model: str

    async def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text. Raises `ModelUnavailable` or `ModelRefused`, and may be cancelled."""

    async def close(self) -> None: ...
