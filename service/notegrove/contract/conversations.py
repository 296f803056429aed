"""Listing conversations, and reading one in order."""

from datetime import datetime

from pydantic import Field

from notegrove.contract import limits
from notegrove.contract.base import Count, Key, NoteId, Reply, Scoped
from notegrove.contract.curation import Paged
from notegrove.contract.notes import Note


class ConversationListing(Scoped, Paged):
    pass


class Conversation(Reply):
    session: str
    title: str | None
    """The `source` of its first turn."""
    opening: str
    """How its first turn begins."""
    turns: int
    began_at: datetime
    ended_at: datetime


class ConversationPage(Reply):
    conversations: list[Conversation]
    next_cursor: str | None


class TurnListing(Scoped):
    session: Key
    offset: Count = 0
    """How many turns to skip."""
    around: NoteId | None = None
    """In place of `offset`: the page that holds this turn."""
    limit: int = Field(50, ge=1, le=limits.PAGE)


class TurnPage(Reply):
    turns: list[Note]
    """Fewer than `limit` if they are very long."""
    offset: int
    total: int
