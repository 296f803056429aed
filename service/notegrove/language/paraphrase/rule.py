"""The decision: cheap digests turn most pairs away, and sentence structure settles the rest."""

from collections.abc import Callable
from hashlib import blake2b
from threading import Lock
from typing import NamedTuple

from notegrove.language.paraphrase.clauses import may_be_reordered, split_at, statements
from notegrove.language.paraphrase.grammar import BREAKS, MOVABLE_GLUE, SILENT, Tokens
from notegrove.language.paraphrase.rewrites import bare, wordings
from notegrove.language.paraphrase.tokens import case_sensitive_parts, measure_words, surface, tokenize
from notegrove.language.paraphrase.vocabulary import LEMMAS

LONGEST_ANALYSED = 4_000
CACHE_SIZE = 2_048

_Comparison = Callable[[Tokens, Tokens], bool]


class _Digests(NamedTuple):
    surface: bytes
    content: bytes


# Only digests are cached, so the words of an erased note do not linger in memory.
_cache: dict[bytes, _Digests] = {}
_cache_lock = Lock()


def says_the_same(first: str, second: str) -> bool:
    """True only if the texts mean the same. In doubt it is False, which keeps both notes."""
    if first == second:
        return True
    one, other = _digests(first), _digests(second)
    if one.content != other.content and one.surface != other.surface:
        return False
    if case_sensitive_parts(first) != case_sensitive_parts(second):
        return False
    # 个 may stand for any measure word, but 两支烟 is not 两条烟.
    ours, theirs = measure_words(first), measure_words(second)
    if ours - theirs and theirs - ours:
        return False
    return one.surface == other.surface or _same_statements(tokenize(first), tokenize(second))


def read_ahead(text: str) -> None:
    """Parses a text now, so that comparing it later, under a lock, only looks up its digests."""
    _digests(text)


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def _digests(text: str) -> _Digests:
    key = _digest(text)
    if found := _cache.get(key):
        return found
    plain = content = _digest(surface(text))
    if len(text) <= LONGEST_ANALYSED and (words := _content(tokenize(text))):
        content = _digest(" ".join(words))
    found = _Digests(plain, content)
    with _cache_lock:
        if len(_cache) >= CACHE_SIZE:
            del _cache[next(iter(_cache))]
        _cache[key] = found
    return found


def _same_statements(first: Tokens, second: Tokens) -> bool:
    if _numbers(first) != _numbers(second):
        return False
    # An article may come or go, but "a manager" is not "the manager".
    if (first.count("a") - second.count("a")) * (first.count("the") - second.count("the")) < 0:
        return False
    if bare(first) == bare(second):
        # So may a break, but one that moves hands words to another clause.
        one, other = _break_positions(first), _break_positions(second)
        return one <= other or other <= one
    ours, theirs = split_at(first, "."), split_at(second, ".")
    if len(ours) > 1 and len(theirs) > 1:
        return _same_parts(ours, theirs, _same_sentence) or _same_in_order(
            statements(first), statements(second), _same_clause
        )
    return _same_sentence(first, second)


def _same_sentence(first: Tokens, second: Tokens) -> bool:
    return (
        _same_clause(first, second)
        or _same_parts(statements(first), statements(second), _same_clause)
        or _same_in_order(split_at(first, ",."), split_at(second, ",."), _same_clause)
    )


def _same_clause(first: Tokens, second: Tokens) -> bool:
    return _content(first) == _content(second) and not wordings(first).isdisjoint(wordings(second))


def _same_in_order(first: list[Tokens], second: list[Tokens], same: _Comparison) -> bool:
    return len(first) == len(second) and all(
        one == other or same(one, other) for one, other in zip(first, second, strict=True)
    )


def _same_parts(first: list[Tokens], second: list[Tokens], same: _Comparison) -> bool:
    if _same_in_order(first, second, same):
        return True
    # Sorting by content lines up the parts that could agree, without trying every pair.
    return (
        may_be_reordered(first)
        and may_be_reordered(second)
        and _same_in_order(sorted(first, key=_content), sorted(second, key=_content), same)
    )


def _content(tokens: Tokens) -> list[str]:
    """The words that no rewrite adds or removes."""
    return sorted({LEMMAS.get(token, token) for token in tokens if token not in MOVABLE_GLUE})


def _numbers(tokens: Tokens) -> list[str]:
    """In their order, which no rewording may change. "1" may stand for an article."""
    found = [token for token in tokens if token[0] != "@" and any(map(str.isdigit, token))]
    return [] if found == ["1"] else found


def _break_positions(tokens: Tokens) -> set[int]:
    positions, position = set(), 0
    for token in tokens:
        if token in BREAKS:
            positions.add(position)
        position += token not in SILENT
    return positions
