"""The pinned jars that make up Neo4j, and their place in the cache."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# After changing a version, run scripts/pin_neo4j.py.
NEO4J_VERSION = "2026.08.1"
BROWSER_VERSION = "5.24.0"
PIN_FILE = Path(__file__).with_name("jars.txt")


@dataclass(frozen=True)
class Jar:
    repository_path: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.repository_path.rpartition("/")[2]


def pinned_jars() -> list[Jar]:
    lines = PIN_FILE.read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return [Jar(path, int(size), sha256) for path, size, sha256 in rows]


def jar_directory(cache_dir: Path, jars: Sequence[Jar]) -> Path:
    """All of this directory goes on the class path, so each set of pins has its own."""
    fingerprint = hashlib.sha256("".join(jar.sha256 for jar in jars).encode()).hexdigest()[:8]
    return cache_dir / f"neo4j-{NEO4J_VERSION}-{fingerprint}"
