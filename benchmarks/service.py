"""A service to measure: a fresh one with the shipped defaults, or one that already runs."""

import http.client
import json
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from notegrove.app.rehearsal import make_start_cache
from notegrove.config.settings import Settings
from notegrove.local.server import LocalNeo4j
from tests.support.harness import Service


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{status} {message}")
        self.status = status


class Api:
    """The standard library's client, because it adds the least time to what is measured."""

    def __init__(self, url: str, pid: int | None = None, data_dir: Path | None = None) -> None:
        self.url, self.pid, self.data_dir = url, pid, data_dir
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=3600)
        self._used = time.monotonic()

    def call(self, method: str, path: str, body: dict | None = None) -> dict:
        if time.monotonic() - self._used > 30:
            self._connection.close()
        self._connection.request(
            method, path, body and json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        response = self._connection.getresponse()
        reply = json.loads(response.read())
        self._used = time.monotonic()
        if response.status != 200:
            raise Refusal(response.status, reply["error"]["message"])
        return reply

    def post(self, path: str, **body: object) -> dict:
        return self.call("POST", path, body)

    def load(self, notes: list[dict], namespace: str | None = None) -> str:
        """Stores the notes, and returns their namespace once its jobs have settled."""
        self.settle(namespace := self.store(notes, namespace))
        return namespace

    def store(self, notes: list[dict], namespace: str | None = None) -> str:
        """In a new namespace, unless one is named. The notes can be found when this returns."""
        namespace = namespace or f"benchmark-{secrets.token_hex(4)}"
        for start in range(0, len(notes), 1000):
            results = self.post("/v1/notes", namespace=namespace, notes=notes[start : start + 1000])[
                "results"
            ]
            if refused := [result for result in results if result["status"] == "refused"]:
                raise RuntimeError(f"a note was refused: {refused[0]}")
        return namespace

    def labels(self, namespace: str) -> dict[str, str]:
        """The evidence label of each note that has one, by id."""
        found, page = {}, {"namespace": namespace, "limit": 1000}
        while True:
            reply = self.call("GET", "/v1/notes?" + urlencode(page))
            found |= {
                note["id"]: label for note in reply["notes"] if (label := note["metadata"].get("label"))
            }
            if not reply["next_cursor"]:
                return found
            page["cursor"] = reply["next_cursor"]

    def settle(self, namespace: str) -> None:
        started = time.monotonic()
        while any(
            (jobs := self.call("GET", "/v1/status?" + urlencode({"namespace": namespace}))["jobs"]).values()
        ):
            if jobs["failed"]:
                raise RuntimeError(f"{jobs['failed']} jobs failed")
            # Asking often would take the cores from a local LLM.
            time.sleep(max(0.1, min(5.0, (time.monotonic() - started) / 50)))


def prepare_machine() -> None:
    """As one on which the service has run before. Otherwise it would make its start cache while it is measured."""
    make_start_cache(Settings().cache_dir)


@contextmanager
def running_service(
    url: str | None = None, checkout: Path | None = None, **settings: object
) -> Iterator[Api]:
    """`checkout` is a clone at another commit, whose service then runs in this environment."""
    if url:
        yield Api(url)
        return
    prepare_machine()
    with tempfile.TemporaryDirectory() as folder:
        service = Service(Path(folder) / "data", **{"neo4j_java_options": ""} | settings)
        if checkout:
            service.variables["PYTHONPATH"] = str(checkout.resolve() / "service")
        with service:
            yield Api(service.url, service.process.pid, service.data_dir)


@contextmanager
def shared_neo4j() -> Iterator[dict[str, str]]:
    """Settings for several services, one after the other, on one fresh Neo4j."""
    prepare_machine()
    with tempfile.TemporaryDirectory() as folder:
        server = LocalNeo4j(Path(folder), Settings().cache_dir)
        try:
            login = server.launch()
            server.wait_until_ready()
            yield {"neo4j_uri": login.uri, "neo4j_password": login.password}
        finally:
            server.stop()
