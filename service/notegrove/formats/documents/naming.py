"""What a document's file name says of it: its title, and its day."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from notegrove.formats.files import File
from notegrove.language.text import one_line

_DAY = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:([-_. /])(\d\d?)\2(\d\d?)|(\d\d)(\d\d)|年(\d\d?)月(\d\d?)日)"
    r"(?:[-_T ]?([01]\d|2[0-3])([0-5]\d)(?:[0-5]\d)?$)?(?!\d)"
)
# Names and titles that say nothing of what is in the file. Programs fill in the last few.
_SAYS_NOTHING = re.compile(
    r"(?i)[\W\d_]*|memory|notes?|readme|index|upload|(?:untitled|document|word document|anonymous|unspecified)[\W\d]*"
    r"|microsoft word - .*|.*\.(?:docx?|pdf|dvi|indd)"
)


def day_of(file: File) -> datetime | None:
    stem = file.name.stem
    if file.day_format:
        with suppress(ValueError, re.error):
            return datetime.strptime(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", stem), file.day_format).replace(
                tzinfo=UTC
            )
    by_folders = "/".join([*file.identity.replace("\\", "/").split("/")[-3:-1], stem])
    if found := _DAY.search(stem) or _DAY.fullmatch(by_folders):
        year, month, day, hour, minute, *_ = [
            *(int(part) for part in found.groups() if part and part.isdecimal()),
            0,
            0,
        ]
        with suppress(ValueError):
            return datetime(year, month, day, hour, minute, tzinfo=UTC)
    return None


def title_in_name(file: File) -> str | None:
    title = one_line(file.name.stem.replace("_", " "))
    return None if says_nothing(_DAY.sub("", title)) else title


def says_nothing(title: str) -> bool:
    return _SAYS_NOTHING.fullmatch(title.strip(" -")) is not None
