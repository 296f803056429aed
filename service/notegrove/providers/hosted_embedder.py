"""Embeddings from an OpenAI-compatible endpoint."""

import asyncio
from collections.abc import Sequence

import openai

from notegrove.contract.errors import ModelRefused, ModelUnavailable
from notegrove.domain.scale import NO_PREFIXES, Prefixes
from notegrove.providers.embedder import Vector, required, unit_vector
from notegrove.providers.endpoint import PROBE, Endpoint

LARGEST_BATCH = 128
# A search goes on by words alone rather than wait longer than this.
QUERY_SECONDS = 5
WRITE_SECONDS = 60
# Models differ in how much they take, and the end of a long query matters most.
QUERY_CHARACTERS = 2_000


class HostedEmbedder:
    def __init__(
        self, endpoint: Endpoint, dimensions: int | None = None, prefixes: Prefixes = NO_PREFIXES
    ) -> None:
        self._prefixes = prefixes
        self.model = endpoint.model
        self._endpoint = endpoint
        self._client = endpoint.client("/embeddings")
        self._dimensions = dimensions
        self._batch = LARGEST_BATCH

    async def embed_query(self, text: str) -> Vector:
        try:
            async with asyncio.timeout(QUERY_SECONDS):
                return required(
                    (
                        await self._request(
                            [self._prefixes.query + text[-QUERY_CHARACTERS:]], QUERY_SECONDS / 2
                        )
                    )[0]
                )
        except TimeoutError:
            raise ModelUnavailable(f"{self.model} did not answer within {QUERY_SECONDS} seconds") from None

    async def embed(self, texts: Sequence[str], as_queries: bool = False) -> list[Vector | ModelRefused]:
        results: list[Vector | ModelRefused] = []
        prefix = self._prefixes.query if as_queries else self._prefixes.document
        while batch := texts[len(results) : len(results) + self._batch]:
            results += await self._splitting([prefix + text for text in batch], probed=False)
        return results

    async def _splitting(self, texts: Sequence[str], probed: bool = True) -> list[Vector | ModelRefused]:
        """Halves a refused batch until the endpoint takes it, or the text at fault is found."""
        try:
            return await self._request(texts, WRITE_SECONDS)
        except ModelRefused as refusal:
            if not probed:
                await self._check_that_it_works()
            if len(texts) == 1:
                return [refusal]
        except ModelUnavailable as outage:
            if len(texts) == 1 or not await self._fails_on_its_input(outage):
                raise
            return [await self._alone(text) for text in texts]
        middle = (len(texts) + 1) // 2
        results = await self._splitting(texts[:middle]) + await self._splitting(texts[middle:])
        if not any(isinstance(result, ModelRefused) for result in results):
            self._batch = min(self._batch, middle)
        return results

    async def _check_that_it_works(self) -> None:
        try:
            await self._request([PROBE], WRITE_SECONDS)
        except ModelRefused as refusal:
            raise self._endpoint.outage("refuses every text", str(refusal)) from refusal

    async def _fails_on_its_input(self, outage: ModelUnavailable) -> bool:
        """Some servers answer 500 to a text or a batch that they cannot take. Then a short text works."""
        cause = outage.__cause__
        return isinstance(cause, openai.InternalServerError) and not isinstance(
            await self._alone(PROBE), ModelRefused
        )

    async def _alone(self, text: str) -> Vector | ModelRefused:
        try:
            return (await self._request([text], patience_seconds=1))[0]
        except (ModelRefused, ModelUnavailable) as error:
            if isinstance(error, ModelUnavailable) and not isinstance(
                error.__cause__, openai.InternalServerError
            ):
                raise
            return ModelRefused(str(error))

    async def _request(self, texts: Sequence[str], patience_seconds: float) -> list[Vector | ModelRefused]:
        reply = await self._endpoint.call(
            lambda: self._client.embeddings.create(
                model=self.model,
                input=list(texts),
                encoding_format="float",
                dimensions=self._dimensions or openai.omit,
            ),
            patience_seconds,
        )
        try:
            vectors = [
                unit_vector(item.embedding) for item in sorted(reply.data, key=lambda item: item.index or 0)
            ]
        except (AttributeError, TypeError, ValueError):
            raise ModelUnavailable(f"the reply of {self.model} holds no embeddings") from None
        if len(vectors) != len(texts):
            raise ModelRefused(f"{self.model} returned {len(vectors)} vectors for {len(texts)} texts")
        return vectors

    async def close(self) -> None:
        await self._client.close()
