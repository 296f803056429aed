"""The labelled lines that the reader learns from. Run this module on files to check them."""

import re
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "lines"
SPEAKER, UNNAMED = "I", "?"
OWN_TURN, OTHERS_TURN = " >> ", " || "
# One line in this many is never trained on, and sets the thresholds.
HELD_OUT = 20

_PEOPLE = {SPEAKER, "Person"}
ENDS = {
    "lives_in": (_PEOPLE, {"Location"}),
    "works_at": (_PEOPLE, {"Organization"}),
    "works_as": (_PEOPLE, {"Role"}),
    "studies_at": (_PEOPLE, {"Organization"}),
    "member_of": (_PEOPLE, {"Team"}),
    "reports_to": (_PEOPLE, _PEOPLE),
    "has_partner": (_PEOPLE, _PEOPLE),
    "has_child": (_PEOPLE, _PEOPLE),
    "has_sibling": (_PEOPLE, _PEOPLE),
    "has_pet": (_PEOPLE, {"Pet"}),
    "allergic_to": (_PEOPLE, {"Thing"}),
    "follows_diet": (_PEOPLE, {"Thing"}),
    "likes": (_PEOPLE, {"Thing"}),
    "dislikes": (_PEOPLE, {"Thing"}),
    "visited": (_PEOPLE, {"Location"}),
    "birthday_on": (_PEOPLE, {"Date"}),
    "owned_by": ({"Project", "Issue", "Event"}, _PEOPLE | {"Team"}),
    "blocks": ({"Issue", "Project"}, {"Project", "Event"}),
    "depends_on": ({"Project", "Event"}, {"Project"}),
    "uses_tech": ({"Project"}, {"Tech"}),
    "resolves": ({"Fix"}, {"Issue"}),
    "scheduled_for": ({"Event", "Project"}, {"Date"}),
}
TYPES = sorted({kind for ends in ENDS.values() for end in ends for kind in end} - {SPEAKER})
ENDS["same_as"] = (set(TYPES), set(TYPES))

_MENTION = re.compile(r"\{([^{}|]+)\|([A-Za-z]+)\}")
_TURN_END = re.compile(f"({re.escape(OWN_TURN)}|{re.escape(OTHERS_TURN)})")


class Mention(NamedTuple):
    words: str
    type: str


class Turn(NamedTuple):
    pieces: list[str | Mention]
    ending: str
    """OWN_TURN or OTHERS_TURN. The turn that is read has none."""

    @property
    def text(self) -> str:
        return "".join(piece if isinstance(piece, str) else piece.words for piece in self.pieces)

    @property
    def mentions(self) -> list[Mention]:
        return [piece for piece in self.pieces if isinstance(piece, Mention)]


class Fact(NamedTuple):
    sign: str
    source: int | str
    """A mention's position from 0, SPEAKER or UNNAMED."""
    relation: str
    target: int | str


@dataclass(frozen=True)
class Line:
    turns: list[Turn]
    facts: list[Fact]

    @property
    def mentions(self) -> list[Mention]:
        return [mention for turn in self.turns for mention in turn.mentions]


def parse(row: str) -> Line:
    marked, tab, labels = row.partition("\t")
    if not tab:
        raise ValueError("no tab after the text")
    parts = [*_TURN_END.split(marked), ""]
    line = Line([Turn(_pieces(text), end) for text, end in zip(parts[::2], parts[1::2], strict=True)], [])
    kinds = {str(number): mention.type for number, mention in enumerate(line.mentions, 1)} | {"I": SPEAKER}
    for label in filter(None, labels.strip().split("; ")):
        sign = label[0] if label[0] in "+-" else ""
        source, relation, target = label.removeprefix(sign).split()
        if relation not in ENDS:
            raise ValueError(f"{relation} is not a relation")
        if source == target:
            raise ValueError(f"{label}: both ends are the same")
        for end, allowed in zip((source, target), ENDS[relation], strict=True):
            if end == UNNAMED and sign != "-":
                raise ValueError(f"{label}: only an ending may have an unnamed end")
            if end != UNNAMED and kinds.get(end) not in allowed:
                raise ValueError(f"{label}: {end} is {kinds.get(end)}, not one of {sorted(allowed)}")
        one, other = (int(end) - 1 if end.isdigit() else end for end in (source, target))
        line.facts.append(Fact(sign, one, relation, other))
    return line


def _pieces(marked: str) -> list[str | Mention]:
    *parts, rest = _MENTION.split(marked)
    pieces: list[str | Mention] = []
    for plain, words, kind in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if kind not in TYPES:
            raise ValueError(f"{kind} is not a type")
        pieces += [plain, Mention(words, kind)]
    return [*pieces, rest]


def load() -> tuple[list[Line], list[Line]]:
    """The lines to train on, and those that are held out. A line's side depends on its text alone."""
    rows = {row for path in FOLDER.glob("*.tsv") for row in path.read_text(encoding="utf-8").splitlines()}
    sides: tuple[list[Line], list[Line]] = [], []
    for line in map(parse, sorted(rows)):
        sides[zlib.crc32(line.turns[-1].text.encode()) % HELD_OUT == 0].append(line)
    return sides


def check(path: Path) -> bool:
    rows, faults, empty = path.read_text(encoding="utf-8").splitlines(), 0, 0
    for number, row in enumerate(rows, 1):
        try:
            empty += not parse(row).facts
        except ValueError as error:
            faults += 1
            print(f"{path}:{number}: {error}\n    {row}")
    print(f"{path}: {len(rows)} lines, {len(set(rows))} distinct, {empty} with no fact, {faults} faulty")
    return not faults


if __name__ == "__main__":
    checked = [check(Path(name)) for name in sys.argv[1:]]
    sys.exit(not all(checked))
