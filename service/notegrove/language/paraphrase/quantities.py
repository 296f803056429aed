"""One spelling for each number, amount, clock time and date. Times and dates become @...@ tokens."""

import re
from collections.abc import Callable
from decimal import Decimal

from notegrove.language.wordlists import CHINESE_DIGITS, MONTHS, NUMBER_WORDS, WEEKDAYS

_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINAL_WORDS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_VALUES = (
    NUMBER_WORDS
    | {word: value for value, word in enumerate(_TEENS.split(), 13)}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
)
_ORDINALS = {word: value for value, word in enumerate(_ORDINAL_WORDS.split(), 1)} | {"thirtieth": 30}
_SCALES = {"hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}
_DIGITS = CHINESE_DIGITS | {"〇": 0}
_CURRENCIES = {"$": "dollars", "€": "euros", "£": "pounds", "¥": "元"}

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_ONES}))?|{'|'.join(_VALUES)})\b"
_BELOW_1000 = rf"(?:{_BELOW_100}(?: hundred\b(?:(?: and)? {_BELOW_100})?)?)"
_NUMBER = r"(?<![\d.])(\d{1,15}(?:\.\d{1,9})?)"
_MONTH = rf"\b({'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b"
_DAY = r"(?<![\d.:@-])(\d\d?)(?:st|nd|rd|th)?\b(?![:.]\d)"
_YEAR = r"(?:,? (\d{4})\b)?"
_CLOCK = r"(?<![\d.:@-])(\d\d?)(?:[:.](\d\d))?"
_CHINESE_PERIOD = "凌晨|早上|早晨|上午|中午|下午|傍晚|晚上"


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _english_number(match: re.Match[str]) -> str:
    total = group = 0
    for word in re.findall("[a-z]+", match[0]):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    return str(total + group)


def _chinese_number(match: re.Match[str]) -> str:
    run = match[0]
    if not any(character in _SCALES for character in run):
        # Two digits side by side are a guess: 三四 is "three or four".
        return run if len(run) == 2 else "".join(str(_DIGITS[character]) for character in run)
    if run[0] in "百千万亿" or re.search("[一二两三四五六七八九]{2}", run):
        return run
    total = group = digit = 0
    for character in run:
        if character in _DIGITS:
            digit = _DIGITS[character]
        elif (scale := _SCALES[character]) < 10**4:
            group, digit = group + (digit or 1) * scale, 0
        else:
            amount = group + digit
            total = (total + amount) * scale if total < scale else total + amount * scale
            group = digit = 0
    # A last digit takes the next place down: 两万五 is 25,000.
    return str(total + group + digit * (_SCALES.get(run[-2:-1], 10) // 10))


def _scaled(match: re.Match[str]) -> str:
    value = Decimal(match[1])
    for scale in re.findall("[a-z]+|[百千万亿]", match[2]):
        value *= _SCALES[scale]
    return _plain(value)


def _ordinal(match: re.Match[str]) -> str:
    return f"{int(match[1] or 0) + _ORDINALS[match[2]]}th"


def _date(year: str | None, month: str, day: str) -> str:
    number = int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3]) + 1
    return f" @date:{year or ''}-{number}-{int(day)}@ "


def _clock(hour: str, minute: str | None, period: str) -> str:
    hours = int(hour)
    if period in ("pm", "afternoon", "evening", "下午", "傍晚") and hours < 12:
        hours += 12
    elif period in ("am", "凌晨", "晚上") and hours == 12:
        hours = 0
    elif (period == "中午" and hours < 3) or (period == "晚上" and 4 < hours < 12):
        hours += 12
    return f" @clock:{hours}:{minute or '00'}@ "


def _chinese_clock(match: re.Match[str]) -> str:
    minute = {"半": "30", "1刻": "15", "3刻": "45"}.get(match[3]) or (match[3] or "0").strip(":分").zfill(2)
    return _clock(match[2], minute, match[1] or "")


def _weekday(match: re.Match[str]) -> str:
    day = WEEKDAYS[6 if match[2] in "日天" else "一二三四五六".index(match[2])]
    return f"{match[1] + '周' if match[1] else ''} {day} "


_Step = tuple[str, str | Callable[[re.Match[str]], str]]
_STEPS: list[_Step] = [
    ("−", "-"),
    (r"(?<![\d.,])\d{1,3}(?:,\d{3}){1,5}(?!,?\d)", lambda match: match[0].replace(",", "")),
    (r"\ba (?=hundred|thousand|million|billion)", "one "),
    (r"\b(?:a|1|one) dozen\b", "12"),
    (r"\bhalf a dozen\b|\bhalf 12\b", "6"),
    (r"\bhalf an hour\b|\ba half[ -]hour\b", "30 minutes"),
    (r"\ban hour and a half\b", "90 minutes"),
    (r"\ba quarter of an hour\b", "15 minutes"),
    (
        rf"\b{_BELOW_1000}(?: million\b(?: {_BELOW_1000})?)?(?: thousand\b(?:(?: and)? {_BELOW_1000})?)?",
        _english_number,
    ),
    (rf"\b(?:(20|30)[ -])?({'|'.join(_ORDINALS)})\b(?<!\d second)(?<!per second)", _ordinal),
    (r"(?<=\d)(?:st|nd|rd)\b", "th"),
    (r"(?<=\d) and a half\b", ".5"),
    (r"(?<=\d) point (?=\d)", "."),
    (r"\b(?:minus|negative) (?=\d)|零下|负(?=[\d一二三四五六七八九十])", " -"),
    (r"(?:([上下本这每])个?)?(?:星期|礼拜|周)([一二三四五六日天])(?![次天个回])", _weekday),
    (
        _NUMBER + r" ?(k\b|(?:hundred|thousand|million|billion)\b|[百千]?[万亿]|[百千](?![克米瓦卡分]))",
        _scaled,
    ),
    (r"百分之百", "100%"),
    (
        r"(?<!张(?=三))(?<!李(?=四))(?<!王(?=五))(?<!赵(?=六))[零〇一二两三四五六七八九十](?:[零〇一二两三四五六七八九十百万亿]|千(?![克米瓦卡])){0,19}",
        _chinese_number,
    ),
    (r"(?<=\d)点(?=\d{1,3}(?:[%倍米元度万亿]|公[斤里]|个?小时))", "."),
    (r"百分之(\d{1,9})(?:[点.](\d{1,9}))?", lambda match: ".".join(filter(None, match.groups())) + "%"),
    (r"(?<!个)(?<!\d)半个?(?:小时|钟头)", "30分钟"),
    (r"(?<=\d)个半(?=小时|钟头|月)", ".5个"),
    (r"([$€£¥]) ?(\d{1,15}(?:\.\d{1,9})?)m\b", lambda match: match[1] + _plain(Decimal(match[2]) * 10**6)),
    (
        r"([$€£¥]) ?(\d{1,15}(?:\.\d{1,9})?)(?![\da-z])",
        lambda match: f" {_plain(Decimal(match[2]))} {_CURRENCIES[match[1]]} ",
    ),
    (
        _NUMBER + r"[ 个-]?(?:hours?\b|hrs?\b|小时|钟头)",
        lambda match: f"{_plain(Decimal(match[1]) * 60)} minutes ",
    ),
    (
        r"(?<![\w.-])(\d{4})[-/](\d\d?)[-/](\d\d?)(?![\d.-]\d|[a-z\d])",
        lambda match: _date(*match.group(1, 2, 3)),
    ),
    (r"(?<!\d)(?:(\d{4})年)?(\d\d?)月(\d\d?)[日号]", lambda match: _date(*match.group(1, 2, 3))),
    (r"(?<!\d)(\d{4})[-/](\d\d)[-/](\d\d)(?=[^ -~]|$)", lambda match: _date(*match.group(1, 2, 3))),
    (r"\b([ap])\.m\b\.?|(?<=\d)([ap])\.m\b\.?", r"\1\2m"),
    (r" ?o'clock\b", ":00"),
    (r"\bhalf past (\d\d?)\b(?::00)?", r"\1:30"),
    (r"\b(?:a )?quarter past (\d\d?)\b", r"\1:15"),
    (r"\b(?:12 )?midnight\b", "12 am"),
    (r"\b(?:12 )?(?:noon|midday)\b", "12 pm"),
    (_CLOCK + r" ?([ap]m)\b", lambda match: _clock(*match.group(1, 2, 3))),
    (_CLOCK + r" in the (morning|afternoon|evening)\b", lambda match: _clock(*match.group(1, 2, 3))),
    (r"([今明昨每])晚上?", r"\1天晚上"),
    (r"([今明昨每])早上?", r"\1天早上"),
    (
        rf"({_CHINESE_PERIOD})?(?<![\d:.])(\d\d?)(?:点[钟整]?|(?=:\d\d(?![\d:@])))(半|[13]刻|:\d\d|\d\d?分?)?",
        _chinese_clock,
    ),
    (rf"(?:\bthe )?{_DAY} (?:of )?{_MONTH}{_YEAR}", lambda match: _date(*match.group(3, 2, 1))),
    (rf"{_MONTH}\.? (?:the )?{_DAY}{_YEAR}", lambda match: _date(*match.group(3, 1, 2))),
    (
        rf"{_MONTH}\.?,? (?:of )?(\d{{4}})\b",
        lambda match: _date(match[2], match[1], "0").replace("-0@", "@"),
    ),
    (r"(?<!\d)(\d{4})年(\d\d?)月份?", r" @date:\1-\2@ "),
    (r"(?<!\d)(\d\d?)月份?", r" @date:-\1@ "),
    (r"\bin ((?:19|20)\d\d)\b(?! [a-z]{2,}s\b)|(?<!\d)((?:19|20)\d\d)年", r" @year:\1\2@ "),
    (r"(?<![a-z\d])(\d{1,15})(?=[a-z]{1,7}(?![a-z\d]))", r"\1 "),
    (r"(?<= )(\d{1,3}) th\b|^(\d{1,3}) th\b", r"\1\2th"),
    (r"\b(?:version |v)(?=\d)|版本(?=\d)", " version "),
    (r"(?<![\d\"'])(\d{1,3})' ?(\d\d?)\"", r"\1 feet \2 inches"),
]
_COMPILED = [(re.compile(pattern, re.ASCII), replacement) for pattern, replacement in _STEPS]


def plain_quantities(text: str) -> str:
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text
