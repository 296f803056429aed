"""Loads the named queries of cypher/. A query is known as `file.name`.

`// part: x` begins a piece that the queries of its file share, and `// use: x` stands for it.
"""

import re
from functools import cache

from notegrove.bundled import bundled

# Other people's servers may default to Cypher 5.
LANGUAGE = "CYPHER 25\n"
SLOTS = ("a", "b")
_INDEX = re.compile(r"FOR \(\w+:(\w+)\) (?:REQUIRE|ON) \(?([\w., ]+?)(?:\)| IS)")
_LOOKUP = re.compile(r"MATCH \((\w*):(\w+) (\{[^}]*\})\)(?! USING)(?=([-<,]| \()?)")


@cache
def named_queries() -> dict[str, str]:
    queries: dict[str, str] = {}
    for path in sorted(bundled("cypher").glob("*.cypher")):
        queries |= _queries_in(path.stem, path.read_text(encoding="utf-8"))
    return queries


def _queries_in(file: str, text: str) -> dict[str, str]:
    _, *pieces = re.split(r"^// (name|part): (\w+)$", text, flags=re.MULTILINE)
    sections = list(zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True))
    parts = {name: body for kind, name, body in sections if kind == "part"}
    return {
        f"{file}.{name}": _without_comments(re.sub(r"// use: (\w+)", lambda use: parts[use[1]], body))
        for kind, name, body in sections
        if kind == "name"
    }


@cache
def query_text(name: str, slot: str | None = None) -> str:
    text = named_queries()[name]
    if "_SLOT" in text:
        if slot not in SLOTS:
            raise ValueError(f"{name} needs a vector slot, not {slot!r}")
        text = text.replace("_SLOT", f"_{slot}")
    return LANGUAGE + _LOOKUP.sub(_seeking, text)


def _seeking(lookup: re.Match[str]) -> str:
    """Holds a lookup by all of an index's properties to that index.

    While its statistics say that an index is empty, Neo4j may plan to scan it for every row, through all namespaces.
    It keeps that plan for minutes, and such a scan fails on a node that the transaction has deleted.
    """
    name, label, values, goes_on = lookup.groups()
    keys = ", ".join(re.findall(r"(\w+): ", values))
    if (label, keys) not in _indexed():
        return lookup[0]
    name = name or f"sought_{lookup.start()}"
    rest = f" MATCH ({name})" if goes_on else ""
    return f"MATCH ({name}:{label} {values}) USING INDEX SEEK {name}:{label}({keys}){rest}"


@cache
def _indexed() -> set[tuple[str, str]]:
    statements = "\n".join(statement for step in migrations().values() for statement in step)
    return {(label, re.sub(r"\w+\.", "", keys)) for label, keys in _INDEX.findall(statements)}


def names_in_queries() -> dict[str, list[str]]:
    """The labels, relationship types and property keys that the queries name, and a few keys of mere maps."""
    text = "\n".join(query_text(name, slot) for name in named_queries() for slot in SLOTS)
    patterns = {
        "labels": r"[:|!]([A-Z][a-z]\w*)",
        "types": r"[:|!]([A-Z_]+)\b",
        "keys": r"\.([a-z_]+)\b(?![.(])|\b([a-z_]+): ",
    }
    return {
        kind: sorted({"".join(found.groups("")) for found in re.finditer(pattern, text)})
        for kind, pattern in patterns.items()
    }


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
