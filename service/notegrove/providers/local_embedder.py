"""A sentence-transformers model, run in this process."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from notegrove.contract.errors import ModelRefused
from notegrove.providers.embedder import Vector, required, unit_vector
from notegrove.providers.onnx_model import THREADS, OnnxModel, batches_by_length, converted, yielding_threads

# After this long without a query, notes may be embedded on the other half of the cores too.
QUIET_SECONDS = 0.3


class LocalEmbedder:
    def __init__(self, model: str, cache_dir: Path) -> None:
        self.model = model
        self._onnx = OnnxModel(converted("embedder", model, cache_dir), THREADS)
        # Queries have threads of their own, so that none waits behind an import.
        self._queries = ThreadPoolExecutor(2, "embed-query")
        self._documents = yielding_threads(1, "embed-notes")
        self._spare = yielding_threads(1, "embed-spare")
        self._last_query = -math.inf
        # The E5 family needs its prefixes, and does not declare them.
        e5 = "e5-" in model.lower()
        self._query_prefix = self._onnx.card["query_prefix"] or ("query: " if e5 else "")
        self._document_prefix = self._onnx.card["document_prefix"] or ("passage: " if e5 else "")

    async def embed_query(self, text: str) -> Vector:
        loop, self._last_query = asyncio.get_running_loop(), time.monotonic()
        [row] = await loop.run_in_executor(self._queries, self._onnx.run, [self._query_prefix + text])
        return required(unit_vector(row))

    async def embed(self, texts: Sequence[str], as_queries: bool = False) -> list[Vector | ModelRefused]:
        loop = asyncio.get_running_loop()
        vectors: dict[int, Vector | ModelRefused] = {}
        prefix = self._query_prefix if as_queries else self._document_prefix
        batches = batches_by_length(texts)

        async def work(thread: ThreadPoolExecutor, may_go_on: Callable[[], bool]) -> None:
            while may_go_on() and (batch := next(batches, None)):
                prefixed = [prefix + texts[position] for position in batch]
                rows = await loop.run_in_executor(thread, self._onnx.run, prefixed)
                vectors.update(zip(batch, map(unit_vector, rows), strict=True))

        await asyncio.gather(work(self._documents, lambda: True), work(self._spare, self._is_quiet))
        return [vectors[position] for position in range(len(texts))]

    def _is_quiet(self) -> bool:
        return time.monotonic() - self._last_query > QUIET_SECONDS

    async def close(self) -> None:
        for threads in (self._queries, self._documents, self._spare):
            threads.shutdown(wait=False)
