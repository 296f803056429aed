"""A sentence-transformers cross-encoder, run in this process."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path

from notegrove.contract.errors import ModelRefused, ModelUnavailable, StartupError
from notegrove.providers.onnx_model import (
    THREADS,
    OnnxModel,
    batches_by_length,
    convert,
    model_folder,
    yielding_threads,
)

log = logging.getLogger(__name__)


class LocalReranker:
    """It is fetched behind the start, and takes memory only once a deep search asks for it."""

    hosted = False

    def __init__(self, model: str, cache_dir: Path) -> None:
        self.model = model
        self._threads = yielding_threads(2, "rerank")
        self._loading: asyncio.Future[OnnxModel] | None = None
        self._folder = model_folder("reranker", model, cache_dir)
        self._fetching: asyncio.Task[None] | None = None

    @property
    def is_being_fetched(self) -> bool:
        return self._fetching is not None and not self._fetching.done()

    async def prepare(self) -> None:
        if not self._folder.exists():
            self._fetching = self._fetching or asyncio.create_task(self._fetch())
            await asyncio.shield(self._fetching)

    async def _fetch(self) -> None:
        try:
            await convert("reranker", self.model, self._folder)
        except StartupError as error:
            log.warning("Deep searches will go without their reranker. %s", error)

    async def score(self, query: str, texts: Sequence[str]) -> list[float]:
        await self.prepare()
        if not self._folder.exists():
            raise ModelUnavailable(f"{self.model} could not be fetched; see the service's log")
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
        if self._fetching:
            self._fetching.cancel()
            await asyncio.wait([self._fetching])
        self._threads.shutdown(wait=False)
