"""A sentence-transformers model, run in this process."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from notegrove.contract.errors import ModelRefused
from notegrove.providers.embedder import Vector, required, unit_vector
from notegrove.providers.onnx_model import THREADS, OnnxModel, batches_by_length, converted, yielding_threads


class LocalEmbedder:
    def __init__(self, model: str, cache_dir: Path) -> None:
        self.model = model
        self._onnx = OnnxModel(converted("embedder", model, cache_dir), THREADS)
        # Queries have threads of their own, so that none waits behind an import.
        self._queries = ThreadPoolExecutor(2, "embed-query")
        self._documents = yielding_threads(1, "embed-notes")
        # The E5 family needs its prefixes, and does not declare them.
        e5 = "e5-" in model.lower()
        self._query_prefix = self._onnx.card["query_prefix"] or ("query: " if e5 else "")
        self._document_prefix = self._onnx.card["document_prefix"] or ("passage: " if e5 else "")

    async def embed_query(self, text: str) -> Vector:
        loop = asyncio.get_running_loop()
        [row] = await loop.run_in_executor(self._queries, self._onnx.run, [self._query_prefix + text])
        return required(unit_vector(row))

    async def embed(self, texts: Sequence[str], as_queries: bool = False) -> list[Vector | ModelRefused]:
        loop = asyncio.get_running_loop()
        vectors: dict[int, Vector | ModelRefused] = {}
        prefix = self._query_prefix if as_queries else self._document_prefix
        for batch in batches_by_length(texts):
            prefixed = [prefix + texts[position] for position in batch]
            rows = await loop.run_in_executor(self._documents, self._onnx.run, prefixed)
            vectors.update(zip(batch, map(unit_vector, rows), strict=True))
        return [vectors[position] for position in range(len(texts))]

    async def close(self) -> None:
        self._queries.shutdown(wait=False)
        self._documents.shutdown(wait=False)
