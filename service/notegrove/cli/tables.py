"""Lists, single notes, their history and the status as people read them."""

import json
from collections.abc import Mapping
from datetime import datetime
from difflib import SequenceMatcher
from itertools import pairwise

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from notegrove.cli.terminal import block, plain, remark
from notegrove.cli.views import hint_at_namespace, nothing_found, print_line, read_from, shortened, styled
from notegrove.contract.curation import History, NotePage, Revision
from notegrove.contract.keys import ApiKey
from notegrove.contract.notes import LinkedNote, Note, Status

LISTED_CHARACTERS = 160
# A pipe has no edge, and a row that is not wrapped can be searched.
PIPE_COLUMNS = 100_000

Fields = dict[str, list[str]]


def show_page(page: NotePage, namespace: str) -> None:
    if not page.notes:
        nothing_found(namespace)
        return
    table = _table(
        Column(
            "ID", style="dim", overflow="fold", min_width=min(24, max(len(note.id) for note in page.notes))
        ),
        Column("Time", no_wrap=True),
        Column("Note", overflow="fold"),
    )
    for note in page.notes:
        said = styled(
            ("(superseded) " if note.superseded_by else "", "dim"),
            (f"{note.speaker}: " if note.speaker else "", "cyan"),
            (shortened(note.content, LISTED_CHARACTERS), ""),
        )
        table.add_row(styled((note.id, "")), f"{note.time:%Y-%m-%d %H:%M}", said)
    _print(table)
    if page.next_cursor:
        remark(f"There are more. Go on with --cursor {page.next_cursor}")


def show_note(note: LinkedNote) -> None:
    print(block(note.content), end="\n\n")
    links = [
        (f"-{link.type}-> " if link.direction == "outgoing" else f"<-{link.type}- ")
        + link.id
        + (f" ({link.reason})" if link.reason else "")
        for link in note.links
    ]
    fields = {"id": [note.id], "layer": [note.layer], "session": _if_any(note.session), **_attributes(note)}
    fields |= {
        "disputed": [f"{r.source} -{r.type}-> {r.target} ({r.conflict})" for r in note.disputed_relations],
        "read facts": [
            f"{fact.source} -{fact.type}-> {'…' if fact.ends and fact.target == fact.source else fact.target}"
            + "".join(f" ({flag})" for flag in (fact.ends and "has ended", fact.conflict) if flag)
            + f"  {read_from(fact.quote, fact.reader, fact.confidence)}"
            for fact in note.read_facts
        ],
        "links": links,
        "superseded by": _if_any(note.superseded_by),
        "key": _if_any(note.key),
        "version": [str(note.version)],
        "recorded": [_moment(note.recorded_at)],
        "hits": [f"{note.hits:,}"],
    }
    _print_fields(fields)


def show_history(note: Note, history: History) -> None:
    # A change may have come between reading the note and reading its history.
    revisions = [revision for revision in history.revisions if revision.version < note.version]
    states: list[Note | Revision] = [note, *revisions]
    for revision, (after, before) in zip(revisions, pairwise(states), strict=True):
        why = f"{_moment(revision.replaced_at)} · {revision.cause} by {revision.actor}"
        evidence = f" · from {', '.join(revision.evidence)}" if revision.evidence else ""
        print_line((f"version {before.version} -> {after.version}", "bold"), (f"  {why}{evidence}", "dim"))
        old, new = ({"content": each.content.split("\n"), **_attributes(each)} for each in (before, after))
        for name in old:
            _print_difference(name, old[name], new[name])
        print()
    print_line(("recorded", "bold"), (f"  {_moment(note.recorded_at)}", "dim"))
    if not revisions:
        remark("It has no earlier version.")


def show_status(status: Status, url: str) -> None:
    jobs, usage = status.jobs, status.usage
    spent = (
        f"{usage.calls:,} calls, {usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} reply tokens"
    )
    _print_fields(
        {
            "namespace": [status.namespace],
            "notes": [f"{status.notes:,}"],
            "entities": [f"{status.entities:,}"],
            "relations": [f"{status.relations:,}"],
            "left out": [f"{status.facts_left_out:,} read facts, by the schema"]
            * bool(status.facts_left_out),
            "jobs": [f"{jobs.pending:,} pending, {jobs.running:,} running, {jobs.failed:,} failed"],
            "LLM": [spent] if usage.calls else [],
            "explorer": [f"{url}/"],
        }
    )
    if jobs.failed:
        remark("`notegrove doctor` says what to do about the failed jobs.")
    if not status.notes:
        hint_at_namespace(status.namespace)


def show_keys(keys: list[ApiKey]) -> None:
    table = _table(*(Column(name, overflow="fold") for name in ("ID", "NAME", "ACCESS", "COVERS", "CREATED")))
    for key in keys:
        covers = (
            "all" if key.all_namespaces else ", ".join([*key.namespaces, *(f"{p}*" for p in key.prefixes)])
        )
        table.add_row(
            *(Text(plain(cell)) for cell in (key.id, key.name, key.access, covers, _moment(key.created_at)))
        )
    _print(table)


def _attributes(note: Note | Revision) -> Fields:
    """What a change can touch, besides the content, with a line for each value."""
    return {
        "time": [_moment(note.time)],
        "speaker": _if_any(note.speaker),
        "role": _if_any(note.role),
        "type": _if_any(note.type),
        "tags": note.tags,
        "keywords": note.keywords,
        "context": _if_any(note.context),
        "outcome": _if_any(note.outcome),
        "entities": [each.name + (f" ({each.type})" if each.type else "") for each in note.entities],
        "relations": [
            f"{each.source} -{each.type}-> {each.target}"
            + (f" (until {_moment(each.valid_to)})" if each.valid_to else "")
            for each in note.relations
        ],
        "metadata": [json.dumps(note.metadata, ensure_ascii=False)] if note.metadata else [],
        "pinned": ["yes"] if note.pinned else [],
    }


def _print_difference(name: str, old: list[str], new: list[str]) -> None:
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            for line in old[old_start:old_end]:
                print_line((f"  - {name}: {line}", "red"))
            for line in new[new_start:new_end]:
                print_line((f"  + {name}: {line}", "green"))


def _print_fields(fields: Mapping[str, list[str]]) -> None:
    table = _table(Column(style="dim", no_wrap=True), Column(overflow="fold"))
    for name, values in fields.items():
        lines = [", ".join(values)] if values and name in ("tags", "keywords", "entities") else values
        for at, line in enumerate(lines):
            table.add_row("" if at else name, styled((line, "")))
    _print(table)


def _table(*columns: Column) -> Table:
    return Table(*columns, box=None, pad_edge=False, show_header=bool(columns[0].header))


def _print(table: Table) -> None:
    console = Console()
    if console.is_terminal:
        console.print(table)
        return
    console.width = PIPE_COLUMNS
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _moment(time: datetime) -> str:
    return time.isoformat(timespec="seconds")


def _if_any(value: str | None) -> list[str]:
    return [value] if value else []
