"""Whole copies of the built-in Neo4j's folder: the one made before an upgrade, and the one that replaces it.

Change them only under the data directory's lock, with Neo4j stopped.
"""

import json
import logging
import os
import shutil
from pathlib import Path

from notegrove.contract.errors import StartupError
from notegrove.domain.versions import check_format, release_numbers
from notegrove.local import java
from notegrove.local.disk import check_room, megabytes_in
from notegrove.local.jars import NEO4J_VERSION
from notegrove.local.login import create_private, neo4j_home

log = logging.getLogger(__name__)

VERSIONS_FILE = "versions.json"
UPGRADE_COPIES = "before-upgrade"
_REPLACED = "neo4j.replaced"


def prepare_home(data_dir: Path, store_format: int) -> None:
    """Neo4j changes a store's files as it opens them, so the versions are compared before it starts."""
    home = neo4j_home(data_dir)
    _settle_replacement(data_dir)
    home.mkdir(mode=0o700, exist_ok=True)
    ours = {"format": store_format, "neo4j": NEO4J_VERSION}
    found_format, found_neo4j = _read_versions(home) or (store_format, NEO4J_VERSION)
    check_format(found_format, store_format)
    if release_numbers(found_neo4j) > release_numbers(NEO4J_VERSION):
        raise StartupError(
            f"Neo4j {found_neo4j} wrote this store, and this notegrove brings {NEO4J_VERSION}: upgrade notegrove."
        )
    if (found_format, found_neo4j) != (store_format, NEO4J_VERSION):
        _copy(home, data_dir / UPGRADE_COPIES / f"format-{found_format}-neo4j-{found_neo4j}")
    if _read_versions(home) != (store_format, NEO4J_VERSION):
        create_private(draft := home / f"{VERSIONS_FILE}.tmp", json.dumps(ours))
        draft.replace(home / VERSIONS_FILE)


def check_same_release(data_dir: Path, store_format: int) -> None:
    """For a process that joins a running store. It must not migrate one, since that needs the copy first."""
    if (found := _read_versions(neo4j_home(data_dir))) and found[0] < store_format:
        raise StartupError(
            "An older notegrove runs this store. Restart `notegrove serve` first, which upgrades it."
        )


def replace_home(data_dir: Path, new_home: Path) -> None:
    """A crash at any point leaves one whole store, which the next start puts in place."""
    _flush()
    neo4j_home(data_dir).rename(data_dir / _REPLACED)
    new_home.rename(neo4j_home(data_dir))
    _flush()
    _settle_replacement(data_dir)


def _settle_replacement(data_dir: Path) -> None:
    replaced = data_dir / _REPLACED
    if replaced.exists():
        if neo4j_home(data_dir).exists():
            shutil.rmtree(replaced)
        else:
            replaced.rename(neo4j_home(data_dir))


def _read_versions(home: Path) -> tuple[int, str] | None:
    path = home / VERSIONS_FILE
    try:
        found = json.loads(path.read_bytes())
        return int(found["format"]), str(found["neo4j"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise StartupError(f"{path} is damaged. Back the data directory up, and delete that file.") from None


def _copy(home: Path, target: Path) -> None:
    java.end_leftovers(home)
    partial = target.with_name("unfinished")
    for stale in (partial, target):
        shutil.rmtree(stale, ignore_errors=True)
    check_room(home, megabytes_in(home))
    log.info("Copying the store to %s before it is upgraded. Delete that once all is well.", target)
    shutil.copytree(home, partial)
    _flush()
    partial.rename(target)


def _flush() -> None:
    if hasattr(os, "sync"):
        os.sync()
