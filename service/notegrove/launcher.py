"""Starts the service when none runs. It outlives whoever started it, because other hosts share it."""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from notegrove.client.wire import service_url
from notegrove.config.settings import Settings
from notegrove.contract.addresses import is_loopback
from notegrove.contract.errors import Unavailable
from notegrove.local.detached import start_detached
from notegrove.local.lock import is_in_use

# Hosts commonly give a tool a minute.
PATIENCE_SECONDS = 50
POLL_SECONDS = 0.25
LOG_BYTES = 10 * 2**20


class Launcher:
    def __init__(self, settings: Settings, config_file: Path | None, url: str | None = None) -> None:
        self.url = service_url(url or os.environ.get("NOTEGROVE_URL") or f"http://127.0.0.1:{settings.port}")
        address = urlsplit(self.url)
        self._host, self._port = address.hostname or "", address.port or 80
        self._is_here = address.scheme == "http" and is_loopback(self._host) and not address.path
        self._data_dir = settings.data_dir.absolute()
        self._log = self._data_dir / "service.log"
        self._flags = ["--config", str(config_file.absolute())] if config_file else []
        self._process: subprocess.Popen[bytes] | None = None
        self._logged_before = 0

    async def answers(self) -> bool:
        """The service listens only once it is ready. One on another machine is not ours to look after."""
        if self._is_here:
            try:
                _, connection = await asyncio.open_connection(self._host, self._port)
            except OSError:
                return False
            connection.close()
        return True

    async def start_if_absent(self) -> None:
        with suppress(Unavailable):  # the first tool call tries again, and reports it
            if not await self.answers():
                self._spawn()

    async def wait_until_ready(self, seconds: float = PATIENCE_SECONDS) -> None:
        if await self.answers():
            return
        process, deadline = self._spawn(), time.monotonic() + seconds
        while not await self.answers():
            # Of two hosts that start it together, one loses the data directory and waits for the other.
            if process.poll() is not None and not is_in_use(self._data_dir):
                raise Unavailable(f"The service did not start. {self._last_words()}")
            if time.monotonic() > deadline:
                raise Unavailable(
                    "Nothing was done, because the service is still starting; a first start downloads for some "
                    f"minutes. Try again shortly. {self._last_words()}"
                )
            await asyncio.sleep(POLL_SECONDS)

    def _spawn(self) -> subprocess.Popen[bytes]:
        if self._process and self._process.poll() is None:
            return self._process
        # -P keeps the host's working directory out of the import path.
        command = [sys.executable, "-P", "-m", "notegrove", "serve", "--data-dir", str(self._data_dir)]
        command += ["--host", self._host, "--port", str(self._port), *self._flags]
        try:
            self._data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._log.exists() and self._log.stat().st_size > LOG_BYTES and not is_in_use(self._data_dir):
                self._log.unlink()
            with self._log.open("ab") as log:
                self._logged_before = log.tell()
                self._process = start_detached(command, log)
        except OSError as error:
            raise Unavailable(f"Cannot start the service in {self._data_dir}: {error.strerror}") from error
        return self._process

    def _last_words(self) -> str:
        with self._log.open("rb") as log:
            log.seek(self._logged_before)
            lines = log.read().decode(errors="replace").strip().splitlines()
        return f"Its log, {self._log}, ends: {' '.join(lines[-3:])}"
