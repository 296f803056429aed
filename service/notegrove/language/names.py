"""When two spellings may be one name."""

import re
from difflib import SequenceMatcher

from notegrove.language.text import fold, is_mostly_chinese, name_key

_NUMBERS = re.compile(r"\d+|[零一二三四五六七八九十]+")
_ARTICLE = re.compile(
    r"(?:the|an?|our|my|this|that|their|his|her) +(?=\S)|(?:[这那][个套块条项]|我们的?|咱们的?)(?=..)",
    re.IGNORECASE,
)


def digits_differ(one: str, other: str) -> bool:
    return _NUMBERS.findall(fold(one)) != _NUMBERS.findall(fold(other))


def without_article(name: str) -> str:
    """It stays where it is part of a title, as in "The Copper Kettle"."""
    article = _ARTICLE.match(name)
    if not article or (name[0].isupper() and name[article.end() :].istitle()):
        return name
    return name[article.end() :]


def left_over(short: str, full: str) -> tuple[str, str] | None:
    """What stands before and after the short form, if the full name holds it as whole words."""
    if is_mostly_chinese(full):
        before, found, after = name_key(full).partition(key := name_key(short))
        return (before, after) if found and len(key) > 1 and (before or after) else None
    before, found, after = f" {fold(full)} ".partition(f" {fold(short)} ")
    return (before.strip(), after.strip()) if found and (before or after) else None


def resembles(one: str, other: str, misspelt: bool = True) -> bool:
    """Loosely, as "Bry" does "Bryony". Only for choosing among the few facts that an ending may be about."""
    shorter, longer = sorted((name_key(one), name_key(other)), key=len)
    if re.findall(r"\d+", shorter) != re.findall(r"\d+", longer):
        return False
    held = shorter in longer and (len(shorter) > 2 or not shorter.isascii())
    return held or (misspelt and SequenceMatcher(None, shorter, longer).ratio() >= 0.75)
