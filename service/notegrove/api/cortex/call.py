"""What a tool is given, and how it declines."""

from dataclasses import dataclass
from typing import Any

from notegrove.memory.admin import Admin
from notegrove.memory.memory import Memory


@dataclass(frozen=True)
class ToolCall:
    memory: Memory
    admin: Admin
    session: str | None


class Declined(Exception):
    """Becomes `{success: false}` with these fields."""

    def __init__(self, **reply: Any) -> None:
        super().__init__()
        self.reply = reply
