"""Sends what waits in the spool. Run as a module, it first starts the service if none runs, and outlives the hook."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from notegrove.integrations.hooks.connection import Connection, Failure
from notegrove.integrations.spool import Spool

DELIVERY_SECONDS = 120
# A first start downloads Neo4j and the models.
PATIENCE_SECONDS = 900
RETRY_SECONDS = 1
REFUSALS = (400, 413, 422)
FAULTS, ATTEMPTS_AFTER_A_FAULT = (500, 502), 5
LOG_FILE = "delivery.log"


def spool_of(connection: Connection) -> Spool:
    return Spool(connection.folder / "spool")


def deliver(connection: Connection, gives_up_on_a_fault: bool = False) -> None:
    """In order, up to the first thing that must be tried again. Sending one twice does no harm."""
    spool = spool_of(connection)
    for path in spool.waiting():
        try:
            item = json.loads(path.read_bytes())
            route, expected = ("hooks/capture", "stored") if "text" in item else ("sessions/end", "queued")
            if problems := connection.post(f"/v1/{route}", item, DELIVERY_SECONDS, expected).get("problems"):
                raise Failure("; ".join(problems), REFUSALS[-1])
        except FileNotFoundError:
            continue
        except (ValueError, Failure) as error:
            hopeless = (*REFUSALS, *FAULTS * gives_up_on_a_fault)
            if isinstance(error, Failure) and error.status not in hopeless:
                raise
            spool.set_aside(path)
            with (connection.folder / LOG_FILE).open("a", encoding="utf-8") as log:
                print(f"{path.name} was refused: {error}", file=log)
        else:
            path.unlink(missing_ok=True)


def deliver_in_the_background(connection: Connection) -> None:
    if sys.platform == "win32":
        creation_flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    else:
        creation_flags = 0
    # The host waits until the hook's output is closed, so the child must not inherit it.
    with (connection.folder / LOG_FILE).open("ab") as log:
        subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.delivery", connection.folder],
            cwd=Path.home(),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=os.name == "posix",
            creationflags=creation_flags,
        )


def _start_service(connection: Connection) -> None:
    import asyncio

    from notegrove.config.settings import load_settings
    from notegrove.launcher import Launcher

    config = Path(connection.config_file) if connection.config_file else None
    asyncio.run(Launcher(load_settings(config), config, connection.url).wait_until_ready(PATIENCE_SECONDS))


def _keep_trying(connection: Connection) -> None:
    deadline, faults = time.monotonic() + PATIENCE_SECONDS, 0
    while spool_of(connection).waiting():
        try:
            deliver(connection, faults >= ATTEMPTS_AFTER_A_FAULT)
        except Failure as failure:
            if failure.status in (401, 403) or time.monotonic() > deadline:
                raise
            faults = faults + 1 if failure.status in FAULTS else 0
            time.sleep(RETRY_SECONDS)


def main() -> None:
    from filelock import FileLock, Timeout

    from notegrove.contract.errors import NotegroveError

    connection = Connection.load(Path(sys.argv[1]))
    try:
        with suppress(Timeout), FileLock(connection.folder / "delivery.lock", timeout=RETRY_SECONDS):
            _start_service(connection)
            _keep_trying(connection)
    except (NotegroveError, Failure) as error:
        sys.exit(f"{time.strftime('%Y-%m-%d %H:%M')} {error}")


if __name__ == "__main__":
    main()
