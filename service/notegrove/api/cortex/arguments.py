"""The tools' arguments. A docstring here is what the agent reads."""

from typing import Any, Literal

from pydantic import Field, model_validator

from notegrove.contract import limits
from notegrove.contract.base import Attribute, Name
from notegrove.contract.tools import ToolArguments
from notegrove.domain.policies import FusionMode


class SearchMemory(ToolArguments):
    """Search long-term memory. Use it before answering anything about earlier conversations or the user."""

    query: str = Field(max_length=limits.QUERY_CHARACTERS)
    """A question or some words."""
    top_k: int = 3
    """How many memories to return."""
    fusion_mode: FusionMode = "auto"
    """Whether an LLM, if there is one, sums the memories up."""
    track_hits: bool = True


class StoreEvent(ToolArguments):
    """Remember a decision, fix, preference or other fact that will matter later."""

    summary: str = Field(max_length=limits.NOTE_CHARACTERS)
    """One self-contained statement."""
    event_type: Name = "insight"
    """Such as decision, fix, issue, preference, constraint or plan."""
    entities: list[str | dict[str, Any]] = Field(default_factory=list, max_length=limits.ITEMS_PER_NOTE)
    """Names, or objects with `name` and `type`."""
    entity_types: dict[str, str] = Field(default_factory=dict)
    """Types by name."""
    relations: list[str | dict[str, Any]] = Field(default_factory=list, max_length=limits.ITEMS_PER_NOTE)
    """Each is "source|type|target", or an object with those three. Types include blocks and owned_by."""
    outcome: Attribute | None = None
    cause: Attribute | None = None
    process: Attribute | None = None
    result: Attribute | None = None

    @model_validator(mode="before")
    @classmethod
    def _unwrapped(cls, value: Any) -> Any:
        if isinstance(value, dict) and "summary" not in value:
            value = value.get("input") or value.get("event") or value
        return value


class QueryGraph(ToolArguments):
    """See the current facts around a person, project or thing, or how two of them are connected."""

    entity: Name
    rel: Attribute = ""
    """Only this relation type."""
    dir: Literal["incoming", "outgoing", "both"] = "both"
    path_to: Attribute = ""
    """Also find a shortest path to this entity."""
    max_depth: int = 3
    """The longest path, from 2 to 4."""


class GetHotContext(ToolArguments):
    """Get the standing rules and the latest events. Useful at the start of a conversation."""

    limit: int = 20


class GetAutoContext(ToolArguments):
    """Get the memories that bear on the user's latest message."""

    include_hot: bool = True
    """Add the standing rules and the latest events."""


class ReflectMemory(ToolArguments):
    """Turn new conversations into events, and new events into standing rules."""


class SyncMemory(ToolArguments):
    """Import what is new in the configured transcript and note folders."""


class DeleteMemory(ToolArguments):
    """Erase one memory for good, with all that was made from it."""

    memory_id: Name


class RunDiagnostics(ToolArguments):
    """Check the memory's database, indexes, models, queue and sources."""


class ListGraphConflicts(ToolArguments):
    """List facts that clash and wait for a decision."""

    status: Literal["pending", "accepted", "rejected", "all"] = "pending"
    limit: int = 50


class ResolveGraphConflict(ToolArguments):
    """Accept or reject a fact that clashes with another. Ask the user first."""

    conflict_id: Name
    action: Literal["accept", "reject"]
    note: Attribute | None = None
    """Not stored."""
