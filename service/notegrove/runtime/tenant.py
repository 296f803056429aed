"""One namespace, as a flow or a job works on it."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from notegrove.contract.errors import ModelRefused, NotFound, StorageFull
from notegrove.contract.notes import Usage
from notegrove.domain.schema import Schema
from notegrove.graph import enrichment
from notegrove.graph.database import Reader, Result, Transaction
from notegrove.providers.chat import Form, Prompt
from notegrove.runtime.engine import Engine, VectorSpace


@dataclass(frozen=True)
class Tenant:
    engine: Engine
    """A snapshot, so that one embedder serves throughout."""
    namespace: str
    actor: str
    """Who the audit log says made the changes."""

    @property
    def reader(self) -> Reader:
        return self.engine.database.reader(self.namespace)

    @property
    def schema(self) -> Schema:
        return self.engine.schema

    @property
    def space(self) -> VectorSpace:
        return self.engine.space

    async def write(
        self, work: Callable[[Transaction], Awaitable[Result]], create: bool = True, erasing: bool = False
    ) -> Result:
        """Runs `work` under the namespace's lock, as `Database.write` describes."""
        return await self.engine.database.write(self.namespace, work, create, erasing)

    async def ask(self, prompt: Prompt[Form]) -> Form | None:
        """For work that has a keyless form, to which a refusal is just a reply of no use."""
        with suppress(ModelRefused):
            return await self.demand(prompt, Usage())
        return None

    async def demand(self, prompt: Prompt[Form], usage: Usage) -> Form | None:
        """Asks the LLM, and charges the tokens to the namespace."""
        try:
            return await self.engine.required_chat().ask(prompt, usage)
        finally:
            if usage.calls:
                with suppress(NotFound, StorageFull):
                    await self.write(lambda tx: enrichment.count_tokens(tx, usage), create=False)
