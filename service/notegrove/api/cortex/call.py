"""What a tool is given, and how it declines."""

from dataclasses import dataclass
from typing import Any

from notegrove.runtime.engine import Engine


@dataclass(frozen=True)
class ToolCall:
    engine: Engine
    namespace: str
    actor: str
    session: str | None


class Declined(Exception):
    """Becomes `{success: false}` with these fields."""

    def __init__(self, **reply: Any) -> None:
        super().__init__()
        self.reply = reply
