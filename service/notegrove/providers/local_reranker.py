"""A sentence-transformers cross-encoder, run in this process."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path

from notegrove.contract.errors import ModelRefused, ModelUnavailable, StartupError
from notegrove.providers.onnx_model import THREADS, OnnxModel, batches_by_length, converted, yielding_threads

log = logging.getLogger(__name__)


class LocalReranker:
    """It is fetched at the start, but takes memory only once a deep search asks for it."""

    hosted = False

    def __init__(self, model: str, cache_dir: Path) -> None:
        self.model = model
        self._threads = yielding_threads(2, "rerank")
        self._loading: asyncio.Future[OnnxModel] | None = None
        self._folder: Path | None = None
        try:
            self._folder = converted("reranker", model, cache_dir)
        except StartupError as error:
            log.warning("Deep searches will go without their reranker. %s", error)

    async def score(self, query: str, texts: Sequence[str]) -> list[float]:
        if self._folder is None:
            raise ModelUnavailable(f"{self.model} could not be fetched at the start; see the service's log")
        loop = asyncio.get_running_loop()
        self._loading = self._loading or loop.run_in_executor(self._threads, OnnxModel, self._folder, THREADS)
        # A deadline ends the wait, and not the loading.
        model = await asyncio.shield(self._loading)
        if not model.can_read(query):
            raise ModelRefused(f"{self.model} does not know the query's script")
        batches = list(batches_by_length(texts))
        runs = (
            loop.run_in_executor(self._threads, model.run, [(query, texts[at]) for at in batch])
            for batch in batches
        )
        scores: dict[int, float] = {}
        for batch, rows in zip(batches, await asyncio.gather(*runs), strict=True):
            scores.update(zip(batch, rows[:, -1].tolist(), strict=True))
        return [scores[at] for at in range(len(texts))]

    async def close(self) -> None:
        self._threads.shutdown(wait=False)
