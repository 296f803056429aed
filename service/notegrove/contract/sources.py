"""Importing, syncing and capturing."""

from typing import Annotated, Any, Literal

from pydantic import Field

from notegrove.contract import limits
from notegrove.contract.base import Key, Metadata, Moment, Name, Names, Reply, Request, Scoped
from notegrove.contract.notes import NewNote, WriteReply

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


class Given(Request):
    """What every note of an upload or a message list gets."""

    tags: Names = Field(default_factory=list)
    metadata: Metadata = Field(default_factory=dict)
    expires_at: Moment | None = None

    def shared_fields(self) -> dict[str, Any]:
        """Without what a subclass adds."""
        return self.model_dump(include=set(Given.model_fields))

    def applied_to(self, note: NewNote) -> NewNote:
        if not (self.tags or self.metadata or self.expires_at):
            return note
        own = note.model_dump(exclude_unset=True)
        further = {"tags": [*note.tags, *self.tags], "metadata": (note.metadata or {}) | self.metadata}
        return NewNote.model_validate(own | further | {"expires_at": self.expires_at or note.expires_at})


class Messages(Scoped, Given):
    messages: list[dict[str, Any]] = Field(max_length=limits.MESSAGES)
    """As a chat API takes them. The whole history, its latest part or only the new turns will do."""
    session: Key | None = None
    """The conversation. Without it, lists that begin with the same turn are one."""
    speaker: Name | None = None
    """The user's name."""
    time: Moment | None = None
    """Of the new turns that state none. The default is now."""
    mask_secrets: bool = True


class MessagesReply(WriteReply):
    """`results` has one for each turn that was not known to be stored."""

    session: str
    stored: int
    duplicate: int
    left_out: int
    """Messages that are no speech, such as system prompts and tool calls."""


class ImportProblem(Reply):
    where: str
    kind: str
    reason: str


class ImportedFile(Reply):
    file: str
    status: Literal["read", "unchanged", "skipped", "left out"]
    kind: str | None = None
    reason: str | None = None


class ImportReport(Reply):
    namespace: str
    stored: int = 0
    duplicate: int = 0
    updated: int = 0
    """Passages that kept their text, and got another page, row, tag or date."""
    refused: int = 0
    skipped: int = 0
    left_out: int = 0
    rejected_relations: int = 0
    warnings: int = 0
    masked_secrets: int = 0
    sources_read: int = 0
    sources_unchanged: int = 0
    stored_by_namespace: dict[str, int] = Field(default_factory=dict)
    problems: list[ImportProblem] = Field(default_factory=list)
    """The first 1,000."""
    files: list[ImportedFile] = Field(default_factory=list)


class SyncReport(Reply):
    stored: int = 0
    """Notes from transcripts and Cortex folders."""
    skipped: int = 0
    """Of those, the ones that were known, unreadable or refused."""
    sources_read: int = 0
    """Files and sessions that had changed."""
    markdown_stored: int = 0
    """Notes from Markdown and other files."""
    markdown_skipped: int = 0
    """Such files that had not changed, and passages that were not stored."""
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


class HookTurn(Scoped):
    host: Literal["claude-code", "codex"]
    session_id: Name
    turn_id: Name
    """The host's id, which a prompt shares with its reply."""
    role: Literal["user", "assistant"]
    text: str
    time: Moment


class Captured(ChatNamespace):
    stored: int
    duplicate: int
    masked_secrets: int = 0
    problems: list[str] = Field(default_factory=list)
    """Why messages were refused. Sending those again would not help."""
