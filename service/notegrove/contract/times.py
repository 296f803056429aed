"""Moments: always zoned, and stored in UTC."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone

Clock = Callable[[], datetime]

BEGINNING = datetime(1, 1, 1, tzinfo=UTC)
# The `until` of a note that nothing has superseded. An index filter cannot ask for a missing value.
FOREVER = datetime(9999, 1, 1, tzinfo=UTC)
# After any time that a note can have, and before FOREVER.
HORIZON = datetime(9998, 1, 1, tzinfo=UTC)


def system_clock() -> datetime:
    return datetime.now(UTC)


def parse_moment(value: object) -> datetime:
    """An ISO 8601 time, which keeps its offset. One without an offset is UTC."""
    try:
        if not isinstance(value, datetime | str):
            raise ValueError
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value.strip().upper())
    except ValueError:
        raise ValueError(f"{value!r:.60} is not an ISO 8601 time such as 2025-03-01T09:30:00Z") from None
    if not 100 <= moment.year <= 9000:
        raise ValueError("the year must be between 100 and 9000")
    offset = moment.utcoffset()
    if offset is None:
        return moment.replace(tzinfo=UTC)
    return at_offset(moment, offset.total_seconds()) if offset % timedelta(minutes=1) else moment


def parse_last_moment(value: object) -> datetime:
    """For the end of a range, where a date with no time stands for that whole day."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = datetime.combine(date.fromisoformat(value.strip()), time.max)
    return parse_moment(value)


def at_offset(moment: datetime, seconds: float) -> datetime:
    """The same instant. JSON's times have offsets of whole minutes, and would shift by the rest."""
    return moment.astimezone(timezone(timedelta(minutes=int(seconds / 60)))) if seconds else moment
