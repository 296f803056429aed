"""What the readers of chats share."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from notegrove.contract import limits
from notegrove.contract.characters import is_blank, mended
from notegrove.contract.ids import digest
from notegrove.contract.notes import NewNote
from notegrove.domain.recalled import without_recalled
from notegrove.formats.json_records import text_of
from notegrove.formats.jsonl import Entry, Skipped
from notegrove.formats.sources import Record, entry_or_skipped, items, mapping
from notegrove.language.text import one_line

Lines = Iterator[Entry | Skipped]

_TEXT_BLOCKS = ("text", "Text", "input_text", "output_text")
LONGEST_TITLE = 200


@dataclass(frozen=True)
class Chat:
    where: str
    session: str
    title: str | None = None

    def turn(
        self, role: str, text: str, time: datetime | None, key: object, speaker: str | None = None
    ) -> Lines:
        """Stored turns are known by `key`, so what it is made from must never change."""
        if is_blank(content := spoken(text)):
            return iter(())
        title = mended(one_line(self.title or ""))[:LONGEST_TITLE]
        fields = {
            "content": content,
            "role": role,
            "speaker": speaker or role,
            "session": mended(self.session)[: limits.KEY_CHARACTERS],
            "time": time,
            "key": f"import:{digest(key)}",
            **({"source": title, "metadata": {"title": title}} if title else {}),
        }
        return entry_or_skipped(self.where, partial(NewNote.model_validate, fields))


def hosted_key(turn_id: str, role: str, text: str) -> object:
    """A coding agent's hook and its transcript give the same one, so importing that doubles nothing."""
    return turn_id, role, one_line(spoken(text))


def spoken(text: str) -> str:
    return without_recalled(mended(text).replace("\r\n", "\n")).strip()


def text_blocks(content: object) -> list[str]:
    """Of content that is a string or a list of parts, the words."""
    blocks = [content] if isinstance(content, str | dict) else items(content)
    return [
        block if isinstance(block, str) else text_of(mapping(block).get("text"))
        for block in blocks
        if isinstance(block, str) or mapping(block).get("type", "text") in _TEXT_BLOCKS
    ]


def joined(texts: Iterable[str]) -> str:
    return "\n\n".join(tidy for text in texts if (tidy := text.strip()))


def branch(nodes: dict[str, Record], last: str, parent_field: str) -> list[tuple[str, Record]]:
    """From the first message to `last`. Edits and retries leave other branches, which were abandoned."""
    path: dict[str, Record] = {}
    while last in nodes and last not in path:
        path[last] = nodes[last]
        last = text_of(nodes[last].get(parent_field))
    return list(path.items())[::-1]
