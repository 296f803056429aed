"""Cuts a note into the stretches that the reader takes in at once."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from notegrove.domain.records import StoredNote
from notegrove.language.text import parts
from notegrove.providers.reader.tokens import OTHERS, OWN

# Of the stretch that one vector covers. The lines that the reader learnt from are no longer.
SHARE_OF_A_PART = 0.5
EARLIER_CHARACTERS = 400
_NOT_OWN_WORDS = re.compile(r"```.*?(?:```|\Z)|^[ \t]{0,8}>[^\n]*", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Earlier:
    text: str
    segment: int
    note_id: str | None = None
    """None for the stretch before, in the same note."""


@dataclass(frozen=True)
class Window:
    text: str
    earlier: tuple[Earlier, ...] = ()

    @property
    def goes_on(self) -> bool:
        return any(turn.note_id is None for turn in self.earlier)


def windows(note: StoredNote, before: Sequence[StoredNote]) -> Iterator[Window]:
    """Code blocks and quoted lines are left out."""
    earlier = tuple(
        Earlier(turn.content[-EARLIER_CHARACTERS:], OWN if turn.speaker == note.speaker else OTHERS, turn.id)
        for turn in before
    )
    for stretch in _NOT_OWN_WORDS.split(note.content):
        for start, end in parts(stretch, share=SHARE_OF_A_PART):
            if (text := stretch[start:end]).strip():
                yield Window(text, earlier)
                earlier = (Earlier(text, OWN),)
