"""What an agent should know about a person or a project before anything is asked."""

from pydantic import Field

from notegrove.contract import limits
from notegrove.contract.base import Name, Reply, Scoped
from notegrove.contract.graph import Edge


class ProfileRequest(Scoped):
    subject: Name | None = None
    """A person or a project. The default is the namespace's user."""
    max_tokens: int = Field(400, ge=1, le=limits.CONTEXT_TOKENS)


class Profile(Reply):
    text: str
    """Ready for a prompt. It stays the same until a rule or a fact changes."""
    tokens: int
    facts: list[Edge]
    note_ids: list[str]
    """The rules, and the notes behind the facts."""
    subject: str | None
    """Null if there is no such entity."""
