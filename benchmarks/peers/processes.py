"""Child processes that never outlive the benchmark."""

import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any


@contextmanager
def running(
    command: Sequence[object], stop: signal.Signals = signal.SIGTERM, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    # Standard output is kept for the table.
    process = subprocess.Popen([str(part) for part in command], **{"stdout": sys.stderr} | options)
    try:
        yield process
    finally:
        process.send_signal(stop)
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def run(command: Sequence[object], **options: Any) -> None:
    with running(command, **options) as process:
        if process.wait():
            raise RuntimeError(f"{' '.join(map(str, command))} ended with code {process.returncode}")
