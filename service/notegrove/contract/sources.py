"""Importing, syncing and capturing."""

from typing import Annotated, Any

from pydantic import Field

from notegrove.contract import limits
from notegrove.contract.base import Key, Reply, Request, Scoped

CURSOR_CHARACTERS = 8_000_000


class CursorQuery(Scoped):
    names: list[Key] = Field(max_length=limits.PAGE)


class Cursors(Reply):
    cursors: dict[str, str]
    """By name. A source that was never read is left out."""


class NewCursor(Scoped):
    name: Key
    cursor: str = Field(max_length=CURSOR_CHARACTERS)
    """How far the source has been read: counts and digests, never its text."""


class SyncReport(Reply):
    stored: int = 0
    """Notes from transcripts and Cortex folders."""
    skipped: int = 0
    """Of those, the ones that were known, unreadable or refused."""
    sources_read: int = 0
    """Files and sessions that had changed."""
    markdown_stored: int = 0
    """Notes from Markdown."""
    markdown_skipped: int = 0
    """Markdown files that had not changed, and passages that were not stored."""
    masked_secrets: int = 0
    problems: list[str] = Field(default_factory=list)


class HostChat(Request):
    agent_id: Annotated[str, Field(max_length=limits.NAME_CHARACTERS)] | None = None
    session_key: Annotated[str, Field(max_length=limits.ATTRIBUTE_CHARACTERS)] | None = None


class ChatNamespace(Reply):
    namespace: str


class Capture(HostChat):
    session_id: Key
    messages: list[Any]
    """OpenClaw's own message objects. Sending the whole history again is safe."""
    time_zone: Annotated[str, Field(max_length=limits.NAME_CHARACTERS)] | None = None
    """The user's, such as Europe/Lisbon. It decides which day a turn is of."""


class Captured(ChatNamespace):
    stored: int
    duplicate: int
    masked_secrets: int = 0
    problems: list[str] = Field(default_factory=list)
    """Why messages were refused. Sending those again would not help."""
