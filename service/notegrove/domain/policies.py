"""What the service does by itself, and how the Cortex tools read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from notegrove.contract.base import Request

RULES_FILE = "CORTEX_RULES.md"
FusionMode = Literal["auto", "authoritative", "candidates", "off"]


class ReadFusion(Request):
    enabled: bool = True
    max_candidates: int = Field(10, ge=1)
    authoritative: bool = True


@dataclass(frozen=True)
class Policies:
    session_idle_minutes: float
    auto_sync: bool
    sync_folders: tuple[Path, ...]
    auto_reflect: bool
    auto_reflect_interval_minutes: float
    rules_dir: Path
    read_fusion: ReadFusion
    mask_secrets: bool
