"""A queue on disk, with one file for each delivery. The OpenClaw plugin's `spool.js` keeps the same files."""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from notegrove.integrations.files import write_private


@dataclass(frozen=True)
class Spool:
    folder: Path

    def add(self, item: dict[str, Any]) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The names keep the order even if the clock is set back.
        newest = max((int(path.name[:16]) for path in self.waiting()), default=0)
        number = max(time.time_ns() // 1_000_000, newest + 1)
        write_private(self.folder / f"{number:016}-{os.getpid()}.json", json.dumps(item).encode())

    def waiting(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob("[0-9]" * 16 + "-*.json"))

    def refused(self) -> list[Path]:
        return sorted(self.folder.glob("*.refused"))

    def set_aside(self, path: Path) -> None:
        with suppress(FileNotFoundError):
            path.rename(f"{path}.refused")
