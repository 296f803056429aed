"""Sends what waits in the spool. Run as a module, it first starts the service if none runs, and outlives the hook."""

import json
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from notegrove.contract.ids import digest
from notegrove.integrations.hooks.connection import Connection, Failure
from notegrove.integrations.spool import Spool
from notegrove.local.detached import start_detached

DELIVERY_SECONDS = 120
# A first start downloads Neo4j and the models.
PATIENCE_SECONDS = 900
RETRY_SECONDS = 1
REFUSALS = (400, 413, 422)
FAULTS, ATTEMPTS_AFTER_A_FAULT = (500, 502), 5
LOG_FILE = "delivery.log"


def spool_of(connection: Connection) -> Spool:
    return Spool(connection.folder / "spool")


def deliver(connection: Connection, project: str, gives_up_on_a_fault: bool = False) -> None:
    """In order, up to the first thing that must be tried again. Sending one twice does no harm."""
    spool, forbidden = spool_of(connection), dict[str, Failure]()
    hopeless = (*REFUSALS, *FAULTS * gives_up_on_a_fault)
    for path in spool.waiting():
        try:
            item = json.loads(path.read_bytes())
            namespace = item["namespace"]
            # Another project may have set another service, or another key.
            if (item.pop("url") == connection.url or namespace == project) and namespace not in forbidden:
                _send(connection, item)
                path.unlink(missing_ok=True)
        except FileNotFoundError:
            continue
        except (ValueError, KeyError, Failure) as error:
            if isinstance(error, Failure) and error.status == 403:
                forbidden[namespace] = error
            elif isinstance(error, Failure) and error.status not in hopeless:
                raise
            else:
                spool.set_aside(path)
                with (connection.folder / LOG_FILE).open("a", encoding="utf-8") as log:
                    print(f"{path.name} was refused: {error}", file=log)
    if project in forbidden:
        raise forbidden[project]


def _send(connection: Connection, item: dict[str, Any]) -> None:
    route, expected = ("hooks/capture", "stored") if "text" in item else ("sessions/end", "queued")
    if problems := connection.post(f"/v1/{route}", item, DELIVERY_SECONDS, expected).get("problems"):
        raise Failure("; ".join(problems), REFUSALS[-1])


def deliver_in_the_background(connection: Connection, project: str) -> None:
    command = [sys.executable, "-P", "-m", f"{__package__}.delivery", str(connection.folder), project]
    # The host waits until the hook's output is closed, so the child must not inherit it.
    with (connection.folder / LOG_FILE).open("ab") as log:
        start_detached(
            command,
            log,
            Path.home(),
        )


def _start_service(connection: Connection) -> None:
    import asyncio

    from notegrove.config.settings import load_settings
    from notegrove.launcher import Launcher

    config = Path(connection.config_file) if connection.config_file else None
    asyncio.run(Launcher(load_settings(config), config, connection.url).wait_until_ready(PATIENCE_SECONDS))


def _keep_trying(connection: Connection, project: str) -> None:
    deadline, faults, seen = time.monotonic() + PATIENCE_SECONDS, 0, list[Path]()
    while (waiting := spool_of(connection).waiting()) != seen:
        try:
            deliver(connection, project, faults >= ATTEMPTS_AFTER_A_FAULT)
            seen = waiting
        except Failure as failure:
            if failure.status in (401, 403) or time.monotonic() > deadline:
                raise
            faults = faults + 1 if failure.status in FAULTS else 0
            time.sleep(RETRY_SECONDS)


def main() -> None:
    from filelock import FileLock, Timeout

    from notegrove.contract.errors import NotegroveError

    connection = Connection.load(Path(sys.argv[1]))
    lock = FileLock(connection.folder / f"delivery.{digest(connection.url)}.lock", timeout=RETRY_SECONDS)
    try:
        with suppress(Timeout), lock:
            _start_service(connection)
            _keep_trying(connection, sys.argv[2])
    except (NotegroveError, Failure) as error:
        sys.exit(f"{time.strftime('%Y-%m-%d %H:%M')} {error}")


if __name__ == "__main__":
    main()
