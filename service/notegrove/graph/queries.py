"""Loads the named queries of cypher/. A query is known as `file.name`."""

import re
from functools import cache

from notegrove.bundled import bundled

# Other people's servers may default to Cypher 5.
LANGUAGE = "CYPHER 25\n"
SLOTS = ("a", "b")


@cache
def named_queries() -> dict[str, str]:
    queries = {}
    for path in sorted(bundled("cypher").glob("*.cypher")):
        _, *named = re.split(r"^// name: (\w+)$", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for name, body in zip(named[::2], named[1::2], strict=True):
            queries[f"{path.stem}.{name}"] = _without_comments(body)
    return queries


@cache
def query_text(name: str, slot: str | None = None) -> str:
    text = named_queries()[name]
    if "_SLOT" in text:
        if slot not in SLOTS:
            raise ValueError(f"{name} needs a vector slot, not {slot!r}")
        text = text.replace("_SLOT", f"_{slot}")
    return LANGUAGE + text


def migrations() -> dict[int, list[str]]:
    """The statements of each numbered migration, in order."""
    return {
        int(path.name.partition("_")[0]): [
            LANGUAGE + statement
            for statement in _without_comments(path.read_text(encoding="utf-8")).split(";")
            if statement.strip()
        ]
        for path in sorted(bundled("cypher", "migrations").glob("*.cypher"))
    }


@cache
def store_format() -> int:
    """The format that this program writes: the number of its last migration."""
    return max(migrations())


def _without_comments(text: str) -> str:
    return re.sub(r"^\s*//.*\n?", "", text, flags=re.MULTILINE).strip()
