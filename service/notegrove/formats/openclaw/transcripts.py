"""One agent's transcripts: its SQLite file, JSON Lines of older hosts, archives and cold storage."""

import io
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import zstandard

from notegrove.contract.errors import InvalidRequest
from notegrove.contract.ids import digest
from notegrove.formats.decoding import open_text, read_text
from notegrove.formats.jsonl import Entry, Skipped
from notegrove.formats.openclaw.chats import namespace_of, under
from notegrove.formats.openclaw.messages import TurnReader
from notegrove.formats.sources import (
    HOST_ENCODING,
    Cursor,
    Delta,
    Record,
    Source,
    entry_or_skipped,
    mapping,
    record,
    records,
    source_name,
    stamp_of,
)

DATABASE = "agent/openclaw-agent.sqlite"
_ARCHIVES = "session_transcript_archives"
_TRANSCRIPT = re.compile(
    r"(.+?)(-topic-[^.]+)?\.jsonl(\.(reset|deleted)\.[\dTZ.-]+(\.[0-9a-f]{32})?)?(\.zst)?"
)
_COPY = re.compile(r"\.(trajectory|checkpoint)\.")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
Events = Iterable[tuple[str, Record] | Skipped]


class Agent:
    """`resources` keeps the database open for as long as the sources are read."""

    def __init__(self, folder: Path, base: str, resources: ExitStack, time_zone: str | None = None) -> None:
        self._time_zone = time_zone
        self._folder = folder
        self._base = base
        self._resources = resources
        self._chats: dict[str, str] = {}

    def sources(self) -> list[Source | Skipped]:
        found: list[Source | Skipped] = []
        folder = self._folder / "sessions"
        try:
            self._read_index(folder / "sessions.json")
            if (database := self._folder / DATABASE).is_file():
                with _failures(database):
                    found += self._stored_sessions(database)
        except InvalidRequest as error:
            # Without knowing the chats, a group's files would be taken for private ones.
            return [Skipped(str(self._folder), str(error))]
        for path in sorted([*folder.glob("*"), *folder.glob("cold/*")]):
            if (name := _TRANSCRIPT.fullmatch(path.name)) and not _COPY.search(path.name) and path.is_file():
                try:
                    session = self._session_in(path, name[1])
                    found.append(
                        self._source(path, session, partial(_read_file, path, self._reader(session)))
                    )
                except (InvalidRequest, OSError) as error:
                    found.append(Skipped(str(path), str(error)))
        return found

    def _source(
        self, path: Path, session: str, read: Callable[[Cursor], Delta | None], *more: object
    ) -> Source:
        chat, agent = self._chats.get(session), self._folder.name
        return Source(
            under(self._base, namespace_of(agent, chat)),
            source_name("transcript", path, session, *more),
            path,
            read,
            session=session,
            home=under(self._base, namespace_of(agent, None)),
            placed=chat is not None,
        )

    def _reader(self, session: str) -> TurnReader:
        return TurnReader(session, self._time_zone)

    def _read_index(self, path: Path) -> None:
        if path.is_file():
            index = record(read_text(path).strip() or "{}", path.name)
            if isinstance(index, Skipped):
                raise InvalidRequest(f"{path.name}: {index.reason}")
            self._chats |= {str(mapping(entry).get("sessionId")): chat for chat, entry in index.items()}

    def _session_in(self, path: Path, named: str) -> str:
        if named in self._chats or _UUID.fullmatch(named):
            return named
        with _failures(path), _opened(path) as file:
            first = next((item[1] for item in records(file, "") if isinstance(item, tuple)), {})
        stated = first.get("id") if first.get("type") == "session" else first.get("sessionId")
        return stated if isinstance(stated, str) and stated.strip() else named

    def _stored_sessions(self, path: Path) -> list[Source]:
        """The host's tables change often, so it asks which columns there are. It reads no other tables."""
        database = self._resources.enter_context(_read_only(path))
        for table in (_ARCHIVES, "session_windows"):
            self._chats |= {
                s: chat for s, chat in _select(database, table, "session_id", "session_key") if chat
            }
        if not _columns(database, "transcript_events") >= {"session_id", "seq", "event_json"}:
            if _columns(database, "transcript_events"):
                raise InvalidRequest(f"{path.name} is of an OpenClaw that this notegrove does not know")
            return []
        generations = dict(_select(database, "transcript_rewrite_watermarks", "session_id", "generation"))
        found = []
        for session, last in database.execute(
            "SELECT session_id, max(seq) FROM transcript_events GROUP BY 1"
        ):
            end = {"generation": digest(generations.get(session)), "seq": last}
            found.append(
                self._source(path, session, partial(_read_rows, database, path, self._reader(session), end))
            )
        for archive in _select(database, _ARCHIVES, "session_id", "generation", "reason", "created_at"):
            read = partial(_read_archives, database, path, self._reader(archive[0]))
            found.append(self._source(path, archive[0], read, *archive))
        return found


@contextmanager
def _read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """Even a read-only connection would create the -wal and -shm files, so it never gets the chance."""
    log, index = (path.with_name(path.name + ending) for ending in ("-wal", "-shm"))
    with ExitStack() as stack:
        if not log.exists():
            options = "immutable=1"
        elif index.exists():
            options = "readonly_shm=1"
        else:
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            shutil.copyfile(log, scratch / log.name)
            path, options = shutil.copyfile(path, scratch / path.name), "cache=private"
        address = f"{path.resolve().as_uri()}?mode=ro&{options}"
        database = stack.enter_context(closing(sqlite3.connect(address, uri=True, check_same_thread=False)))
        database.text_factory = _decoded
        yield database


def _columns(database: sqlite3.Connection, table: str) -> set[str]:
    return {row[1] for row in database.execute(f"PRAGMA table_info({table})")}


def _select(
    database: sqlite3.Connection, table: str, *columns: str, where: str = "1", values: tuple[Any, ...] = ()
) -> Iterable[Any]:
    """A missing table has no rows, and a missing column is null."""
    if not (present := _columns(database, table)):
        return []
    wanted = ", ".join(column if column in present else "NULL" for column in columns)
    return database.execute(f"SELECT {wanted} FROM {table} WHERE {where}", values)


def _read_rows(
    database: sqlite3.Connection, path: Path, reader: TurnReader, end: Cursor, cursor: Cursor
) -> Delta | None:
    if cursor == end:
        return None
    resumes = cursor.get("generation") == end["generation"] and cursor["seq"] < end["seq"]

    def events() -> Events:
        for seq, text, packed in _select(
            database,
            *("transcript_events", "seq", "event_json", "event_zstd"),
            where="session_id = ? AND seq > ? AND seq <= ? ORDER BY seq",
            values=(reader.session_id, cursor["seq"] if resumes else -1, end["seq"]),
        ):
            where = f"{path.name}:{reader.session_id}:{seq}"
            try:
                event = record(text or _unpacked(io.BytesIO(packed or b"")).read(), where)
            except zstandard.ZstdError as error:
                event = Skipped(where, str(error))
            yield event if isinstance(event, Skipped) else (where, event)

    with _failures(path):
        return Delta(_turns(events(), reader), end)


def _read_archives(
    database: sqlite3.Connection, path: Path, reader: TurnReader, cursor: Cursor
) -> Delta | None:
    if cursor:
        return None
    lines: list[Entry | Skipped] = []
    with _failures(path):
        columns = (_ARCHIVES, "encoding", "archive_blob")
        for encoding, blob in _select(
            database, *columns, where="session_id = ?", values=(reader.session_id,)
        ):
            held = io.BytesIO(blob if isinstance(blob, bytes) else (blob or "").encode(errors="replace"))
            file = _unpacked(held) if encoding == "zstd" else io.StringIO(_decoded(held.getvalue()))
            lines += _turns(records(file, f"{path.name}:archive of {reader.session_id}"), reader)
    return Delta(lines, {"read": True})


def _read_file(path: Path, reader: TurnReader, cursor: Cursor) -> Delta | None:
    if (stamp := stamp_of(path)) == cursor.get("stamp"):
        return None
    with _failures(path), _opened(path) as file:
        lines = _turns(records(file, path.name), reader)
    turns = [at for at, line in enumerate(lines) if isinstance(line, Entry)]
    keys = [line.note.key for line in lines if isinstance(line, Entry)]
    known = cursor.get("turns", 0)
    # If the file was rewritten rather than appended to, all of it is offered again.
    start = turns[known - 1] + 1 if known and digest(keys[:known]) == cursor.get("keys") else 0
    return Delta(lines[start:], {"stamp": stamp, "turns": len(keys), "keys": digest(keys)})


def _turns(events: Events, reader: TurnReader) -> list[Entry | Skipped]:
    lines: list[Entry | Skipped] = []
    for item in events:
        if isinstance(item, Skipped):
            lines.append(item)
            continue
        where, event = item
        # Cold storage wraps the rows of the table.
        if isinstance(inner := mapping(event.get("row", event)).get("event_json"), str):
            unwrapped = record(inner, where)
            lines += _turns([unwrapped if isinstance(unwrapped, Skipped) else (where, unwrapped)], reader)
        elif event.get("type", "message") == "message":
            lines += entry_or_skipped(
                where, partial(reader.turn_of, event.get("message"), event.get("timestamp"))
            )
    return lines


def _opened(path: Path) -> IO[str]:
    return _unpacked(path.open("rb")) if path.suffix == ".zst" else open_text(path, HOST_ENCODING)


def _unpacked(file: IO[bytes]) -> IO[str]:
    stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    return io.TextIOWrapper(stream, encoding=HOST_ENCODING, errors="surrogateescape")


def _decoded(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")


@contextmanager
def _failures(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, zstandard.ZstdError, OSError, UnicodeError) as error:
        raise InvalidRequest(f"cannot read {path.name}: {error}") from error
