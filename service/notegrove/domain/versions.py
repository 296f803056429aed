"""Which stores and servers this program can work with."""

import re

from notegrove.contract.errors import StartupError

# The first release that can filter a vector index with IN.
OLDEST_NEO4J = (2026, 6)


def release_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def check_neo4j(version: str, uri: str) -> None:
    # Aura reports a version of its own kind, and is always current.
    if "aura" not in version and release_numbers(version)[:2] < OLDEST_NEO4J:
        raise StartupError(
            f"Neo4j {version} at {uri} is too old: notegrove needs {OLDEST_NEO4J[0]}.{OLDEST_NEO4J[1]:02} or "
            "later. Upgrade it, or unset NOTEGROVE_NEO4J_URI to let notegrove run its own."
        )


def check_format(found: int, ours: int) -> None:
    if found > ours:
        raise StartupError(
            f"This store has format {found}, and this notegrove knows formats up to {ours}. "
            "A newer notegrove wrote it: upgrade notegrove."
        )
