"""Cut a text into statements, and tell whether their order matters."""

import re
from itertools import groupby

from notegrove.language.paraphrase.grammar import Tokens, shape
from notegrove.language.paraphrase.vocabulary import WORDS

_SUBJECT = r"(?:t{1,3},?)?[dn][dns9ot]{0,9}?"
_STATEMENT = re.compile(_SUBJECT + r"x{0,2}[vbm]")
# Chinese needs no verb before a place or an amount.
_CHINESE_STATEMENT = re.compile(_SUBJECT + r"(?:x{0,2}[vbmlBPgp]|9)")


def split_at(tokens: Tokens, marks: str) -> list[Tokens]:
    return [tuple(run) for is_mark, run in groupby(tokens, set(marks).__contains__) if not is_mark]


def statements(tokens: Tokens) -> list[Tokens]:
    return [clause for sentence in split_at(tokens, ".") for clause in _clauses(sentence)]


def _clauses(sentence: Tokens) -> list[Tokens]:
    tags = shape(sentence)
    # A condition, a report, a question or an opening phrase may cover all that follows it.
    if re.search("^[lpf]|^t+,|[c?:]", tags):
        return [sentence]
    found, start = [], 0
    for joint in re.finditer(",&|[,&]", tags):
        before, after = sentence[start : joint.start()], sentence[joint.end() :]
        if sentence[joint.start()] not in ("和", "、") and _opening(before) and _opening(after):
            found.append(before)
            start = joint.end()
    return [*found, sentence[start:]]


def _opening(clause: Tokens) -> Tokens:
    """The subject and the start of the predicate, or nothing if the clause lacks either."""
    head = clause[:16]
    match = (_STATEMENT if "".join(head).isascii() else _CHINESE_STATEMENT).match(shape(head))
    if not match:
        return ()
    return head[: match.end() - match[0].endswith("9")]


def may_be_reordered(parts: list[Tokens]) -> bool:
    words = {word for part in parts for word in part}
    if ":" in words or not words.isdisjoint(WORDS["sequence"]):
        return False
    openings = [_opening(part) for part in parts]
    if not all(openings) or any(not WORDS["pointing back"].isdisjoint(part[:2]) for part in parts[1:]):
        return False
    if len(parts) > 2 and not words.isdisjoint(WORDS["pointing back"]):
        return False
    # "The port is 80" and "the port is 90" each belong to what came before, or the later one wins.
    return len(set(openings)) == len(parts) or (len(parts) == 2 and shape(openings[0])[-1] == "v")
