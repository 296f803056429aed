"""What the service does by itself, and how the Cortex tools read."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field

from notegrove.core.models.base import Request


class ReadFusion(Request):
    enabled: bool = True
    max_candidates: int = Field(10, ge=1)
    authoritative: bool = True


@dataclass(frozen=True)
class Habits:
    session_idle_minutes: float = 30
    auto_sync: bool = True
    sync_folders: tuple[Path, ...] = ()
    auto_reflect: bool = False
    auto_reflect_interval_minutes: float = 30
    rules_dir: Path | None = None
    read_fusion: ReadFusion = field(default_factory=ReadFusion)
