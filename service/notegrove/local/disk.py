"""Neo4j stops when its disk fills up, so writes are refused a little before that."""

import shutil
from pathlib import Path

from notegrove.contract.errors import StorageFull


def check_room(folder: Path, megabytes: float) -> None:
    if (free := shutil.disk_usage(folder).free / 2**20) < megabytes:
        raise StorageFull(
            f"the disk of the data directory has {free:,.0f} MB free, and this needs {megabytes:,.0f} MB. "
            "Free some space."
        )


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 2**20
