"""A rough tagger. Each token gets one character, so that sentence shapes can be regular expressions.

n noun or unknown   9 number     t time        d determiner   s possessive   v verb
b form of "be"      m modal      x negation, degree or focus  c connective or reporting word
l in, at, on        o of         y by          g to, 给        f for          p other preposition
& and               B 把         P 被, 由       , pause        . sentence end  ? symbol
"""

import re

from notegrove.language.paraphrase.vocabulary import CHINESE_VERBS, VERB_FORMS, WORDS
from notegrove.language.wordlists import MONTHS, WEEKDAYS

Tokens = tuple[str, ...]

BREAKS = frozenset(".,:、")
SILENT = BREAKS | {"a", "the", "'s", "的"}
# What a rewrite may add or remove. Every other word has to occur in both texts.
MOVABLE_GLUE = SILENT | WORDS["glue"]

_TIME_WORDS = sorted({*WEEKDAYS, *WORDS["times"]})
_MONTH_NAMES = [month for month in MONTHS if month not in ("april", "may", "june")]
_RELATIVE_TIME = r"(?:next|last|this|every|[上下本每]周|[去今明每前]年)_\S+"
TIME_PATTERN = rf"(?:@[a-z]+:\S+@|{_RELATIVE_TIME}|{'|'.join(_TIME_WORDS + _MONTH_NAMES)})"
_TIME = re.compile(TIME_PATTERN)

_CLASSES = {
    "v": VERB_FORMS | CHINESE_VERBS,
    "d": WORDS["determiners"],
    "m": WORDS["modals"],
    "x": WORDS["negation, degree and focus"],
    "p": WORDS["prepositions"],
    "c": WORDS["connectives"] | WORDS["reporting"],
    "b": {"is", "are", "am", "was", "were", "be", "been", "being", "是"},
    "l": {"in", "at", "on", "在"},
    "s": {"'s", "的"},
    "o": {"of"},
    "y": {"by"},
    "g": {"to", "给"},
    "f": {"for"},
    "&": {"and", "和"},
    "B": {"把"},
    "P": {"被", "由"},
    ",": {",", "、"},
    ":": {":"},
    ".": {"."},
}
_TAGS = {word: tag for tag, words in _CLASSES.items() for word in words}


def shape(tokens: Tokens) -> str:
    tags, previous = ["."], ""
    for token in tokens:
        tag = _TAGS.get(token) or _open_class(token)
        # Many English verbs and times are nouns too: "the review", "2 tests", "the night shift".
        if token.isascii() and ((tag == "v" and tags[-1] in "ds9o") or (tag == "t" and tags[-1] == "d")):
            tag = "n"
        elif tag == "n" and _looks_like_a_verb(token, previous) and tags[-1] not in "ds9o":
            tag = "v"
        previous = token
        tags.append(tag)
    return "".join(tags[1:])


def _looks_like_a_verb(token: str, previous: str) -> bool:
    if previous in WORDS["before a verb"]:
        return token.isascii()
    return bool(previous) and re.fullmatch("[a-z]{3,}[^e]ed", token) is not None


def _open_class(token: str) -> str:
    if _TIME.fullmatch(token):
        return "t"
    if token[0].isdigit():
        return "9"
    return "n" if token[0].isalnum() or token in "%#" else "?"
