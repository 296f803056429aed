"""The tools. Each calls the HTTP API as any client would, so the same keys and limits hold."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from notegrove.client import AsyncClient
from notegrove.contract.notes import Note
from notegrove.mcp import arguments

Fields = dict[str, Any]

# A reply goes into the agent's context, so a note in a list is cut, and so is one that is read by itself.
LISTED_CHARACTERS = 2_000
READ_CHARACTERS = 20_000
SHOWN_LINKS = 20
_SHOWN = {
    "id",
    "time",
    "speaker",
    "session",
    "type",
    "outcome",
    "relations",
    "pinned",
    "superseded_by",
    "outdated",
}


@dataclass(frozen=True)
class Tool:
    description: str
    arguments: type[BaseModel]
    run: Callable[[AsyncClient, Fields], Awaitable[Fields]]
    read_only: bool = False
    destructive: bool = False


async def remember(client: AsyncClient, given: Fields) -> Fields:
    result = await client.add(**given)
    return result.model_dump(mode="json", exclude_defaults=True)


async def recall(client: AsyncClient, given: Fields) -> Fields:
    filters = _take_filters(given)
    reply = await client.search(filters=filters, **given)
    notes = [_brief(hit, hit.excerpt) | {"score": hit.score} for hit in reply.hits]
    return {"notes": notes, "degraded": reply.degraded}


async def get_context(client: AsyncClient, given: Fields) -> Fields:
    return (await client.context(**given)).model_dump(include={"text", "note_ids", "degraded"})


async def get_profile(client: AsyncClient, given: Fields) -> Fields:
    return (await client.profile(**given)).model_dump(include={"text", "subject"})


async def list_notes(client: AsyncClient, given: Fields) -> Fields:
    filters = _take_filters(given)
    given.setdefault("limit", arguments.LISTED_NOTES)
    page = await client.list_notes(filters=filters, **given)
    return {"notes": [_brief(note) for note in page.notes], "next_cursor": page.next_cursor}


async def read_note(client: AsyncClient, given: Fields) -> Fields:
    note = await client.get(given["id"])
    start = given.get("offset", 0)
    end = start + READ_CHARACTERS
    shown = note.model_copy(update={"content": note.content[start:end], "links": note.links[:SHOWN_LINKS]})
    rest = {"next_offset": end} if end < len(note.content) else {}
    return shown.model_dump(mode="json", exclude_none=True) | rest


async def follow_graph(client: AsyncClient, given: Fields) -> Fields:
    return (await client.graph(**given)).model_dump(mode="json")


async def correct(client: AsyncClient, given: Fields) -> Fields:
    note = await client.edit(given.pop("id"), **given)
    return _brief(note) | {"version": note.version}


async def forget(client: AsyncClient, given: Fields) -> Fields:
    return {"erased": (await client.forget(given["id"])).model_dump(mode="json")}


def _take_filters(given: Fields) -> Fields:
    return {name: given.pop(name) for name in arguments.FILTERS if name in given}


def _brief(note: Note, excerpt: str | None = None) -> Fields:
    content = (
        note.content
        if len(note.content) <= LISTED_CHARACTERS
        else excerpt or note.content[:LISTED_CHARACTERS]
    )
    fields = note.model_dump(mode="json", include=_SHOWN, exclude_none=True) | {
        "content": content,
        "truncated": content != note.content,
    }
    return {name: value for name, value in fields.items() if value}


TOOLS = {
    "remember": Tool(
        "Store one self-contained statement that will matter later, with names in place of pronouns. "
        "If it replaces notes, give their ids in supersedes. Times are ISO 8601.",
        arguments.Remember,
        remember,
    ),
    "get_context": Tool(
        "Get the few memories that bear on a question or task. Empty if none does.",
        arguments.GetContext,
        get_context,
        read_only=True,
    ),
    "get_profile": Tool(
        "Get standing rules and current facts about the user, or another person or project.",
        arguments.GetProfile,
        get_profile,
        read_only=True,
    ),
    "recall": Tool(
        "Search notes with a whole question. Gives the nearest, even if none answers. "
        "`outdated` marks what is no longer true.",
        arguments.Recall,
        recall,
        read_only=True,
    ),
    "list_notes": Tool(
        "List notes, newest first.",
        arguments.ListNotes,
        list_notes,
        read_only=True,
    ),
    "read_note": Tool(
        "Read a truncated note whole, with its links.", arguments.ReadNote, read_note, read_only=True
    ),
    "follow_graph": Tool(
        "Get the facts around a person or thing, or its path to another.",
        arguments.FollowGraph,
        follow_graph,
        read_only=True,
    ),
    "correct": Tool(
        "Mend a note that was wrong when written. For what has changed since, use remember.",
        arguments.Correct,
        correct,
        destructive=True,
    ),
    "forget": Tool(
        "Erase a note for good. Only when the user asks.", arguments.OneNote, forget, destructive=True
    ),
}
