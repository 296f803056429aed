"""Times as people and other programs spell them in files. What is ambiguous is refused, never guessed."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

from dateutil import parser

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# From 1979 to 2128. The units' ranges overlap neither each other nor dates like 202305081356.
_EPOCH_SECONDS = (3e8, 5e9)
_UNITS_PER_SECOND = (1, 10**3, 10**6, 10**9)
_YEAR_LAST = re.compile(r"(?<![\d:])(\d{1,2}) ?[-/. ] ?(\d{1,2}) ?[-/. ] ?(\d{4})(?!\d)")
_REWRITES = (
    (r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]?", r"\1-\2-\3 "),
    (r"\(?(星期|周)[一二三四五六日天]\)?", " "),
    (r"(\d\d?)[点时時](\d\d?)分(\d\d?)秒", r"\1:\2:\3"),
    (r"(\d\d?)[点时時](\d\d?)分?", r"\1:\2"),
    (r"(\d\d?)[点时時]", r"\1:00"),
    (r"(?:上午|早上|凌晨) ?([\d:]+)", r"\1 am"),
    (r"(?:下午|晚上(?! ?12)) ?([\d:]+)", r"\1 pm"),
    # dateutil reads GMT+8 the POSIX way, as eight hours behind.
    (r"(?i)\b(?:GMT|UTC) ?([+-]\d[\d:]*)(?: \(.*\))?", r"\1"),
)


def read_moment(value: object) -> datetime:
    """Raises ValueError with the cause. A time without an offset is UTC."""
    if isinstance(value, bool) or not isinstance(value, str | int | float) or len(str(value)) > 100:
        raise _unreadable(value)
    text = " ".join(unicodedata.normalize("NFKC", str(value)).split())
    if re.fullmatch(r"-?\d+(\.\d+)?(e\+\d+)?", text) and not re.fullmatch(r"[12]\d{7}(\d{6})?", text):
        return _from_epoch(text)
    moment = _from_text(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def moment_or_none(value: object) -> datetime | None:
    with suppress(ValueError):
        return read_moment(value)
    return None


def _from_epoch(number: str) -> datetime:
    for unit in _UNITS_PER_SECOND:
        if _EPOCH_SECONDS[0] <= (seconds := float(number) / unit) < _EPOCH_SECONDS[1]:
            return _EPOCH + timedelta(seconds=seconds)
    raise _unreadable(number)


def _from_text(written: str) -> datetime:
    # Python takes any character between date and time, which would make a zone's digits an hour.
    if not re.match(r"\d{4}-\d\d-\d\d[^Tt ]|\d{9}", written):
        with suppress(ValueError):
            return datetime.fromisoformat(written.upper())
    text = written
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    if numbers := _YEAR_LAST.search(text):
        first, second, year = map(int, numbers.groups())
        if first != second and 1 <= first <= 12 and 1 <= second <= 12:
            raise ValueError(
                f"{written!r} is ambiguous: write {year}-{first:02}-{second:02} or {year}-{second:02}-{first:02}"
            )
    try:
        # A part that the text leaves out comes from the default, so two defaults expose it.
        one, other = (
            parser.parse(text, default=default, tzinfos=_zone)
            for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
        )
    except _NamedZone as zone:
        raise ValueError(f"{written!r}: the zone {zone} is ambiguous; write an offset like +08:00") from None
    except (ValueError, ArithmeticError):
        raise _unreadable(written) from None
    if one != other or f"{one.year:04}" not in text:
        raise ValueError(f"{written!r} needs a day, a month and a year of four digits")
    return one


class _NamedZone(Exception):
    """CST, for one, is Chicago's as well as China's."""


def _zone(name: str | None, offset: int | None) -> timezone:
    if name and offset is None:
        raise _NamedZone(name)
    return timezone(timedelta(seconds=offset or 0))


def _unreadable(value: object) -> ValueError:
    return ValueError(f"{value!r:.60} is not a time such as 2025-03-01T09:30:00Z")
