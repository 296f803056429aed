"""The local model that reads facts from plain text. `docs/reader.md` is its model card."""

from collections.abc import Sequence
from typing import Protocol

from notegrove.domain.proposals import Proposal
from notegrove.providers.reader.windows import Window

BASE_MODEL = "FacebookAI/xlm-roberta-base"
HIDDEN = 768


class ModelMissing(Exception):
    """The base model could not be fetched or converted."""


class FactReader(Protocol):
    model: str

    @property
    def state(self) -> str:
        """In words. Raises `ModelMissing` if the last try to prepare it failed."""

    async def prepare(self) -> None:
        """Fetches and loads the model. Raises `ModelMissing` if that fails."""

    async def read(self, windows: Sequence[Window]) -> list[list[Proposal]]:
        """Waits for the model, and raises as `prepare` does."""

    async def close(self) -> None: ...
