"""Lets `notegrove stop` find a service that runs in the background."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from notegrove.contract.errors import Unavailable
from notegrove.local.java import has_ended

FILE_NAME = "service.pid"
STOP_SECONDS = 120


@contextmanager
def announcing(data_dir: Path) -> Iterator[None]:
    path = data_dir / FILE_NAME
    # With a Neo4j elsewhere the folder may be missing or read-only, which is no reason not to run.
    with suppress(OSError):
        path.write_text(str(psutil.Process().pid), encoding="ascii")
    try:
        yield
    finally:
        with suppress(OSError):
            if running_service(data_dir) == psutil.Process():
                path.unlink()


def running_service(data_dir: Path) -> psutil.Process | None:
    """A file that a killed service left behind may name a later process, which is not ours."""
    path = data_dir / FILE_NAME
    with suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int(path.read_text(encoding="ascii")))
        if process.create_time() <= path.stat().st_mtime + 2 and "serve" in process.cmdline():
            return process
    return None


def stop_service(data_dir: Path) -> bool:
    """Returns once it has ended, or False if none ran."""
    process = running_service(data_dir)
    if process is None:
        return False
    with suppress(psutil.NoSuchProcess):
        process.terminate()
    if not has_ended(process, STOP_SECONDS):
        raise Unavailable(f"The service, process {process.pid}, is still finishing its work.")
    return True
