"""What an Obsidian vault's own settings say about its files."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import re2

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.decoding import read_text
from notegrove.formats.sources import Record, items, mapping

SETTINGS = ".obsidian"
_MOMENT_TOKENS = {
    "YYYY": "%Y",
    "YY": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%m",
    "DD": "%d",
    "Do": "%d",
    "D": "%d",
    "dddd": "%A",
    "ddd": "%a",
    "%": "%%",
}


@dataclass(frozen=True)
class Vault:
    root: Path
    templates: str
    ignored: list[str]
    day_format: str | None

    @classmethod
    def at(cls, root: Path) -> "Vault":
        def settings(name: str) -> Record:
            with suppress(InvalidRequest, ValueError, RecursionError):
                return mapping(json.loads(read_text(root / SETTINGS / f"{name}.json")))
            return {}

        written = str(settings("daily-notes").get("format") or "").rpartition("/")[2]
        day_format = re.sub(
            rf"\[([^\]%]*)\]|{'|'.join(_MOMENT_TOKENS)}",
            lambda found: _MOMENT_TOKENS.get(found[0], found[1]),
            written[:100],
        )
        return cls(
            root,
            str(settings("templates").get("folder") or "").strip("/"),
            [
                each
                for each in items(settings("app").get("userIgnoreFilters"))
                if isinstance(each, str) and each
            ],
            day_format or None,
        )

    def reason_to_leave(self, path: Path) -> str | None:
        relative = path.relative_to(self.root).as_posix()
        if self.templates and relative.startswith(f"{self.templates}/"):
            return "it is one of the vault's templates"
        return (
            "the vault's settings exclude it"
            if any(_matches(each, relative) for each in self.ignored)
            else None
        )


def _matches(written: str, relative: str) -> bool:
    if len(written) > 2 and written[0] == written[-1] == "/":
        with suppress(re2.error, UnicodeError):
            return re2.search(written[1:-1], relative) is not None
    return relative.startswith(written)
