"""What every process that works on the store sets up first."""

import gc
import signal
import sys

from notegrove.runtime.logs import LogFormat, start_logging


def prepare_process(log_format: LogFormat, log_level: str) -> None:
    start_logging(log_format, log_level)
    # Left alone, these signals would end the process with Neo4j still running.
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # A thread that analyses an import would otherwise keep a search waiting 5 ms at each of its steps.
    sys.setswitchinterval(0.0001)
    # At Python's 700 objects, the collector would run all through the imports, and several times in each search.
    gc.set_threshold(20_000)
