"""A reranker behind a `/rerank` endpoint, as Cohere, Jina and others offer it."""

import math
from collections.abc import Sequence
from typing import Any

from notegrove.contract.errors import ModelRefused
from notegrove.providers.endpoint import Endpoint


class HostedReranker:
    hosted = True
    is_being_fetched = False

    def __init__(self, endpoint: Endpoint) -> None:
        self.model = endpoint.model
        self._endpoint = endpoint
        self._client = endpoint.client("/rerank")
        self._field = "documents"

    async def prepare(self) -> None:
        pass

    async def score(self, query: str, texts: Sequence[str]) -> list[float]:
        try:
            reply = await self._post(query, texts, self._field)
        except ModelRefused as refusal:
            # Text Embeddings Inference wants `texts`. Both at once will not do, as Cohere refuses unknown fields.
            other = "texts" if self._field == "documents" else "documents"
            try:
                reply = await self._post(query, texts, other)
            except ModelRefused:
                raise refusal from None
            self._field = other
        try:
            results = reply if isinstance(reply, list) else reply.get("results") or reply["data"]
            scores = {
                int(result.get("index", at)): float(result.get("relevance_score", result.get("score")))
                for at, result in enumerate(results)
            }
            lowest = min(scores.values())
            if not all(map(math.isfinite, scores.values())):
                raise ValueError
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
            raise ModelRefused(f"the reply of {self.model} holds no scores") from None
        ordered = [scores.get(at, lowest) for at in range(len(texts))]
        return list(map(_logit, ordered)) if lowest >= 0 and max(ordered) <= 1 else ordered

    async def _post(self, query: str, texts: Sequence[str], field: str) -> Any:
        named = {"model": self.model, "top_n": len(texts)} if field == "documents" else {}
        body = {"query": query, field: list(texts), **named}
        return await self._endpoint.call(lambda: self._client.post("/rerank", body=body, cast_to=object), 2)

    async def close(self) -> None:
        await self._client.close()


def _logit(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))
