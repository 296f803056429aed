"""A file of any kind as a source, and a folder or an archive as the sources of its files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory

from notegrove.contract.errors import InvalidRequest
from notegrove.contract.ids import digest
from notegrove.domain.policies import RULES_FILE
from notegrove.formats import archives
from notegrove.formats.chats.turns import Lines
from notegrove.formats.documents import markdown
from notegrove.formats.documents.wording import worded
from notegrove.formats.files import Allowance, File, NotWanted
from notegrove.formats.json_kinds import JsonKind, read_json
from notegrove.formats.jsonl import Entry, Skipped
from notegrove.formats.openclaw.cortex_folder import cortex_source, is_cortex_folder
from notegrove.formats.recognising import MARKDOWN, DocumentKind, recognise
from notegrove.formats.revising import is_from_first_release, revise
from notegrove.formats.sources import Cursor, Delta, LeftOut, Source, entry_or_skipped, stamp_of
from notegrove.formats.vaults import SETTINGS, Vault

# Raise it when unchanged files should be read again, because they would give other notes.
READER_VERSION = 3


def file_source(file: File, namespace: str) -> Source:
    # Released cursors have this name, from when only Markdown was read.
    name = f"markdown:{digest(file.identity)}"
    read = partial(_read, file, name, namespace)
    return Source(namespace, name, file.path, read, label=file.label, captured=False)


def folder_sources(
    folder: File, namespace: str, places: Sequence[Path] | None = None, markdown_only: bool = False
) -> list[Source | Skipped]:
    """Its files, and after them a source that retires the text of files that have gone."""
    unreadable: list[OSError] = []
    found = [
        item
        for place in places or [folder.path]
        for item in _walk(folder, place, namespace, unreadable)
        if not markdown_only or (isinstance(item, Source) and (not item.label or _is_markdown(item.path)))
    ]
    if unreadable:
        # Files that cannot be listed just now have not gone.
        return [
            *found,
            *(Skipped(str(error.filename), error.strerror or "cannot be read") for error in unreadable),
        ]
    names = sorted(item.name for item in found if isinstance(item, Source) and item.label)

    def gone(name: str) -> Source:
        return Source(namespace, name, folder.path, partial(retire, name), listing=True)

    def retire(name: str, cursor: Cursor) -> Delta:
        """An archive and its list of members name further sources."""
        delta = revise(name, folder.name.name, [], datetime.now(UTC), folder.given, cursor)
        return replace(delta, further=list(map(gone, cursor.get("files", []))))

    def read(cursor: Cursor) -> Delta | None:
        if cursor.get("files", []) == names:
            return None
        return Delta([], {"files": names}, further=list(map(gone, set(cursor.get("files", [])) - set(names))))

    return [*found, Source(namespace, _listing_name(folder), folder.path, read, listing=True)]


def _listing_name(folder: File) -> str:
    return f"folder:{digest(folder.identity)}"


def _is_markdown(path: Path) -> bool:
    return path.suffix.lower() in markdown.SUFFIXES


def _walk(folder: File, place: Path, namespace: str, unreadable: list[OSError]) -> Iterator[Source | Skipped]:
    if not place.is_dir():
        yield from [file_source(folder.inside(place), namespace)] if place.is_file() else []
        return
    vaults: list[Vault] = []
    for walked, children, names in os.walk(place, onerror=unreadable.append):
        parent = Path(walked)
        if is_cortex_folder(parent):
            yield cortex_source(parent, namespace, with_daily_notes=False)
            children.clear()
            continue
        vaults = [vault for vault in vaults if parent.is_relative_to(vault.root)]
        vaults += [Vault.at(parent)] if SETTINGS in children else []
        reasons = {
            name: _reason_to_leave(parent / name, names, vaults) for name in sorted([*children, *names])
        }
        folders = set(children)
        children[:] = [name for name in sorted(folders) if not reasons[name]]
        for name, reason in reasons.items():
            file = replace(folder.inside(parent / name), day_format=vaults[-1].day_format if vaults else None)
            if reason:
                yield LeftOut(file.label + "/" * (name in folders), reason)
            elif name not in folders:
                yield file_source(file, namespace)


def _reason_to_leave(path: Path, siblings: list[str], vaults: list[Vault]) -> str | None:
    name, is_folder = path.name, path.is_dir()
    if name.startswith((".", "~$")) or name in ("node_modules", "__MACOSX"):
        return "it is hidden, or a program's own"
    if is_folder and name == "dreaming" and path.absolute().parent.name == "memory":
        return "it holds OpenClaw's reports on what the other files say"
    if is_folder and name == "tool-results":
        return "it holds what a coding agent's tools returned"
    if name == RULES_FILE:
        return "notegrove itself writes it"
    if name.lower().endswith(".excalidraw.md"):
        return "it is a drawing"
    if name == "chat.html" and any(other.startswith("conversations") for other in siblings):
        return "it repeats the conversations beside it"
    if path.is_symlink() if is_folder else not path.is_file():
        return "it is a link to a folder, or no regular file"
    return next(filter(None, (vault.reason_to_leave(path) for vault in vaults)), None)


def content_stamp(path: Path) -> str:
    with path.open("rb") as opened:
        return file_digest(opened, "blake2b").hexdigest()[:20]


def _read(file: File, name: str, namespace: str, cursor: Cursor) -> Delta | None:
    # What is unpacked or uploaded gets new times each time.
    changed = content_stamp(file.path) if file.allowance else stamp_of(file.path)
    if (stamp := digest(changed, READER_VERSION, file.given.shared_fields())) == cursor.get("stamp"):
        return None
    try:
        kind = recognise(file)
        if isinstance(kind, DocumentKind):
            delta = _document(file, name, kind, cursor)
        elif isinstance(kind, JsonKind):
            delta = _records(file, kind, cursor)
        elif kind == "export":
            raise NotWanted("it is an export of notegrove, which is restored when it is named by itself")
        else:
            delta = _archive(file, namespace, kind)
    except NotWanted as cause:
        if file.is_named:
            raise InvalidRequest(str(cause)) from None
        raise
    return replace(delta, cursor=delta.cursor | {"stamp": stamp})


def _document(file: File, name: str, kind: DocumentKind, cursor: Cursor) -> Delta:
    is_old = kind is MARKDOWN and is_from_first_release(cursor)
    released = markdown.as_first_released(markdown.markdown_text(file), file.name) if is_old else {}
    try:
        document = kind.read(file)
        passages = worded(document, file, released)
    except (InvalidRequest, OSError):
        raise
    except Exception as error:
        # The libraries raise all kinds of error on a damaged file.
        raise InvalidRequest(f"it is damaged, and cannot be read as {kind.name}: {error!s:.200}") from error
    delta = revise(name, file.name.name, passages, file.changed_at, file.given, cursor)
    remarks = [*document.left_out, *["it has no text"] * (not passages)]
    lines = [*delta.lines, *(LeftOut(file.label, each) for each in remarks)]
    # A folder may hold a log or a key that nobody thought of.
    return replace(delta, lines=lines, kind=kind.name, captured=not file.is_named and kind.name == "text")


def _records(file: File, kind: JsonKind, cursor: Cursor) -> Delta:
    size, read = max(1, file.path.stat().st_size), [0]

    def lines() -> Lines:
        line = None
        for line in read_json(file, kind, partial(read.__setitem__, 0)):
            if isinstance(line, Entry):
                yield from entry_or_skipped(line.where, partial(file.given.applied_to, line.note))
            else:
                yield line
        if line is None:
            yield LeftOut(file.label, "it holds nothing that was said or noted")

    return Delta(
        lines(),
        cursor,
        kind=kind.name,
        captured=kind.captured,
        has_own_relation_types=kind.has_own_relation_types,
        share=lambda: read[0] / size,
    )


def _archive(file: File, namespace: str, kind: str) -> Delta:
    if file.depth >= archives.DEEPEST:
        raise InvalidRequest(f"it lies inside {archives.DEEPEST} other archives, which is the limit")
    allowance = file.allowance or Allowance()
    with ExitStack() as resources:
        folder = Path(resources.enter_context(TemporaryDirectory(prefix="notegrove-")))
        failures = list((archives.unzip if kind == "zip" else archives.decompress)(file, folder, allowance))
        found = folder_sources(
            replace(file, path=folder, allowance=allowance, depth=file.depth + 1), namespace
        )
        # A member that could not be unpacked has not gone.
        found = [item for item in found if not (failures and isinstance(item, Source) and item.listing)]
        return Delta(
            [],
            {"files": [_listing_name(file)]},
            further=[*failures, *found],
            kind=kind,
            close=resources.pop_all().close,
        )
