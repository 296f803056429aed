"""Takes back what notes put into the graph, for an edit or an erasure."""

from collections.abc import Sequence

from notegrove.core.models.curation import Receipt
from notegrove.curate.entities import tidy
from notegrove.engine import Engine
from notegrove.graph import entities, erasure, facts, notes
from notegrove.graph.database import Transaction
from notegrove.graph.facts import Touched

SUPPLIED, GENERATED, BOTH = [False], [True], [False, True]


class Retraction:
    """Gathers the loose ends of its steps, and `finish` ties them up once."""

    def __init__(self, engine: Engine, tx: Transaction, touched: Touched | None = None) -> None:
        self._engine = engine
        self._tx = tx
        self.touched = touched or Touched(engine.schema)
        self._unmentioned: set[str] = set()
        self._receipt = Receipt()

    async def statements(self, note_ids: list[str], generated: Sequence[bool]) -> None:
        """Removes the notes' claims and mentions."""
        self._receipt.claims += await facts.retract(self._tx, note_ids, generated, self.touched)
        self._unmentioned |= await entities.unmention(self._tx, note_ids, generated)

    async def erase(self, note_ids: list[str]) -> list[str]:
        """Erases the notes and those derived from them, and returns the ids of all."""
        ids = await erasure.with_derived(self._tx, note_ids)
        if ids:
            await self.statements(ids, BOTH)
            revived = await notes.unlink_superseded(self._tx, ids)
            self._receipt += await erasure.delete_notes(self._tx, ids)
            await notes.settle_superseded(self._tx, revived, self.touched)
        return ids

    async def finish(self) -> Receipt:
        if self._unmentioned:
            self._receipt.entities += await tidy(self._tx, self._unmentioned, self.touched)
        await facts.rebuild(self._tx, self.touched)
        return self._receipt
