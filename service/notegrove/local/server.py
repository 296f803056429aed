"""The life of a data directory's own Neo4j: first start, readiness, restarts and stop."""

import logging
import secrets
import shutil
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from notegrove.contract.errors import StartupError
from notegrove.local import java
from notegrove.local.conf import write_conf
from notegrove.local.download import fetch_jars
from notegrove.local.jars import NEO4J_VERSION, jar_directory, pinned_jars
from notegrove.local.login import Login, create_private, login_file, neo4j_home, read_login, write_login
from notegrove.local.ports import LOOPBACK, reserve_port
from notegrove.local.start_cache import StartCache

__all__ = ["NEO4J_VERSION", "LocalNeo4j"]

logger = logging.getLogger(__name__)

BOLT_PORT = 7687
HTTP_PORT = 7474
# Where no process that still knows the usual address will look.
ASIDE = 10_000
# Recovery of a large store after a crash takes minutes.
READY_TIMEOUT_SECONDS = 900
MAX_RESTART_DELAY_SECONDS = 30.0
# A server that lived this long was healthy, so the back-off starts afresh.
HEALTHY_SECONDS = 60
# After a full disk the process lives on with its database stopped, and only a restart mends that.
MOST_SILENCES = 5
ROOM_TO_START = 32 * 2**20
# Neo4j logs this once Bolt and HTTP listen. An open port could be anybody's; this line is ours.
READY_LINE = "INFO  Started."


class LocalNeo4j:
    """Hold `lock_data_dir` from before `launch` until after `stop`."""

    def __init__(
        self,
        data_dir: Path,
        cache_dir: Path,
        *,
        maven_mirror: str | None = None,
        heap: str = "1g",
        page_cache: str | None = None,
        java_options: Sequence[str] = (),
        aside: bool = False,
        cached_start: bool = True,
        record: Path | None = None,
    ) -> None:
        """`record` is where Java notes what this run needed, to make a start cache from."""
        self._data_dir = data_dir.resolve()
        self._home = neo4j_home(self._data_dir)
        self._log = self._home / "logs" / "console.log"
        self._first_start_flag = self._home / "first-start-unfinished"
        self._jars = pinned_jars()
        self._jar_dir = jar_directory(cache_dir.resolve(), self._jars)
        self._maven_mirror = maven_mirror
        self._heap = heap
        self._java_options = [f"-Xmx{heap}", *java_options]
        self._page_cache = page_cache
        self._aside = aside
        self._cached_start, self._record = cached_start and not record, record
        self._ports = ExitStack()
        self._process: subprocess.Popen[bytes] | None = None
        self._supervisor: threading.Thread | None = None
        self._stopped = threading.Event()
        self._process_lock = threading.Lock()
        self._silences = 0

    @property
    def pid(self) -> int | None:
        """Java's process id, or None while it is not running."""
        process = self._process
        return process.pid if process and process.poll() is None else None

    @property
    def start_cache(self) -> StartCache:
        return StartCache(self._jar_dir)

    def launch(self, first_password: str | None = None) -> Login:
        """Start Neo4j and return without waiting for it. The login holds until `stop`."""
        self._stopped.clear()
        try:
            fetch_jars(self._jars, self._jar_dir, self._maven_mirror)
            login = self._prepare_home(first_password or secrets.token_hex(16))
            self._spawn_server()
        except BaseException as error:
            self.stop()
            if isinstance(error, OSError):
                raise StartupError(
                    f"Cannot start Neo4j in {self._home}: {error}. Check permissions and free disk space."
                ) from error
            raise
        return login

    def wait_until_ready(self) -> None:
        """Block until Bolt and HTTP listen, and from then on restart Neo4j whenever it dies.

        Write nothing before this returns: the store of an unfinished first start is discarded.
        """
        deadline = time.monotonic() + READY_TIMEOUT_SECONDS
        while True:
            process = self._process
            if process is None:
                raise StartupError("Neo4j was stopped before it was ready.")
            if process.poll() is not None:
                raise self._failure(f"Neo4j exited with code {process.returncode} while starting")
            if READY_LINE in self._read_log():
                break
            if time.monotonic() > deadline:
                raise self._failure(f"Neo4j was not ready after {READY_TIMEOUT_SECONDS} seconds")
            time.sleep(0.05)
        self._first_start_flag.unlink(missing_ok=True)
        if self._supervisor is None:
            self._supervisor = threading.Thread(target=self._supervise, name="neo4j-supervisor", daemon=True)
            self._supervisor.start()

    def note_answer(self) -> None:
        self._silences = 0

    def note_silence(self) -> None:
        """Ends a server that has started and then fails several checks in a row, so that it is restarted."""
        self._silences = self._silences + 1 if READY_LINE in self._read_log() else 0
        if self._silences >= MOST_SILENCES and (process := self._process):
            logger.warning("Neo4j runs and does not answer.")
            self._silences = 0
            process.kill()

    def stop(self, grace_seconds: float = java.GRACE_SECONDS) -> None:
        self._stopped.set()
        with self._process_lock:
            if self._process:
                java.end(self._process, grace_seconds)
            self._process = None
            self._ports.close()
        supervisor, self._supervisor = self._supervisor, None
        if supervisor:
            supervisor.join()

    def _prepare_home(self, first_password: str) -> Login:
        self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._log.parent.mkdir(exist_ok=True)
        # Neo4j serves Browser from the class path only if this directory exists.
        (self._home / "web").mkdir(exist_ok=True)
        java.end_leftovers(self._home)

        bolt_port = self._ports.enter_context(reserve_port(BOLT_PORT + ASIDE * self._aside))
        http_port = self._ports.enter_context(reserve_port(HTTP_PORT + ASIDE * self._aside))
        write_conf(
            self._home, bolt_port=bolt_port, http_port=http_port, page_cache=self._page_cache, heap=self._heap
        )

        first_start = self._first_start_flag.exists() or not (self._home / "data" / "databases").exists()
        password = first_password if first_start else self._stored_password()
        login = Login(f"bolt://{LOOPBACK}:{bolt_port}", "neo4j", password, f"http://{LOOPBACK}:{http_port}")
        if first_start or not self._aside:
            write_login(self._data_dir, login)
        if first_start:
            self._begin_store(password)
        return login

    def _stored_password(self) -> str:
        login = read_login(self._data_dir)
        if login is None:
            raise StartupError(
                f"{login_file(self._data_dir)} is missing, and it held this database's password. "
                "Restore it from a backup, or choose another data directory."
            )
        return login.password

    def _begin_store(self, password: str) -> None:
        # Neo4j cannot always open a store whose creation was cut short, and it holds no data yet.
        self._first_start_flag.touch()
        if (self._home / "data").exists():
            shutil.rmtree(self._home / "data")
        # An argument file keeps the password out of the list of processes.
        arguments = self._home / "set-password.args"
        create_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        try:
            # The tool runs for a moment only, so the optimising compiler would be wasted on it.
            process = self._spawn("-XX:TieredStopAtLevel=1", f"@{arguments.name}")
            if process is None or process.wait() != 0:
                raise self._failure("Neo4j's first password could not be set")
        finally:
            arguments.unlink()

    def _spawn_server(self) -> None:
        directories = f"--home-dir={self._home}", f"--config-dir={self._home / 'conf'}"
        recording = StartCache.recording_to(self._record) if self._record else []
        self._spawn(*recording, "org.neo4j.server.Neo4jCommunity", *directories, "--console-mode")

    def _spawn(self, *arguments: str) -> subprocess.Popen[bytes] | None:
        with self._process_lock:
            if self._stopped.is_set():
                return None
            if self._log.exists():
                shutil.copyfile(self._log, self._log.with_suffix(".previous.log"))
            cached = self.start_cache.options if self._cached_start else []
            self._process = java.spawn(
                [*cached, *self._java_options, *arguments],
                home=self._home,
                jar_dir=self._jar_dir,
                log=self._log,
            )
            return self._process

    def _supervise(self) -> None:
        delay = 0.0
        while process := self._process:
            since = time.monotonic()
            code = process.wait()
            if self._stopped.is_set():
                return
            if time.monotonic() - since > HEALTHY_SECONDS:
                delay = 0.0
            logger.warning("Neo4j exited with code %s; restarting it. See %s", code, self._log.parent)
            if self._stopped.wait(delay):
                return
            # Started on a full disk, it would hang for minutes, or come up with no database.
            while shutil.disk_usage(self._home).free < ROOM_TO_START:
                if self._stopped.wait(1):
                    return
            delay = min(max(2 * delay, 1.0), MAX_RESTART_DELAY_SECONDS)
            try:
                self._spawn_server()
            except OSError as error:
                logger.warning("Neo4j could not be restarted: %s", error)

    def _read_log(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace") if self._log.exists() else ""

    def _failure(self, what_happened: str) -> StartupError:
        # Stack frames are indented; without them the tail shows the chain of causes.
        lines = [line for line in self._read_log().splitlines() if line and not line.startswith("\t")]
        return StartupError("\n".join([f"{what_happened}. Its log, {self._log}, ends:", *lines[-8:]]))
