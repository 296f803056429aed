"""Where an import inside the service puts its notes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from notegrove.contract.curation import NoteEdit
from notegrove.contract.notes import NewNote, WriteResult
from notegrove.curate.editing import edit_note
from notegrove.graph import sources
from notegrove.runtime.engine import Engine
from notegrove.runtime.tenant import Tenant
from notegrove.transfer.cursors import save_cursors, store_once


@dataclass(frozen=True)
class OwnDestination:
    """Whoever makes one has checked the caller's grant."""

    engine: Engine
    actor: str

    async def cursors(self, namespace: str, names: Sequence[str]) -> dict[str, str]:
        return await sources.cursors(self._tenant(namespace).reader, names)

    async def save_cursor(self, namespace: str, name: str, cursor: str) -> None:
        await save_cursors(self._tenant(namespace), {name: cursor})

    async def store_once(
        self, namespace: str, notes: Sequence[NewNote], mask_secrets: bool
    ) -> list[WriteResult]:
        return await store_once(self._tenant(namespace), notes, mask_secrets)

    async def edit(self, namespace: str, note_id: str, edit: NoteEdit) -> None:
        await edit_note(self._tenant(namespace), note_id, edit)

    async def schema(self) -> dict[str, Any]:
        return self.engine.schema.as_document()

    def _tenant(self, namespace: str) -> Tenant:
        return Tenant(self.engine.snapshot(), namespace, self.actor)
