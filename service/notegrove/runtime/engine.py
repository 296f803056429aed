"""What the flows work with. `app` builds one engine for each process."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Self

from notegrove.contract.errors import ModelRefused, ModelUnavailable, NotConfigured
from notegrove.contract.times import Clock
from notegrove.domain.decay import Decay
from notegrove.domain.intent import UNKNOWN_INTENT, Intent, IntentModel
from notegrove.domain.policies import Policies
from notegrove.domain.schema import Schema
from notegrove.graph.database import Database
from notegrove.graph.embedders import EmbedderRecord
from notegrove.language.reading import Reading
from notegrove.language.text import name_key
from notegrove.providers.chat import Chat
from notegrove.providers.embedder import Embedder, Vector, required
from notegrove.providers.reader import FactReader
from notegrove.providers.reranker import Reranker
from notegrove.runtime.expiries import Expiries
from notegrove.runtime.together import Together
from notegrove.runtime.traffic import Doorbell, Traffic

NO_LLM = (
    "This needs an LLM. Set NOTEGROVE_LLM_BASE_URL and NOTEGROVE_LLM_MODEL, and NOTEGROVE_LLM_API_KEY if the "
    "endpoint asks for one. Any OpenAI-compatible endpoint serves, local ones too."
)


@dataclass
class VectorSpace:
    """An embedder together with the store's record of it."""

    embedder: Embedder
    record: EmbedderRecord
    intents: IntentModel | None = None

    def intent_of(self, reading: Reading, vector: Vector | None) -> Intent:
        if self.intents is None or vector is None or len(vector) != self.intents.dimensions:
            return UNKNOWN_INTENT
        return self.intents.read(reading, vector)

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


@dataclass(frozen=True)
class LlmWindow:
    """How many notes share a call, and how long the first waits for the rest."""

    notes: int
    wait: timedelta


@dataclass
class Engine:
    database: Database
    schema: Schema
    space: VectorSpace
    decay: Decay
    clock: Clock
    chat: Chat | None
    reranker: Reranker | None
    rerank_seconds: float
    fact_reader: FactReader | None
    window: LlmWindow
    link_notes: bool
    evolve_notes: bool
    policies: Policies
    traffic: Traffic = field(default_factory=Traffic)
    doorbell: Doorbell = field(default_factory=Doorbell)
    small_writes: Together = field(default_factory=Together)
    expiries: Expiries = field(default_factory=Expiries)
    unsaved_hits: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By namespace and note. They are flushed now and then, so that a search is never a write."""

    def __post_init__(self) -> None:
        self.move_to(self.space)

    def move_to(self, space: VectorSpace) -> None:
        self.space, self.database = space, self.database.storing(space.record.slot, space.record.id)

    def snapshot(self) -> Self:
        """For one request or job, which must use one embedder throughout, even if the store moves to another."""
        return copy(self)

    def required_chat(self) -> Chat:
        if self.chat is None:
            raise NotConfigured(NO_LLM)
        return self.chat

    def model_for_jobs(self) -> str:
        """A job that needs the LLM waits for a worker that has one."""
        if self.chat is None:
            raise ModelUnavailable(NO_LLM)
        return self.chat.model
