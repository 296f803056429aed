"""Careful changes to files that belong to the user."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes whole or not at all, through a symbolic link, and readable only by its owner."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(name).replace(target)
    finally:
        Path(name).unlink(missing_ok=True)


def write_private(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def rewrite(path: Path, text: str) -> Path | None:
    """Returns the backup, if there was a file to back up."""
    backup = None
    if path.exists():
        backup = path.with_name(f"{path.name}.notegrove-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.bak")
        write_private(backup, path.read_bytes())
    write_private(path, text.encode(errors="backslashreplace"))
    return backup
