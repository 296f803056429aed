"""The commands that change the memory: add, edit and forget."""

import re
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, BadParameter, Option

from notegrove.cli import terminal
from notegrove.cli.options import Json, Namespace, NoteId, Where, Yes
from notegrove.contract.errors import InvalidRequest, NotegroveError, NotFound

if TYPE_CHECKING:
    from notegrove.client import Client
    from notegrove.client.models import Receipt

app = typer.Typer()

# The form in which `graph` and `show` print one.
_RELATION = r"(?P<source>.+?)\s+-(?P<type>[\w-]+)->\s+(?P<target>.+)"
_CLEARABLE = (
    "speaker",
    "role",
    "type",
    "tags",
    "keywords",
    "context",
    "outcome",
    "entities",
    "relations",
    "metadata",
    "source",
    "expires_at",
    "supersedes",
)

Time = Annotated[str | None, Option("--time", metavar="TIME", help="When it happened, in ISO 8601.")]
ExpiresAt = Annotated[str | None, Option(metavar="TIME", help="When it is to be erased.")]
Speaker = Annotated[str | None, Option(metavar="NAME", help="Who said it.")]
Role = Annotated[
    str | None, Option(help="user, assistant, tool or system. The default follows from the speaker.")
]
Type = Annotated[str | None, Option("--type", help="An event type of the schema.")]
Tags = Annotated[list[str] | None, Option("--tag", help="A tag. Repeatable.")]
Entities = Annotated[
    list[str] | None, Option("--entity", metavar="NAME", help="What it is about. Repeatable.")
]
Relations = Annotated[
    list[str] | None, Option("--relation", metavar="FACT", help='Such as "Ana -lives_in-> Oslo". Repeatable.')
]
Supersedes = Annotated[list[str] | None, Option(metavar="ID", help="A note that it replaces. Repeatable.")]


@app.command()
def add(
    text: Annotated[str, Argument(help="What to remember, or - to read it from stdin.")],
    speaker: Speaker = None,
    role: Role = None,
    session: Annotated[str | None, Option(help="The conversation that it is a turn of.")] = None,
    time: Time = None,
    type_: Type = None,
    tags: Tags = None,
    entities: Entities = None,
    relations: Relations = None,
    pinned: Annotated[bool, Option("--pinned", help="Never let it decay.")] = False,
    expires_at: ExpiresAt = None,
    key: Annotated[str | None, Option(help="Adding one key twice stores one note.")] = None,
    supersedes: Supersedes = None,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Store a note."""
    from notegrove.client import Client

    note = {
        "relations": _parsed(relations),
        "content": _text_or_stdin(text),
        "speaker": speaker,
        "role": role,
        "session": session,
        "time": time,
        "type": type_,
        "tags": tags,
        "entities": entities,
        "pinned": pinned,
        "expires_at": expires_at,
        "key": key,
        "supersedes": supersedes,
    }
    with Client(namespace=namespace) as client:
        reply = client.add_many([note])
    [result] = reply.results
    if as_json:
        terminal.print_reply(reply)
    elif result.id:
        print(f"{result.status} {result.id}")
    for warning in result.warnings:
        terminal.remark(f"warning: {warning}")
    for conflict in result.conflicts:
        terminal.remark(f"warning: a fact clashes with an earlier one, and waits as conflict {conflict}")
    for rejected in result.rejected_relations:
        terminal.remark(f"error: a relation was left out: {rejected.reason}")
    if result.error:
        terminal.remark(f"error: {result.error.message}")
    raise typer.Exit(1 if result.error or result.rejected_relations else 0)


@app.command()
def edit(
    note_id: NoteId,
    text: Annotated[str | None, Argument(help="The new content, or - to read it from stdin.")] = None,
    speaker: Speaker = None,
    role: Role = None,
    time: Time = None,
    type_: Type = None,
    tags: Tags = None,
    entities: Entities = None,
    relations: Relations = None,
    pinned: Annotated[bool | None, Option("--pinned/--no-pinned", help="Never let it decay.")] = None,
    expires_at: ExpiresAt = None,
    supersedes: Supersedes = None,
    clear: Annotated[
        list[str] | None, Option(metavar="FIELD", help="Empty a field, such as tags. Repeatable.")
    ] = None,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Change a note. A list that is given replaces the old one, and `history` keeps what was there."""
    from notegrove.client import Client

    offered = {
        "relations": _parsed(relations),
        "content": text and _text_or_stdin(text),
        "speaker": speaker,
        "role": role,
        "time": time,
        "type": type_,
        "tags": tags,
        "entities": entities,
        "pinned": pinned,
        "expires_at": expires_at,
        "supersedes": supersedes,
    }
    fields: dict[str, Any] = {name: value for name, value in offered.items() if value is not None}
    for name in dict.fromkeys(clear or []):
        if name not in _CLEARABLE:
            raise BadParameter(f"{name!r} is not one of {', '.join(_CLEARABLE)}.", param_hint="--clear")
        if name in fields:
            raise BadParameter(f"{name} cannot be both set and cleared.", param_hint="--clear")
        fields[name] = None
    if not fields:
        raise BadParameter("give new text, or an option that says what to change.")
    with Client(namespace=namespace) as client:
        note = client.edit(note_id, **fields)
    if as_json:
        terminal.print_reply(note)
    else:
        print(f"{note.id} is at version {note.version}")


@app.command()
def forget(
    note_ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="The notes to erase.")] = None,
    session: Annotated[str | None, Option(help="Erase every note of this conversation.")] = None,
    entity: Annotated[
        str | None, Option(metavar="NAME", help="Erase every note that holds this name.")
    ] = None,
    where: Where = None,
    everything: Annotated[bool, Option("--all", help="Erase the whole namespace.")] = False,
    yes: Yes = False,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Erase notes for good, with their history and all that was made from them."""
    from notegrove.client import Client

    if sum([bool(note_ids), session is not None, entity is not None, where is not None, everything]) != 1:
        raise BadParameter("give ids, or one of --session, --entity, --where and --all.")
    if not (note_ids or yes or (sys.stdin and sys.stdin.isatty())):
        raise BadParameter("there is no terminal to ask on, so add --yes to erase.")
    failures: list[NotegroveError] = []
    with Client(namespace=namespace) as client:
        if note_ids:
            receipt, failures = _forget_each(client, note_ids)
        else:
            if not yes:
                question = (
                    f"Erase {_extent(client, session, entity, where)} the namespace {namespace!r}, for good?"
                )
                typer.confirm(terminal.plain(question), abort=True, err=True)
            if session is not None:
                receipt = client.forget_session(session)
            elif where is not None:
                receipt = client.forget_matching({"metadata": where})
            else:
                receipt = client.forget_namespace() if entity is None else client.forget_entity(entity)
    if receipt.notes or not failures:
        _show_receipt(receipt, as_json)
    for failure in failures:
        terminal.remark(f"error: {failure}")
    raise typer.Exit(1 if failures else 0)


def _forget_each(client: "Client", note_ids: list[str]) -> tuple["Receipt", list[NotegroveError]]:
    from notegrove.client.models import Receipt

    receipt = Receipt()
    failures: list[NotegroveError] = []
    for note_id in note_ids:
        try:
            # It may have gone with a note that it was made from.
            if note_id not in receipt.note_ids:
                receipt += client.forget(note_id)
        except NotegroveError as error:
            failures.append(error)
            if not isinstance(error, NotFound | InvalidRequest):
                break
    return receipt, failures


def _extent(client: "Client", session: str | None, entity: str | None, where: str | None) -> str:
    if where is not None:
        return f"{_counted(client.forget_matching({'metadata': where}, dry_run=True).notes, 'note')} in"
    if session is not None:
        return f"every note of the session {session!r} in"
    if entity is not None:
        notes = _counted(client.forget_entity(entity, dry_run=True).notes, "note")
        return f"{entity!r} and the {notes} that it reaches in"
    return f"everything ({_counted(client.status().notes, 'note')}) in"


def _show_receipt(receipt: "Receipt", as_json: bool) -> None:
    if as_json:
        terminal.print_reply(receipt)
    else:
        print(
            f"erased {_counted(receipt.notes, 'note')}, {_counted(receipt.revisions, 'revision')}, "
            f"{_counted(receipt.claims, 'claim')} and {_counted(receipt.entities, 'entity', 'entities')}"
        )


def _counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def _text_or_stdin(text: str) -> str:
    if text != "-":
        return text
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig").rstrip("\r\n") if sys.stdin else ""
    except UnicodeDecodeError as error:
        raise InvalidRequest(f"stdin is not UTF-8 text, at byte {error.start}") from None


def _parsed(relations: list[str] | None) -> list[dict[str, str]] | None:
    parsed = []
    for relation in relations or []:
        if not (found := re.fullmatch(_RELATION, relation.strip())):
            raise BadParameter(f'{relation!r} is not like "Ana -lives_in-> Oslo".', param_hint="--relation")
        parsed.append(found.groupdict())
    return parsed or None


@app.command()
def reject(
    source: Annotated[str, Argument(help="The fact's first end, as `graph` shows it.")],
    relation: Annotated[str, Argument(help="Its type, such as lives_in.")],
    target: Annotated[str, Argument(help="Its other end.")],
    ends: Annotated[bool, Option("--ends", help="Reject the reading that it has ended instead.")] = False,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Take away a fact that was misread from text, for good."""
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        reply = client.reject(source, relation, target, ends=ends)
    if as_json:
        terminal.print_reply(reply)
    else:
        terminal.remark("Rejected.")
