"""One server per data directory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from notegrove.contract.errors import StartupError


@contextmanager
def lock_data_dir(data_dir: Path) -> Iterator[None]:
    """Create the directory and hold it. The system frees the lock if this process is killed."""
    lock = FileLock(data_dir / "notegrove.lock", blocking=False, thread_local=False)
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise StartupError(
            f"The data directory {data_dir} is already in use by another notegrove process. "
            "End that with `notegrove stop`, or choose another data directory."
        ) from None
    except OSError as error:
        raise StartupError(
            f"Cannot write to the data directory {data_dir}: {error.strerror}. Choose another one."
        ) from error
    try:
        yield
    finally:
        lock.release()


def is_in_use(data_dir: Path) -> bool:
    try:
        with lock_data_dir(data_dir):
            return False
    except StartupError:
        return True
