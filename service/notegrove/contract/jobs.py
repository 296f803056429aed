"""Background work."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from notegrove.contract import limits
from notegrove.contract.base import Attribute, Reply, Scoped
from notegrove.contract.curation import Paged


class JobListing(Scoped, Paged):
    status: Literal["pending", "running", "failed"] | None = None


class Job(Reply):
    id: str
    kind: str
    subject: str
    """The id of the note or session that it is about."""
    status: str
    attempts: int
    error: str | None
    run_at: datetime | None


class JobPage(Reply):
    jobs: list[Job]
    next_cursor: str | None


class Retry(Scoped):
    ids: Annotated[list[Attribute], Field(max_length=limits.PAGE)] | None = None
    """The default is every job that failed or was put off."""


class Retried(Reply):
    jobs: int


class EnrichRequest(Scoped):
    dry_run: bool = False
    """Only say what it would cost."""


class EnrichReply(Reply):
    model: str
    notes: int
    """For the LLM if there is one, and else for the local reader."""
    notes_to_read: int = 0
    """For the local reader, which costs nothing."""
    estimated_calls: int
    estimated_prompt_tokens: int
    estimated_completion_tokens: int
    queued: bool
