"""Fetches pinned jars from a Maven repository: in parallel, resumed and verified."""

import hashlib
import os
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path

import httpx
from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TransferSpeedColumn
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from notegrove.contract.addresses import is_loopback
from notegrove.contract.errors import StartupError
from notegrove.local.jars import Jar

PARALLEL_DOWNLOADS = 8
ATTEMPTS = 4
TIMEOUT = httpx.Timeout(30, connect=10)


class _WrongContent(Exception):
    pass


def fetch_jars(jars: Sequence[Jar], directory: Path, mirror: str | None = None) -> None:
    """Fill `directory` with `jars`. If they are all there, the network is not touched."""
    if not _missing(jars, directory):
        return
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with FileLock(directory / "download.lock"):
            # Another start may have fetched them while this one waited for the lock.
            if missing := _missing(jars, directory):
                _download(missing, directory, mirror or _default_repository())
    except OSError as error:
        raise StartupError(
            f"Cannot store Neo4j in {directory}: {error.strerror}. "
            "Set NOTEGROVE_CACHE_DIR to a writable directory with 200 MB free."
        ) from error


def _missing(jars: Sequence[Jar], directory: Path) -> list[Jar]:
    # A jar gets its final name only after its hash was checked, so the size is proof enough.
    return [jar for jar in jars if _size(directory / jar.name) != jar.size]


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _default_repository() -> str:
    from jgo.constants import MAVEN_CENTRAL_URL

    return str(MAVEN_CENTRAL_URL)


def _download(jars: Sequence[Jar], directory: Path, repository: str) -> None:
    columns = ("{task.description}", BarColumn(), DownloadColumn(), TransferSpeedColumn())
    console = Console(stderr=True)
    with _client(repository) as client:
        console.print("Downloading Neo4j. This happens only once.")
        with Progress(*columns, console=console, redirect_stdout=False) as progress:
            _Batch(client, directory, progress, jars).run()


def _client(repository: str) -> httpx.Client:
    try:
        url = httpx.URL(repository)
        if url.scheme not in ("http", "https") or not url.host:
            raise ValueError("the mirror's address must start with http:// or https://")
        return httpx.Client(
            base_url=url,
            # A transport of our own ignores the proxy variables, but still reads SSL_CERT_FILE.
            transport=httpx.HTTPTransport() if is_loopback(url.host) else None,
            # Ranges count the bytes of the file itself, so it must arrive uncompressed.
            headers={"Accept-Encoding": "identity"},
            follow_redirects=True,
            timeout=TIMEOUT,
        )
    except (httpx.InvalidURL, ValueError, ImportError, OSError) as error:
        raise _failure(f"Cannot download Neo4j with these network settings: {error}") from error


def _failure(what_happened: str) -> StartupError:
    return StartupError(
        f"{what_happened.rstrip('.')}. Set NOTEGROVE_MAVEN_MIRROR to a Maven repository that you can reach, "
        "or HTTPS_PROXY (and SSL_CERT_FILE) if you are behind a proxy. "
        "The next start resumes the download."
    )


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error or error.response.status_code in (408, 429)
    return isinstance(error, httpx.TransportError | _WrongContent)


class _Batch:
    """Downloads that share one progress bar and end together at the first failure."""

    def __init__(
        self, client: httpx.Client, directory: Path, progress: Progress, jars: Sequence[Jar]
    ) -> None:
        self._client = client
        self._directory = directory
        self._progress = progress
        self._task = progress.add_task("Neo4j", total=sum(jar.size for jar in jars))
        self._received = dict.fromkeys(jars, 0)
        self._cancelled = threading.Event()

    def run(self) -> None:
        largest_first = sorted(self._received, key=lambda jar: -jar.size)
        with ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool:
            try:
                for download in as_completed(
                    pool.submit(self._fetch_or_explain, jar) for jar in largest_first
                ):
                    download.result()
            finally:
                self._cancelled.set()

    def _fetch_or_explain(self, jar: Jar) -> None:
        try:
            self._fetch(jar)
        except (httpx.HTTPError, _WrongContent) as error:
            # httpx words a bad status with the whole address, which may hold a password.
            if isinstance(error, httpx.HTTPStatusError):
                cause = f"HTTP {error.response.status_code}"
            else:
                cause = str(error) or type(error).__name__
            source = self._client.base_url.copy_with(userinfo=b"")
            raise _failure(f"Cannot download {jar.name} from {source}: {cause}") from error

    @retry(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(multiplier=0.25),
        reraise=True,
    )
    def _fetch(self, jar: Jar) -> None:
        partial = self._directory / f"{jar.name}.part"
        self._report(jar, _size(partial))
        if _size(partial) < jar.size:
            self._receive_rest(jar, partial)
        if hashlib.sha256(partial.read_bytes()).hexdigest() != jar.sha256:
            partial.unlink()
            raise _WrongContent("its SHA-256 hash is not the pinned one")
        partial.replace(self._directory / jar.name)

    def _receive_rest(self, jar: Jar, partial: Path) -> None:
        offset = _size(partial)
        headers = {"Range": f"bytes={offset}-"} if offset else {}
        with self._client.stream("GET", jar.repository_path, headers=headers) as response:
            response.raise_for_status()
            # A server may ignore the range and send the whole file.
            resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
            with partial.open("ab" if resumed else "wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    self._report(jar, file.tell())
                    if file.tell() > jar.size:
                        break
                file.flush()
                os.fsync(file.fileno())

    def _report(self, jar: Jar, received: int) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self._progress.advance(self._task, received - self._received[jar])
        self._received[jar] = received
