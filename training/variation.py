"""Varies the lines anew for each epoch, in ways that keep their facts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from random import Random

from notegrove.language.text import is_mostly_chinese
from training.lines import OTHERS_TURN, OWN_TURN, Fact, Line, Mention, Turn

SWAPPED_TYPES = {"Person", "Pet", "Organization", "Team", "Location", "Project", "Tech", "Issue", "Role"}
# A word that names a person this often is no name but a noun, such as "mum", which decides a fact.
COMMON = 4


class Variation:
    def __init__(self, lines: list[Line], random: Random) -> None:
        self._random = random
        self._counts = Counter(mention.words.lower() for line in lines for mention in line.mentions)
        self._alike: dict[tuple[str, bool, bool], list[str]] = defaultdict(list)
        self._single_turns: dict[bool, list[Line]] = defaultdict(list)
        for line in lines:
            if len(line.turns) == 1:
                self._single_turns[_is_chinese(line)].append(line)
            for at in _ends(line):
                if self._is_swappable(mention := line.mentions[at]):
                    self._alike[_shape(mention)].append(mention.words)

    def of(self, line: Line) -> Line:
        chance = self._random.random
        if len(line.turns) > 1 and chance() < 0.1:
            line = _without_earlier_turns(line)
        line = self.of_last_turn(line)
        if len(line.turns) == 1 and chance() < 0.2:
            line = self._after(line, OTHERS_TURN)
        if len(line.turns) == 2 and chance() < 0.3:
            line = self._after(line, self._random.choice([OWN_TURN, OTHERS_TURN]))
        return line

    def of_last_turn(self, line: Line) -> Line:
        chance = self._random.random
        if chance() < 0.15:
            line = _joined(line, self._another(line))
        if chance() < 0.35:
            line = self._with_other_names(line)
        if chance() < 0.12:
            line = _respelt(line, str.lower)
        if chance() < 0.08:
            line = _respelt(line, lambda text: re.sub(r"['’]|[.。]$", "", text))
        return line

    def _another(self, line: Line) -> Line:
        return self._random.choice(self._single_turns[_is_chinese(line)])

    def _after(self, line: Line, ending: str) -> Line:
        """Behind a turn on another subject, whose facts are not this turn's."""
        [earlier] = self._another(line).turns
        turns = [Turn(earlier.pieces, ending), *line.turns]
        return Line(turns, _shifted(line.facts, len(earlier.mentions)))

    def _is_swappable(self, mention: Mention) -> bool:
        is_noun = self._counts[mention.words.lower()] >= COMMON or mention.words.islower()
        return mention.type in SWAPPED_TYPES and not (mention.type in ("Person", "Pet") and is_noun)

    def _with_other_names(self, line: Line) -> Line:
        if any(fact.relation == "same_as" for fact in line.facts):
            return line
        swaps = {
            mention: mention._replace(words=self._random.choice(self._alike[_shape(mention)]))
            for mention in line.mentions
            if self._is_swappable(mention) and self._alike[_shape(mention)]
        }
        turns = [Turn([swaps.get(piece, piece) for piece in pieces], end) for pieces, end in line.turns]
        return Line(turns, line.facts)


def _is_chinese(line: Line) -> bool:
    return is_mostly_chinese(line.turns[-1].text)


def _shape(mention: Mention) -> tuple[str, bool, bool]:
    return mention.type, is_mostly_chinese(mention.words), mention.words.lower().startswith("the ")


def _ends(line: Line) -> list[int]:
    return [end for fact in line.facts for end in (fact.source, fact.target) if isinstance(end, int)]


def _shifted(facts: list[Fact], by: int) -> list[Fact]:
    def moved(end: int | str) -> int | str:
        return end + by if isinstance(end, int) else end

    return [fact._replace(source=moved(fact.source), target=moved(fact.target)) for fact in facts]


def _joined(line: Line, other: Line) -> Line:
    last, [added] = line.turns[-1], other.turns
    stop = "" if last.text[-1:] in ".!?。！？" else "。" if _is_chinese(line) else "."
    turn = Turn([*last.pieces, stop if _is_chinese(line) else f"{stop} ", *added.pieces], "")
    return Line([*line.turns[:-1], turn], line.facts + _shifted(other.facts, len(line.mentions)))


def _without_earlier_turns(line: Line) -> Line:
    """If only the earlier turns say who is meant, the last one alone states nothing."""
    earlier = len(line.mentions) - len(line.turns[-1].mentions)
    leans = all(isinstance(fact.source, int) and fact.source < earlier for fact in line.facts)
    return Line(line.turns[-1:], []) if leans else line


def _respelt(line: Line, change: Callable[[str], str]) -> Line:
    def respelt(piece: str | Mention) -> str | Mention:
        return change(piece) if isinstance(piece, str) else piece._replace(words=change(piece.words))

    return Line([Turn([*map(respelt, pieces)], end) for pieces, end in line.turns], line.facts)
