"""Finds the dates that a text names, absolute or relative, in English and Chinese."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from dateutil.relativedelta import relativedelta

from notegrove.language.text import fold
from notegrove.language.wordlists import CHINESE_DIGITS, MONTHS, NUMBER_WORDS, PAST_FORMS, WEEKDAYS

MOST_DATES = 20


@dataclass(frozen=True)
class Span:
    """Days from `first` to `last`, both included, and the words that named them."""

    first: date
    last: date
    phrase: str = ""
    relative: bool = False

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def terms(self) -> list[str]:
        """Search terms for the span: its days if they are few, else its months."""
        days = (self.first + timedelta(offset) for offset in range(max(0, self.days - 3660), self.days))
        return list(dict.fromkeys(map(day_term if self.days <= 14 else month_term, days)))

    def __str__(self) -> str:
        wordings = {
            "day": spell(self.first),
            "weekend": f"the weekend of {spell(self.first)}",
            "week": f"the week of {spell(self.first)}",
            "month": f"{MONTHS[self.first.month - 1].title()} {self.first.year}",
            "year": str(self.first.year),
        }
        fitting = (
            text
            for unit, text in wordings.items()
            if _around(self.first, unit) == Span(self.first, self.last)
        )
        return next(fitting, f"{spell(self.first)} to {spell(self.last)}")


def spell(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1].title()} {day.year}"


# No word can start with "@", so these never collide with the terms of a text.
def day_term(day: date) -> str:
    return f"@{day.isoformat()}"


def month_term(day: date) -> str:
    return f"@{day.isoformat()[:7]}"


def find_dates(text: str, today: date) -> list[Span]:
    """Words like "yesterday" count from `today`. A date with no year is taken as the nearest past one."""
    folded = fold(text)
    if not _MAY_HOLD_A_DATE.search(folded):
        return []
    return list(islice(_spans(folded, today), MOST_DATES))


def past_weekdays(text: str, today: date) -> list[Span]:
    """For a question about the past: each weekday that stands by itself, as the latest such day."""
    folded, spans = fold(text), []
    for match in islice(_BARE_WEEKDAY.finditer(folded), MOST_DATES):
        english, chinese = match["name"], match["numeral"]
        if _is_past(folded) if english else not _CHINESE_NOT_PAST.search(folded):
            weekday = WEEKDAYS.index(english) if english else CHINESE_DIGITS.get(chinese, 7) - 1
            day = today - timedelta((today.weekday() - weekday) % 7)
            spans.append(Span(day, day, match.group(), relative=True))
    return spans


def _is_past(folded: str) -> bool:
    return bool(
        _PAST_AUXILIARY.search(folded) or (_PAST_VERB.search(folded) and not _NOT_PAST.search(folded))
    )


def _spans(text: str, today: date) -> Iterator[Span]:
    taken = bytearray(len(text))
    for pattern, read in _READERS:
        for match in pattern.finditer(text):
            if any(taken[match.start() : match.end()]):
                continue
            taken[match.start() : match.end()] = b"\1" * len(match.group())
            try:
                span = read(match, today)
            except (ValueError, OverflowError):
                continue  # such as 31 February
            yield Span(
                span.first,
                span.last,
                match.group().strip(),
                relative=read is not _calendar or bool(match.groupdict().get("which")),
            )


def _around(day: date, unit: str) -> Span:
    if unit == "day":
        return Span(day, day)
    if unit in ("week", "weekend"):
        monday = day - timedelta(day.weekday())
        return Span(monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(6))
    if unit == "month":
        return Span(day.replace(day=1), day + relativedelta(day=31))
    return Span(date(day.year, 1, 1), date(day.year, 12, 31))


def _shifted(today: date, unit: str, count: int) -> Span:
    step = {"day": relativedelta(days=1), "month": relativedelta(months=1), "year": relativedelta(years=1)}
    return _around(today + step.get(unit, relativedelta(weeks=1)) * count, unit)


def _count(phrase: str) -> int:
    """Raises ValueError for a fraction, a range, or whatever else is not one whole number."""
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+|\d{1,5}", phrase) and not phrase.startswith("00"):
        return int(phrase.replace(",", ""))
    if vague := re.fullmatch(r"(?:a )?(?:(couple)(?: of)?|few)", phrase):
        return 2 if vague[1] else 3
    if chinese := re.fullmatch(r"(?:(.)百零?)?(?:(.)?(十))?(.)?", phrase) if not phrase.isascii() else None:
        hundreds, tens, ten, ones = chinese.groups()
        if {hundreds, tens, ones} - {None} <= CHINESE_DIGITS.keys():
            # 一百二 is short for 一百二十.
            scale = 10 if hundreds and not ten and "零" not in phrase else 1
            digit = CHINESE_DIGITS.get
            return 100 * digit(hundreds, 0) + 10 * digit(tens, bool(ten)) + scale * digit(ones, 0)
    if english := _ENGLISH_NUMBER.fullmatch(re.sub("[–‐-]", " ", phrase)):
        values = {name: _NUMBER_VALUES.get(word, 0) for name, word in english.groupdict().items()}
        return 100 * values["hundreds"] + values["tens"] + values["ones"] + values["small"]
    raise ValueError(phrase)


def _calendar(match: re.Match[str], today: date) -> Span:
    fields = match.groupdict()
    year, month, day = fields.get("year"), fields.get("month"), fields.get("day")
    word = match.group().split()[0]
    number = 1 if not month else _MONTH_NUMBERS.get(month[:3]) or _count(month)
    named = date(int(year) if year else today.year, number, _count(day) if day else 1)
    if fields.get("which"):
        named += relativedelta(years=_STEPS[fields["which"]])
    elif not year and named > (
        today + timedelta(45) if word not in ("last", "since") else today - timedelta(today.day)
    ):
        named -= relativedelta(years=1)
    span = _around(named, "day" if day else "month" if month else "year")
    return Span(span.first, max(span.last, today)) if word == "since" else span


def _ago(match: re.Match[str], today: date) -> Span:
    return _shifted(today, _UNITS.get(match["unit"], match["unit"]), -_count(match["count"]))


def _past_stretch(match: re.Match[str], today: date) -> Span:
    days = {"day": 1, "week": 7, "month": 31}[_UNITS.get(match["unit"], match["unit"])]
    return Span(today - timedelta(days * _count(match["count"] or "1")), today)


def _neighbouring(match: re.Match[str], today: date) -> Span:
    return _shifted(today, _UNITS.get(match["unit"], match["unit"]), _STEPS[match["which"]])


def _named_day(match: re.Match[str], today: date) -> Span:
    return _shifted(today, "day", _NAMED_DAYS[match.group()])


def _weekday(match: re.Match[str], today: date) -> Span:
    weekday = [name[:3] for name in WEEKDAYS].index(match["name"][:3])
    if match["which"] == "next":
        return _shifted(today, "day", (weekday - today.weekday()) % 7 or 7)
    return _shifted(today, "day", -((today.weekday() - weekday) % 7 or 7))


def _chinese_weekday(match: re.Match[str], today: date) -> Span:
    weekday = CHINESE_DIGITS.get(match["name"], 7) - 1
    return _shifted(today, "day", 7 * _STEPS[match["which"]] + weekday - today.weekday())


_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
_UNITS = {
    "天": "day",
    "周": "week",
    "星期": "week",
    "礼拜": "week",
    "周末": "weekend",
    "月": "month",
    "年": "year",
}
_STEPS = {"last": -1, "this past": -1, "this": 0, "next": 1}
_STEPS |= {"前": -2, "上上": -2, "上": -1, "去": -1, "这": 0, "本": 0, "今": 0, "下": 1, "明": 1}
_ENGLISH_DAYS = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "today": 0, "tonight": 0}
_ENGLISH_DAYS |= {"this morning": 0, "day after tomorrow": 2, "tomorrow": 1}
_CHINESE_DAYS = {"大前天": -3, "前天": -2, "昨天": -1, "昨晚": -1, "今天": 0, "今晚": 0, "明天": 1, "后天": 2}
_CHINESE_DAYS |= {
    "昨日": -1,
    "昨夜": -1,
    "昨儿": -1,
    "今日": 0,
    "今早": 0,
    "今夜": 0,
    "明日": 1,
    "明早": 1,
    "明晚": 1,
}
_NAMED_DAYS = _ENGLISH_DAYS | _CHINESE_DAYS

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?)"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_VALUES = NUMBER_WORDS | {"a": 1, "an": 1} | {word: at for at, word in enumerate(_TEENS.split(), 13)}
_SMALL = "|".join(_NUMBER_VALUES)
_NUMBER_VALUES |= {word: 10 * at for at, word in enumerate(_TENS.split(), 2)}
_ENGLISH_NUMBER = re.compile(
    rf"(?:(?P<hundreds>{_SMALL}) hundred(?: and)? ?)?"
    rf"(?:(?P<tens>{_TENS.replace(' ', '|')})(?: (?P<ones>{'|'.join(list(NUMBER_WORDS)[1:10])}))?|(?P<small>{_SMALL}))?"
)
_NUMBER_WORD = (
    rf"(?:{'|'.join(_NUMBER_VALUES)}|hundred|thousand|million|dozen|half|quarter|point|couple(?: of)?|few)\b"
)
# All that looks like one number is taken, so that its tail is never read as the whole.
_COUNT = (
    rf"(?P<count>(?<![\d/⁄–‐-])(?<!\d[.,])(?<! \.)(?<!^\.)\d[\d.,/⁄–‐-]{{0,12}}(?: \d{{3}})?"
    rf"|(?:\d{{1,3}} (?=hundred|thousand|dozen))?{_NUMBER_WORD}"
    rf"(?:(?:[ –‐-]|(?<=hundred) and |(?<=thousand) and ){_NUMBER_WORD}){{0,8}})"
)
_NUMERAL = r"(?:(?<!\d)\d{1,3}|[一二两三四五六七八九十]{1,3})"
_CHINESE_COUNT = (
    r"(?P<count>(?<![\d./⁄~-])\d[\d./⁄~-]{0,12}"
    r"|(?<![百千万])(?<![零一二两三四五六七八九十]点)[零一二两三四五六七八九十百千万]{1,8})"
)
_CHINESE_YEAR = rf"(?:{_YEAR} ?|(?P<which>(?<![过失])去|[今明]|(?<![目之以当提])前))年"
_WEEKDAY = rf"(?P<name>{'|'.join(WEEKDAYS)}|tues?|fri|thurs?)"

_BARE_WEEKDAY = re.compile(
    rf"(?<!every )(?<!each )\b(?P<name>{'|'.join(WEEKDAYS)})\b"
    r"|(?<![每个])(?:周|星期|礼拜)(?P<numeral>一(?![起直共])|[二三四五六日天])",
    re.ASCII,
)
_PAST_AUXILIARY = re.compile(r"\b(?:was|were|did|had)(?:n't)?\b")
_PAST_VERB = re.compile(rf"\b(?:\w\w+[^e\W]ed|{'|'.join(PAST_FORMS)})\b")
_NOT_PAST = re.compile(
    r"\b(?:will|going to|is|are|(?:what|who|where|there)'s|scheduled|planned|booked|due)\b"
)
# Chinese has no tenses, so a question is about the past unless it looks ahead or asks for a habit.
_CHINESE_NOT_PAST = re.compile(
    "(?<!需)要(?![了过])|(?<![开机社体晚约聚])会(?!议)|将|打算|计划|安排|准备|通常|一般|经常"
)
_MAY_HOLD_A_DATE = re.compile(
    r"\d|[天晚周月年期拜昨今明]|\b(?:ago|last|past|next|this|today|tonight|tomorrow|yesterday|"
    + "|".join(MONTHS + WEEKDAYS)
    + r")\b",
    re.ASCII,
)

# The most specific forms come first, because each stretch of text is read once.
_READERS: list[tuple[re.Pattern[str], Callable[[re.Match[str], date], Span]]] = [
    (re.compile(pattern, re.ASCII), read)
    for pattern, read in [
        (rf"\b{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)", _calendar),
        (rf"\b{_DAY} (?:of )?{_MONTH}(?:(?:, ?| ){_YEAR})?\b", _calendar),
        (rf"\b{_MONTH} {_DAY}(?:(?:, ?| ){_YEAR})?\b", _calendar),
        (rf"\b{_MONTH},? (?:of )?{_YEAR}\b", _calendar),
        (rf"\b(?:in|during|last|since|early|late|mid|of)[ -]{_MONTH}\b", _calendar),
        (
            rf"(?:{_CHINESE_YEAR} ?)?(?<!\d)(?P<month>{_NUMERAL}) ?月(?: ?(?P<day>{_NUMERAL}) ?[日号])?",
            _calendar,
        ),
        (rf"\b(?:in|during|of|since|summer|winter|spring|autumn|fall) {_YEAR}\b", _calendar),
        (_CHINESE_YEAR, _calendar),
        (rf"\b{_COUNT} (?P<unit>day|weekend|week|month|year)s? ago\b", _ago),
        (rf"{_CHINESE_COUNT}个?(?P<unit>天|周|星期|月|年)[以之]?前", _ago),
        (
            rf"\b(?:the past|the last(?= \w+ (?:day|week|month)s)) (?:{_COUNT} )?(?P<unit>day|week|month)s?\b",
            _past_stretch,
        ),
        (rf"(?:最近|过去){_CHINESE_COUNT}个?(?P<unit>天|周|星期|月)", _past_stretch),
        (
            rf"\b(?:{'|'.join(_ENGLISH_DAYS)})\b|"
            rf"(?<![目之以当提然])(?!(?<=[证表声聪发文光透])明[日早晚]|(?<=[如至])今[日早夜])(?:{'|'.join(_CHINESE_DAYS)})",
            _named_day,
        ),
        (rf"\b(?P<which>last|next|this past) {_WEEKDAY}\b", _weekday),
        (
            r"(?P<which>上上|[上这本下])个?(?:周|星期|礼拜)(?P<name>一(?![起直共])|[二三四五六日天])",
            _chinese_weekday,
        ),
        (r"\b(?P<which>last|this past|this|next) (?P<unit>weekend|week|month|year)\b(?! of)", _neighbouring),
        (r"(?P<which>上上|[上这本]|(?<!一)下)个?(?P<unit>周末|周|星期|礼拜|月)", _neighbouring),
    ]
]
