"""The reader as the service uses it: fetched behind the start, and run where it holds up no query."""

import asyncio
import logging
import time
from collections.abc import Sequence
from pathlib import Path

from notegrove.domain.proposals import Proposal
from notegrove.providers.onnx_model import (
    THREADS,
    batches_by_length,
    model_folder,
    run_converter,
    yielding_threads,
)
from notegrove.providers.reader import ModelMissing
from notegrove.providers.reader.model import Card, ReaderModel
from notegrove.providers.reader.windows import Window

log = logging.getLogger(__name__)

TRAINED = Path(__file__).parent / "trained"
RETRY_SECONDS = 300


class LocalReader:
    def __init__(self, base_model: str, cache_dir: Path) -> None:
        self._card = Card.load(TRAINED / "card.json")
        self.model = self._card.name
        self._base_model = base_model
        self._folder = model_folder("reader", f"{base_model} {self.model}", cache_dir)
        self._thread = yielding_threads(1, "read-facts")
        self._loading: asyncio.Task[ReaderModel | str] | None = None
        self._began = 0.0

    @property
    def state(self) -> str:
        if not self._loading or not self._loading.done():
            return "is being prepared" if self._loading else "runs in the workers"
        if isinstance(cause := self._loading.result(), str):
            raise ModelMissing(cause)
        return "is ready"

    async def prepare(self) -> None:
        await self._loaded()

    async def read(self, windows: Sequence[Window]) -> list[list[Proposal]]:
        """In small steps, between which another caller gets its turn."""
        model, run = await self._loaded(), asyncio.get_running_loop().run_in_executor
        proposals: list[list[Proposal]] = [[] for _ in windows]
        for batch in batches_by_length([window.text for window in windows]):
            sifted = await run(self._thread, model.sift, [windows[at] for at in batch])
            for at, window in zip(batch, sifted, strict=True):
                if window:
                    proposals[at] = await run(self._thread, model.read, window)
        return proposals

    async def close(self) -> None:
        if self._loading:
            self._loading.cancel()
            await asyncio.wait([self._loading])
        self._thread.shutdown(wait=False)

    async def _loaded(self) -> ReaderModel:
        failed = self._loading and self._loading.done() and isinstance(self._loading.result(), str)
        if not self._loading or (failed and time.monotonic() - self._began > RETRY_SECONDS):
            self._loading, self._began = asyncio.create_task(self._load()), time.monotonic()
        model = await asyncio.shield(self._loading)
        if isinstance(model, str):
            raise ModelMissing(model)
        return model

    async def _load(self) -> ReaderModel | str:
        """The model, or why there is none."""
        if not self._folder.exists() and (cause := await self._convert()):
            log.warning("No facts will be read from plain text for now. %s", cause)
            return f"the fact reader's base model {self._base_model} could not be prepared; see the service's log"
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, ReaderModel, self._folder, self._card, THREADS)

    async def _convert(self) -> str | None:
        log.info("Fetching and converting %s for the fact reader. Notes wait for it.", self._base_model)
        result = await run_converter("reader.convert", self._base_model, TRAINED, self._folder)
        last_lines = result.stderr.strip().splitlines()[-3:]
        return f"Exit code {result.returncode}: {' '.join(last_lines)}" if result.returncode else None
