"""The word tables in the package's text files, and the replacement of synonyms by one of them."""

import re
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from notegrove.language.text import UNSPACED, is_unspaced

_Phrase = tuple[str, ...]
_PIECE = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


class _Verb(NamedTuple):
    base: str
    present: str
    past: str
    participle: str
    gerund: str


def _sections(name: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in files(__package__).joinpath(name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = sections.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            lines.append(line)
    return sections


WORDS = {name: frozenset(" ".join(lines).split()) for name, lines in _sections("word_classes.txt").items()}
_GROUPS = {
    name: [[phrase.strip() for phrase in group.split("=")] for line in lines for group in line.split(";")]
    for name, lines in _sections("synonyms.txt").items()
}
_IRREGULAR = {entry.split("/")[0]: entry.split("/")[1:] for entry in WORDS["irregular verbs"]}


def _conjugate(base: str) -> _Verb:
    stem = base + base[-1] if base in WORDS["doubling verbs"] else base
    if re.search("[^aeiou]y$", base):
        present, past = base[:-1] + "ies", base[:-1] + "ied"
    else:
        present = base + ("es" if re.search("(s|x|z|ch|sh|o)$", base) else "s")
        past = stem.removesuffix("e") + "ed"
    forms = _IRREGULAR.get(base, [past])
    gerund = re.sub("(?<!e)e$", "", stem) + "ing"
    return _Verb(base, "has" if base == "have" else present, forms[0], forms[-1], gerund)


_BASES = WORDS["verbs"] | WORDS["acts"] | WORDS["giving verbs"] | WORDS["doubling verbs"] | set(_IRREGULAR)
_BASES |= {phrase.split()[0] for group in _GROUPS["verbs"] for phrase in group}
VERBS = {base: _conjugate(base) for base in sorted(_BASES)}
VERB_FORMS = frozenset(form for verb in VERBS.values() for form in verb)
PAST_FORMS = frozenset(verb.past for verb in VERBS.values())
LEMMAS = {form: base for base, verb in VERBS.items() for form in verb}
FINISHED_ACTS = frozenset(VERBS[base].past for base in WORDS["acts"])
GIVING_FORMS = frozenset(form for base in WORDS["giving verbs"] for form in VERBS[base])
CHINESE_VERBS = WORDS["chinese verbs"] | {group[0] for group in _GROUPS["chinese verbs"]}


def _equivalents() -> Iterator[tuple[str, str]]:
    """Each phrase with the one that stands for it. A later entry overrides an earlier one."""
    for words in WORDS.values():
        yield from ((word, word) for word in words if is_unspaced(word) and "1" not in word)
    # The auxiliary already tells "was written" from "wrote", so one form serves for both.
    yield from ((verb.participle, verb.past) for verb in VERBS.values() if verb.participle != verb.base)
    for group in _GROUPS["verbs"]:
        head, *head_rest = group[0].split()
        target = VERBS[head]._replace(participle=VERBS[head].past)
        for base, *rest in map(str.split, group):
            # Reversed, so that a form with two readings ("set") keeps the tense it shows.
            for form, wanted in reversed(list(zip(VERBS[base], target, strict=True))):
                yield " ".join([form, *rest]), " ".join([wanted, *head_rest])
    for group in _GROUPS["nouns"]:
        yield from ((noun, group[0]) for noun in group)
        yield from ((_plural(noun), _plural(group[0])) for noun in group)
    for name in ("phrases", "names", "chinese verbs", "chinese"):
        yield from ((phrase, group[0]) for group in _GROUPS[name] for phrase in group)


def _plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search("(s|x|ch|sh)$", noun) else "s")


def _pieces(phrase: str) -> _Phrase:
    return tuple(_PIECE.findall(phrase))


_TABLE = {_pieces(phrase): tuple(wanted.split()) for phrase, wanted in _equivalents()}
_PREFIXES = {phrase[:end] for phrase in _TABLE for end in range(1, len(phrase) + 1)}
_NAMES = {_pieces(phrase) for group in _GROUPS["names"] for phrase in group}
_AFTER_NUMBER = {_pieces(unit): (group[0],) for group in _GROUPS["units"] for unit in group}


def canonical_words(tokens: list[str], literal: set[str]) -> _Phrase:
    """Replace the longest known phrase at each place. This also groups Chinese characters into words."""
    found: list[str] = []
    start = 0
    while start < len(tokens):
        size, wanted = _longest_phrase(tokens, start, literal)
        if found and found[-1][-1].isdigit():
            for length in range(3, size - 1, -1):
                if unit := _AFTER_NUMBER.get(tuple(tokens[start : start + length])):
                    size, wanted = length, unit
                    break
        found += wanted
        start += size
    return tuple(found)


def _longest_phrase(tokens: list[str], start: int, literal: set[str]) -> tuple[int, _Phrase]:
    best: tuple[int, _Phrase] = 1, (tokens[start],)
    for end in range(start + 1, len(tokens) + 1):
        phrase = tuple(tokens[start:end])
        if phrase not in _PREFIXES:
            break
        if phrase in _TABLE and (phrase in _NAMES or literal.isdisjoint(phrase)):
            best = end - start, _TABLE[phrase]
    return best
