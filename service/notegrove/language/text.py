"""One Unicode-aware analysis for the index and the query, and the plain text helpers around it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Literal

import Stemmer

from notegrove.contract.characters import INVISIBLE
from notegrove.language.wordlists import BASE_FORMS, CHINESE_STOP_CHARACTERS, STOP_WORDS

# Scripts written without spaces: Thai, kana, Han and Hangul.
UNSPACED = "\u0e01-\u0e5b\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002ffff"
# Vowel signs and accents, which `\w` leaves out. Those that only choose or decorate an emoji are not among them.
_MARKS = "".join(
    chr(code)
    for first, end in (
        (0x300, 0x2000),
        (0x2C00, 0xAC00),
        (0xFB00, 0xFE00),
        (0x10000, 0x12000),
    )
    for code in range(first, end)
    if unicodedata.category(chr(code))[0] == "M"
)
# Thai, Lao, Burmese and Khmer, in which a letter and its signs are one unit.
_CLUSTERED = re.compile("[\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff]")
_CLUSTER = re.compile(f".[{_MARKS}]*")
_LETTER = rf"[^\W_{UNSPACED}]"
_LETTERS = rf"{_LETTER}+(?:(?=[^\0-\u02ff])[{_MARKS}]+{_LETTER}*)*"
_WORD = re.compile(rf"([{UNSPACED}]+)|({_LETTERS}(?:'{_LETTER}+)?(?:\+\+|#)?)")
# Normalising sorts each run of marks, in quadratic time. This class holds all marks, and more.
_LONG_RUN = re.compile(r"(?:[^\w\0-\u02ff]|[\uff9e\uff9f]){32}")
_STRETCH = re.compile(r".{1,10000}[^ ]{0,100}", re.DOTALL)
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
# With the vowel points of Hebrew and Arabic, which most writers leave out.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]")
_TOKEN_SHAPES = re.compile(r"[A-Za-z]{1,6}|\d{1,3}|\n+|\S")
_SENTENCE_END = re.compile(r"[.!?][\"')\]]?\s+|[。！？；][”」）]?\s*|\n+")
# A space between digits stays: "Lot 1 23" is not "Lot 12 3".
_NEEDLESS_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_DIGIT = re.compile(r"\d")
_NAME_PIECE = re.compile(rf"{_LETTERS}|\S")
LONGEST_TERM = 40
LONGEST_PART, CHINESE_PART = 700, 240
MOST_NAME_PIECES = 150


def normalised(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    """Unicode normalisation in linear time."""
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pairwise(cuts))


def fold(text: str) -> str:
    """The text with case, width and invisible characters taken out of account."""
    if text.isascii():
        return text.lower()
    # In stretches, as one call on a long text would keep every other thread waiting.
    return "".join(
        normalised("NFKC", stretch).translate(INVISIBLE).casefold().replace("’", "'")
        for stretch in _STRETCH.findall(text)
    )


def name_key(name: str) -> str:
    """What two spellings of one name share: they may differ in case, width and spacing."""
    return _closed_up(fold(name))


def _closed_up(folded: str) -> str:
    pieces = folded.split()
    return _NEEDLESS_SPACE.sub("", " ".join(pieces)) if _DIGIT.search(folded) else "".join(pieces)


def is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED_CHARACTER.match(text) or _CLUSTERED.match(text))


def is_mostly_chinese(text: str) -> bool:
    return 5 * len(_UNSPACED_CHARACTER.findall(text)) > len(text)


def words(text: str) -> Iterator[str]:
    """Folded words without accents. A run of Chinese characters counts as one word."""
    folded = fold(text)
    if not folded.isascii():
        folded = normalised("NFC", _ACCENTS.sub("", normalised("NFD", folded)))
    return map(itemgetter(0), _WORD.finditer(folded))


def terms(text: str) -> list[str]:
    """Search terms: stems of English words, and single characters and pairs for Chinese."""
    found: list[str] = []
    for word in words(text):
        if is_unspaced(word):
            units = _CLUSTER.findall(word) if _CLUSTERED.match(word) else word
            found += [unit[:LONGEST_TERM] for unit in units if unit not in CHINESE_STOP_CHARACTERS]
            found += [(one + other)[:LONGEST_TERM] for one, other in pairwise(units)]
        elif word not in STOP_WORDS:
            found.append(stem(word[:LONGEST_TERM]))
    return found


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer is not safe to share between threads, and is cheap to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(BASE_FORMS.get(word, word)))


def count_tokens(text: str) -> int:
    """An estimate that needs no model's tokenizer and leans high, so that budgets hold."""
    shapes = _TOKEN_SHAPES.findall(text)
    return len(shapes) + (0 if text.isascii() else (len(shapes) - sum(map(str.isascii, shapes))) // 3)


def cut_to_tokens(text: str, budget: int) -> str:
    """The longest start of the text that fits, with an ellipsis if anything was cut."""
    head = text[: 8 * max(budget, 0) + 8]
    if head == text and count_tokens(text) <= budget:
        return text
    while head and (used := count_tokens(head + "…")) > budget:
        head = head[: min(len(head) - 1, len(head) * budget // used)]
    return head.rstrip() + "…" if head else ""


def sentences(text: str) -> list[str]:
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [part for start, end in pairwise(ends) if (part := text[start:end].strip())]


def sentence_around(text: str, start: int, end: int) -> str:
    """The whole sentences that hold this stretch."""
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return text[max(cut for cut in cuts if cut <= start) : min(cut for cut in cuts if cut >= end)].strip()


def whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """The stretch, widened where it cuts a word in two, also at an apostrophe."""
    if start > 1 and text[start - 1] in "'’" and _continues_word(text[start - 2]):
        start -= 2
    while start and _continues_word(text[start]) and _continues_word(text[start - 1]):
        start -= 1
    while _continues_word(text[end - 1]) and _continues_word(text[end : end + 1]):
        end += 1
    return start, end


def parts(text: str, limit: int | None = None, share: float = 1) -> list[tuple[int, int]]:
    """Start and end of each stretch that is small enough for one vector, cut at sentence ends."""
    spans: list[tuple[int, int]] = []
    start = 0
    while len(spans) != limit:
        size = int(share * (CHINESE_PART if is_mostly_chinese(text[start : start + 400]) else LONGEST_PART))
        if len(text) - start <= size:
            return [*spans, (start, len(text))]
        middle, last = start + size // 2, start + size
        ends = [match.end() for match in _SENTENCE_END.finditer(text, middle, last)]
        end = ends[-1] if ends else (text.rfind(" ", middle, last) + 1 or last)
        spans.append((start, end))
        start = end
    return spans


def one_line(text: str) -> str:
    return " ".join(text.split())


def possible_names(text: str) -> set[str]:
    """The key of every short run of words, for finding which entities a text names."""
    folded = fold(text)
    pieces = [match.span() for match in _NAME_PIECE.finditer(folded)][-MOST_NAME_PIECES:]
    return {
        _closed_up(folded[start:end])
        for at, (start, _) in enumerate(pieces)
        for _, end in pieces[at : at + 10]
    }


def holds_name(text: str, name: str) -> bool:
    """As a whole word: "Ana" is not in "banana"."""
    return folded_holds_name(fold(text), name)


def folded_holds_name(folded: str, name: str) -> bool:
    pieces = fold(name).split()
    if not pieces or not all(piece in folded for piece in pieces):
        return False
    return any(
        (is_unspaced(pieces[0]) or not _continues_word(folded[found.start() - 1 : found.start()]))
        and (is_unspaced(pieces[-1][-1]) or not _continues_word(folded[found.end(1) : found.end(1) + 1]))
        for found in re.finditer("(?=(" + r"\s*+".join(map(re.escape, pieces)) + "))", folded)
    )


def _continues_word(character: str) -> bool:
    return bool(character) and not is_unspaced(character) and (character.isalnum() or character in _MARKS)


def distinct(labels: Iterable[str]) -> list[str]:
    """Each label once whatever its case, in its first spelling."""
    seen: dict[str, str] = {}
    for label in labels:
        seen.setdefault(fold(label), label)
    return list(seen.values())
