"""A data folder of Cortex Memory, of either layout.

Its vectors, dedup index and mutation log still hold deleted memories, so they are never read.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from notegrove.contract import limits
from notegrove.contract.characters import mended
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.domain.policies import RULES_FILE
from notegrove.formats.decoding import open_text, read_text
from notegrove.formats.documents.blocks import blocks
from notegrove.formats.jsonl import Entry, Skipped
from notegrove.formats.moments import moment_or_none, read_moment
from notegrove.formats.openclaw.messages import spoken_text, unwrapped_text
from notegrove.formats.sources import (
    HOST_ENCODING,
    Cursor,
    Delta,
    LeftOut,
    Record,
    Source,
    entry_or_skipped,
    items,
    mapping,
    record,
    records,
    source_name,
    stamp_of,
)

_ACTIVE = "sessions/active/sessions.jsonl"
_ARCHIVE = "sessions/archive/sessions.jsonl"
_GRAPH = "graph/memory.jsonl"
_SUPERSEDED = "graph/superseded_relations.jsonl"
_CONFLICTS = "graph/conflict_queue.jsonl"
_HITS = ".read_hit_stats.json"
_RULE_HEADINGS = ("reflected rule", "promoted rule")
# A bare number would collide with the same number in another folder.
_KEEPABLE_ID = re.compile(r"(?!\d+$)\w[\w.:@-]{0,199}")


def is_cortex_folder(path: Path) -> bool:
    # Not the rules file alone, because notegrove writes one too.
    return any((path / name).is_file() for name in (_ACTIVE, _ARCHIVE, _GRAPH, ".rule_store_state.json"))


def cortex_source(folder: Path, namespace: str, with_daily_notes: bool = True) -> Source:
    """Cortex copied the daily notes. Where the files themselves are imported, the copies are not wanted."""

    def read(cursor: Cursor) -> Delta | None:
        files = (_ACTIVE, _ARCHIVE, _GRAPH, _SUPERSEDED, _CONFLICTS, _HITS, RULES_FILE)
        if (stamp := stamp_of(*(folder / name for name in files))) == cursor.get("stamp"):
            return None
        return Delta(_Folder(folder, with_daily_notes).read(), {"stamp": stamp})

    return Source(namespace, source_name("cortex", folder), folder, read)


class _Folder:
    def __init__(self, folder: Path, with_daily_notes: bool) -> None:
        self._folder = folder
        self._with_daily_notes = with_daily_notes
        self._lines: list[Entry | Skipped] = []
        self._ids: dict[str, str] = {}
        self._hits = self._read_hits()
        self._endings: defaultdict[str, list[datetime]] = defaultdict(list)
        for _, ending in self._records(_SUPERSEDED):
            at = moment_or_none(ending.get("superseded_at")) or self._changed_at(_SUPERSEDED)
            self._endings[_text(ending.get("relation_key")).lower()].append(at)

    def read(self) -> list[Entry | Skipped]:
        active, archive = self._records(_ACTIVE), self._records(_ARCHIVE)
        graphs, alone = self._join_graph(active, archive)
        copied: set[tuple[str, ...]] = set()
        for where, line in active:
            said = (_text(line.get("session_id")), _text(line.get("role")), _content(line))
            if line.get("source") == "sync" and said in copied and id(line) not in graphs:
                self._lines.append(LeftOut(where, "Cortex's sync had copied this line from an earlier one"))
            elif self._with_daily_notes or line.get("source") != "daily_summary_sync":
                self._add(where, line, _ACTIVE, graphs.get(id(line), []))
            copied.add(said)
        for where, line in archive:
            self._add(where, line, _ARCHIVE, graphs.get(id(line), []))
        for where, line in alone:
            self._add(where, line, _GRAPH, [])
        self._lines += self._rules()
        return self._lines

    def _join_graph(
        self, active: list[tuple[str, Record]], archive: list[tuple[str, Record]]
    ) -> tuple[dict[int, list[Record]], list[tuple[str, Record]]]:
        """The graph records of each memory, by its identity, and those that become notes of their own."""
        memories = {
            _text(line.get(key)): line
            for key, lines in (("source_event_id", active), ("id", active), ("id", archive))
            for _, line in lines
        }
        accepted = set()
        for where, conflict in self._records(_CONFLICTS):
            accepted.add(_text(mapping(conflict.get("resolution")).get("applied_record_id")))
            if conflict.get("status") == "pending":
                facts = ", ".join(map(" ".join, _triples(mapping(conflict.get("candidate")))))
                self._lines.append(
                    LeftOut(where, f"Cortex never accepted this, so the earlier fact stands: {facts}")
                )
        joined, alone = defaultdict(list), []
        for where, graph in self._records(_GRAPH):
            origin = mapping(graph.get("source_text_nav")).get("source_memory_id")
            names = [
                n
                for n in map(_text, (graph.get("archive_event_id"), graph.get("source_event_id"), origin))
                if n
            ]
            memory = next((memories[name] for name in names if name in memories), None)
            had_one = graph.get("source_layer") == "archive_event" or any(
                n[:4] in ("evt_", "mem_") for n in names
            )
            if memory is None and had_one:
                self._lines.append(LeftOut(where, "its memory was deleted"))
            elif memory is None or _text(graph.get("id")) in accepted - {""}:
                # An accepted fact holds from the decision on, rather than from its event.
                alone.append((where, graph))
            else:
                joined[id(memory)].append(graph)
        return joined, alone

    def _add(self, where: str, line: Record, file: str, graphs: list[Record]) -> None:
        self._lines += entry_or_skipped(where, partial(self._note, line, file, graphs))

    def _note(self, line: Record, file: str, graphs: list[Record]) -> NewNote | None:
        content = _content(line) or (file == _GRAPH and "; ".join(map(" ".join, _triples(line))))
        if not content:
            raise ValueError("it holds no text")
        role, session = _text(line.get("role")), _text(line.get("session_id"))
        said = content = unwrapped_text(content, role) if file == _ACTIVE else content
        if file == _ACTIVE and not (content := spoken_text(said, role)):
            return None
        time = read_moment(line["timestamp"]) if line.get("timestamp") else self._changed_at(file)
        types = {
            name: kind for part in (line, *graphs) for name, kind in mapping(part.get("entity_types")).items()
        }
        hits = mapping(self._hits.get(_text(line.get("id"))))
        count = hits.get("count")
        kept = ("source", "source_file", "actor", "source_text")
        return NewNote(
            id=self._id_for(_text(line.get("id")), digest(file, session, said, line.get("timestamp"))),
            content=content,
            time=time,
            layer="message" if file == _ACTIVE else "event",
            speaker=role if role not in ("", "unknown") else None,
            session=session if session not in ("", "manual") else None,
            type=_text(line.get("event_type")) or None,
            context=_attribute(
                "\n".join(filter(None, (_text(line.get(key)) for key in ("cause", "process"))))
            ),
            outcome=_attribute(line.get("outcome")) or _attribute(line.get("result")),
            entities=[entity for part in (line, *graphs) for entity in _entities(part, types)],
            relations=[relation for part in (line, *graphs) for relation in self._relations(part, time)],
            metadata={"cortex": {key: value for key in kept if (value := _attribute(line.get(key)))}},
            hits=count if type(count) is int and count > 0 else 0,
            last_hit_at=moment_or_none(hits.get("lastHitAt")),
        )

    def _id_for(self, own: str, said: str) -> str:
        keepable = _KEEPABLE_ID.fullmatch(own) and self._ids.setdefault(own, said) == said
        return own if keepable else f"cortex-{said}"

    def _relations(self, part: Record, time: datetime) -> Iterator[Record]:
        """Superseding ends what was said up to then. A fact that was stated again later holds again."""
        stated = moment_or_none(part.get("timestamp")) or time
        for source, kind, target in _triples(part):
            ends = [end for end in self._endings[f"{source}|{kind}|{target}".lower()] if end >= stated]
            yield {"source": source, "type": kind, "target": target, "valid_to": min(ends, default=None)}

    def _rules(self) -> Iterator[Entry | Skipped]:
        if not (path := self._folder / RULES_FILE).is_file():
            return
        for passage in blocks(read_text(path)):
            where = f"{RULES_FILE}:{passage.line}"
            if len(passage.headings) < 2 and not set(map(str.lower, passage.headings)) & set(_RULE_HEADINGS):
                yield LeftOut(where, "this text stands under no rule's heading")
                continue
            key = f"cortex-rule:{digest(passage.text.split())}"
            yield from entry_or_skipped(
                where,
                partial(
                    NewNote, content=passage.text, layer="rule", key=key, time=self._changed_at(RULES_FILE)
                ),
            )

    def _records(self, name: str) -> list[tuple[str, Record]]:
        if not (path := self._folder / name).is_file():
            return []
        with open_text(path, HOST_ENCODING) as file:
            found = list(records(file, name))
        self._lines += [item for item in found if isinstance(item, Skipped)]
        return [item for item in found if not isinstance(item, Skipped)]

    def _read_hits(self) -> Record:
        path = self._folder / _HITS
        found = record((read_text(path).strip() if path.is_file() else "") or "{}", _HITS)
        if isinstance(found, Skipped):
            self._lines.append(found)
            return {}
        return mapping(found.get("items"))

    def _changed_at(self, name: str) -> datetime:
        return datetime.fromtimestamp((self._folder / name).stat().st_mtime, UTC)


def _text(value: object) -> str:
    return mended(str(value)).strip() if type(value) in (str, int) else ""


def _attribute(value: object) -> str | None:
    return _text(value)[: limits.ATTRIBUTE_CHARACTERS] or None


def _own_text(line: Record) -> str:
    return next(filter(None, (_text(line.get(key)) for key in ("content", "summary", "text", "message"))), "")


def _content(line: Record) -> str:
    messages = (_text(message) or _own_text(mapping(message)) for message in items(line.get("messages")))
    return _own_text(line) or "\n".join(filter(None, messages))


def _entities(part: Record, types: Record) -> Iterator[Record]:
    for entity in items(part.get("entities")):
        fields = mapping(entity)
        if name := _text(entity) or _text(fields.get("name")) or _text(fields.get("id")):
            yield {"name": name, "type": _text(fields.get("type")) or _text(types.get(name)) or None}


def _triples(part: Record) -> Iterator[tuple[str, str, str]]:
    for relation in items(part.get("relations")):
        written = [mapping(relation).get(key) for key in ("source", "type", "target")]
        ends = [_text(end) for end in (relation.split("|") if isinstance(relation, str) else written)]
        if len(ends) == 3 and ends[0] and ends[2]:
            yield ends[0], ends[1] or "related_to", ends[2]
