"""The dates in a sentence that states a fact."""

import re
from datetime import date, datetime, time, timedelta

from notegrove.language.dates import find_dates, past_weekdays, spell
from notegrove.language.text import fold, is_mostly_chinese
from notegrove.language.wordlists import WEEKDAYS

_CLAUSE_END = re.compile(r"[,;，；。.!?！？](?!\s?\d)|\b(?:and|but)\b")
_FROM_THEN = re.compile(r"\b(?:from|starting|as of|effective)\b|[起始]")
_WEEKDAY = re.compile(
    rf"(?:this |on )?(?P<name>{'|'.join(WEEKDAYS)})|(?:周|星期|礼拜)(?P<numeral>[一二三四五六日天])"
)


def stated_time(quote: str, ends: list[str], said: datetime) -> datetime | None:
    """When the fact began or ended, if the sentence gives one date and it is not the note's own day."""
    today, folded = said.date(), fold(quote)
    own = [clause for clause in _CLAUSE_END.split(folded) if any(fold(end) in clause for end in ends)]
    for text in (*own[-1:], folded):
        if spans := find_dates(text, today) or past_weekdays(text, today):
            first, last = spans[0].first, spans[0].last
            is_past = last < today or (first < today and spans[0].phrase.startswith("since"))
            if (
                len(spans) == 1
                and first.year > 1900
                and (is_past or (first > today and _FROM_THEN.search(text)))
            ):
                return datetime.combine(first, time(), said.tzinfo)
            break
    return None


def lasting_date(words: str, today: date, yearly: bool) -> str:
    """A word like "tomorrow" would not stay true, so it becomes the date that it stands for."""
    spans = [span for span in find_dates(words, today) if span.relative]
    if spans and (spans[0].days > 1 or len(spans) > 1):
        return f"{words} ({spans[0]})"
    if weekday := _WEEKDAY.fullmatch(fold(words)):
        number = (
            WEEKDAYS.index(weekday["name"])
            if weekday["name"]
            else min(6, "一二三四五六日天".index(weekday["numeral"]))
        )
        day = today + timedelta((number - today.weekday()) % 7)
    elif spans:
        day = spans[0].first
    else:
        return words
    if is_mostly_chinese(words):
        return f"{'' if yearly else f'{day.year}年'}{day.month}月{day.day}日"
    return spell(day).removesuffix(f" {day.year}" if yearly else "")
