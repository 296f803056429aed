"""The labelled lines that the reader learns from. Run this module on files to check them."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "lines"
SPEAKER, UNNAMED = "I", "?"
OWN_TURN, OTHERS_TURN = " >> ", " || "

_PEOPLE, _WORK = {"I", "Person"}, {"Project", "Issue", "Event"}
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
    "owned_by": (_WORK, _PEOPLE | {"Team"}),
    "blocks": ({"Issue", "Project"}, {"Project", "Event"}),
    "depends_on": ({"Project", "Event"}, {"Project"}),
    "uses_tech": ({"Project"}, {"Tech"}),
    "resolves": ({"Fix"}, {"Issue"}),
    "scheduled_for": ({"Event", "Project"}, {"Date"}),
}
TYPES = {kind for ends in ENDS.values() for end in ends for kind in end} - {"I"}
ENDS["same_as"] = (TYPES, TYPES)

_MENTION = re.compile(r"\{([^{}|]+)\|([A-Za-z]+)\}")


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    type: str


@dataclass(frozen=True)
class Line:
    text: str
    mentions: list[Mention]
    facts: list[tuple[str, str, str, str]]


def parse(row: str) -> Line:
    marked, tab, labels = row.partition("\t")
    if not tab:
        raise ValueError("no tab after the text")
    text, mentions, position = "", [], 0
    for found in _MENTION.finditer(marked):
        if found[2] not in TYPES:
            raise ValueError(f"{found[2]} is not a type")
        text += marked[position : found.start()]
        mentions.append(Mention(len(text), len(text) + len(found[1]), found[2]))
        text, position = text + found[1], found.end()
    facts = []
    kinds = {str(number): mention.type for number, mention in enumerate(mentions, 1)} | {"I": "I"}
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
        facts.append((sign, source, relation, target))
    return Line(text + marked[position:], mentions, facts)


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
    sys.exit(not all([check(Path(name)) for name in sys.argv[1:]]))
