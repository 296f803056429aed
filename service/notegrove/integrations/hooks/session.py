"""What the hooks of one session pass on to each other, and what the model has been shown."""

import json
import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from notegrove.contract.ids import digest
from notegrove.integrations.files import write_private

KEPT_SECONDS = 30 * 24 * 3600
# What was recalled further back than this in the transcript may be recalled again.
SEARCHED_BYTES = 2 * 2**20


@dataclass
class Session:
    compacted_at: str | None = None
    compacted_bytes: int = 0
    """How long the transcript was then."""
    told: str | None = None
    """The trouble that the user has heard of."""

    @classmethod
    def load(cls, folder: Path, session_id: str) -> Self:
        with suppress(OSError, ValueError, TypeError):
            return cls(**json.loads(_file(folder, session_id).read_bytes()))
        return cls()

    def save(self, folder: Path, session_id: str) -> None:
        write_private(file := _file(folder, session_id), json.dumps(asdict(self)).encode())
        for other in file.parent.glob("*.json"):
            with suppress(FileNotFoundError):
                if other.stat().st_mtime < time.time() - KEPT_SECONDS:
                    other.unlink()

    def note_compaction(self, transcript: str | None, now: str) -> None:
        self.compacted_at = now
        with suppress(OSError):
            self.compacted_bytes = Path(transcript).stat().st_size if transcript else 0

    def unseen(self, lines: list[str], transcript: str | None) -> list[str]:
        """A host keeps each prompt's context, so a line that is in its transcript need not come again."""
        if not lines:
            return []
        shown = b""
        with suppress(OSError), Path(transcript or os.devnull).open("rb") as file:
            file.seek(max(self.compacted_bytes, file.seek(0, os.SEEK_END) - SEARCHED_BYTES))
            shown = file.read(SEARCHED_BYTES)
        return [
            line
            for line in lines
            if json.dumps(f"\n{line}\n", ensure_ascii=False)[1:-1].encode() not in shown
        ]


def _file(folder: Path, session_id: str) -> Path:
    return folder / "sessions" / f"{digest(session_id)}.json"
