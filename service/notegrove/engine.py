"""What the flows work with. `app` builds one engine for each process."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from notegrove.core.decay import Decay
from notegrove.core.errors import ModelRefused
from notegrove.core.schema import Schema
from notegrove.core.text import name_key
from notegrove.core.times import Clock
from notegrove.graph.database import Database
from notegrove.graph.store import EmbedderRecord
from notegrove.providers.embedder import Embedder, Vector, required


@dataclass(frozen=True)
class VectorSpace:
    """An embedder together with the store's record of it."""

    embedder: Embedder
    record: EmbedderRecord

    async def embed_query(self, text: str) -> Vector:
        return required(self._checked(await self.embedder.embed_query(text)))

    async def embed(self, texts: Sequence[str]) -> list[Vector | ModelRefused]:
        return [self._checked(result) for result in await self.embedder.embed(texts)]

    async def embed_names(self, names: Iterable[str]) -> dict[str, Vector]:
        """Vectors by entity key. A name that the model refuses just goes without."""
        by_key = {name_key(name): name for name in names}
        results = zip(by_key, await self.embed(list(by_key.values())), strict=True)
        return {key: result for key, result in results if not isinstance(result, ModelRefused)}

    def _checked(self, result: Vector | ModelRefused) -> Vector | ModelRefused:
        # Neo4j would store a vector of another size and silently leave it out of the index.
        if isinstance(result, ModelRefused) or len(result) == self.record.dimensions:
            return result
        return ModelRefused(
            f"{self.embedder.model} returned {len(result)} dimensions, and the store holds {self.record.dimensions}"
        )


@dataclass
class Engine:
    database: Database
    schema: Schema
    space: VectorSpace
    decay: Decay
    clock: Clock
    unsaved_hits: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By namespace and note. They are flushed now and then, so that a search is never a write."""
