"""Real services for tests: a process, and one namespace on it."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import neo4j
import psutil

from notegrove.local.login import read_login

START_SECONDS = 900  # the first start downloads Neo4j and the models
# Neo4j does not live long enough in a test for optimised code, or for checking its classes, to pay.
QUICK_JAVA = (
    "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote "
    "-Xms600m -Xmn300m -XX:MetaspaceSize=400m"
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def environment(**settings):
    """This process's environment with these settings, and none of the developer's own."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NOTEGROVE_")}
    kept |= {
        name: os.environ[name]
        for name in ("NOTEGROVE_CACHE_DIR", "NOTEGROVE_MAVEN_MIRROR")
        if name in os.environ
    }
    chosen = {f"NOTEGROVE_{name.upper()}": str(value) for name, value in settings.items()}
    return kept | {"NOTEGROVE_CONFIG": os.devnull} | chosen


class Service:
    """`notegrove serve` in a process of its own. With a login it uses that Neo4j, and else runs one."""

    def __init__(self, data_dir, login=None, flags=(), log=None, **settings):
        self.data_dir = Path(data_dir)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = log or self.data_dir.parent / f"service-{self.port}.log"
        self._login = login
        self._flags = flags
        self.settings = (
            {"neo4j_uri": login.uri, "neo4j_password": login.password}
            if login
            else {"neo4j_java_options": QUICK_JAVA}
        ) | settings
        self.variables = {}
        self.process = None
        key = settings.get("api_key")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.http = httpx.Client(base_url=self.url, timeout=300, trust_env=False, headers=headers)

    @property
    def login(self):
        return self._login or read_login(self.data_dir)

    def launch(self):
        command = [sys.executable, "-m", "notegrove", "serve", "--port", str(self.port), *self._flags]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                command,
                env=environment(data_dir=self.data_dir, **self.settings) | self.variables,
                stdout=log,
                stderr=log,
            )
        return self

    def start(self):
        self.launch().wait_until_ready()
        return self

    def wait_until_ready(self):
        wait_for(self._is_ready, START_SECONDS, "the service")

    def _is_ready(self):
        assert self.process.poll() is None, self.output()
        try:
            return self.http.get("/readyz").status_code == 200
        except httpx.TransportError:
            return False

    def refusal(self):
        """What it prints when it will not start."""
        try:
            assert self.launch().process.wait(120) != 0
        finally:
            self.stop()
        assert "Traceback" not in self.output()
        return " ".join(self.output().split())

    def output(self):
        return self.log.read_text(encoding="utf-8", errors="replace")

    def java(self):
        [process] = [child for child in psutil.Process(self.process.pid).children() if "java" in child.name()]
        return process

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(120)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *exception):
        self.stop()
        self.http.close()

    def key(self, **fields):
        """The header for a new API key."""
        response = self.http.post("/v1/keys", json={"name": "test", **fields})
        assert response.status_code == 200, response.text
        return {"Authorization": f"Bearer {response.json()['secret']}"}

    def command(self, *arguments, expect=0):
        """Runs a command with this service's settings, and returns all that it printed."""
        done = subprocess.run(
            [sys.executable, "-m", "notegrove", *map(str, arguments)],
            env=environment(url=self.url, data_dir=self.data_dir, **self.settings),
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == expect, done.stderr
        return done.stdout + done.stderr

    def cypher(self, text, /, **parameters):
        return cypher(self.login, text, **parameters)


def cypher(login, text, /, **parameters):
    auth = (login.user, login.password)
    with neo4j.GraphDatabase.driver(login.uri, auth=auth, notifications_min_severity="OFF") as driver:
        return [record.data() for record in driver.execute_query(text, parameters).records]


def emptied(login, dimensions=384):
    """Indexes that the next store can use stay, because dropping one makes Neo4j plan every query again."""
    cypher(login, "MATCH (n) DETACH DELETE n")
    for index in cypher(login, "SHOW VECTOR INDEXES YIELD name, options"):
        if (index["name"][-1], index["options"]["indexConfig"]["vector.dimensions"]) != ("a", dimensions):
            cypher(login, "DROP INDEX $name", name=index["name"])
    return login


def scripted_models(endpoint):
    """Settings for a service that starts quickly, because it loads no model."""
    return {
        "embedding_base_url": endpoint.url,
        "embedding_model": "small",
        "reranker_model": "none",
        "read_facts": False,
        "learn_intents": False,
    }


class Memory:
    """A fresh namespace. Calls return the JSON, and fail unless the status is the expected one."""

    def __init__(self, service, namespace=None):
        self.service = service
        self.namespace = namespace or f"test-{secrets.token_hex(4)}"

    def request(self, method, path, expect, fields):
        place = "json" if method in ("POST", "PATCH") else "params"
        response = self.service.http.request(method, path, **{place: {"namespace": self.namespace, **fields}})
        assert response.status_code == expect, response.text
        return response.json()

    def get(self, path, /, expect=200, **parameters):
        return self.request("GET", path, expect, parameters)

    def post(self, path, /, expect=200, **body):
        return self.request("POST", path, expect, body)

    def patch(self, path, /, expect=200, **body):
        return self.request("PATCH", path, expect, body)

    def delete(self, path, /, expect=200, **parameters):
        return self.request("DELETE", path, expect, parameters)

    def write(self, *notes):
        sent = [{"content": note} if isinstance(note, str) else note for note in notes]
        return self.post("/v1/notes", notes=sent)["results"]

    def add(self, *notes):
        """The ids of notes that must all be stored."""
        results = self.write(*notes)
        assert [(r["status"], r["rejected_relations"]) for r in results] == [("stored", [])] * len(notes), (
            results
        )
        return [result["id"] for result in results]

    def note(self, note_id):
        return self.get(f"/v1/notes/{note_id}")

    def search(self, query, **options):
        return self.post("/v1/search", query=query, **{"track_hits": False, **options})["hits"]

    def ids(self, query, **options):
        return [hit["id"] for hit in self.search(query, **options)]

    def context(self, query, **options):
        return self.post("/v1/context", query=query, **options)

    def graph(self, entity, **options):
        return self.post("/v1/graph/query", entity=entity, **options)

    def facts(self, entity, **options):
        return {
            triple(edge) for edge in self.graph(entity, **options)["edges"] if edge["type"] != "co_occurrence"
        }

    def status(self):
        return self.get("/v1/status")

    def exported(self):
        response = self.service.http.get("/v1/export", params={"namespace": self.namespace})
        assert response.status_code == 200, response.text
        return response.text

    def restored(self, export, records_at_once=50):
        """A fresh namespace that has been given an export's text."""
        copy, records = Memory(self.service), [json.loads(line) for line in export.split("\n")[1:-2]]
        for start in range(0, len(records), records_at_once):
            copy.post("/v1/import", records=records[start : start + records_at_once])
        return copy

    def stored_text(self):
        """Every property of the namespace's nodes and relationships, in lower case, without the vectors."""
        rows = self.cypher(
            "MATCH (n {namespace: $namespace}) UNWIND [n] + [(n)-[r]->() | r] AS x "
            "RETURN [key IN keys(x) WHERE NOT key STARTS WITH 'embedding_' | x[key]] AS held"
        )
        return str(rows).lower()

    def settle(self, seconds=120):
        wait_for(lambda: not any(self.status()["jobs"].values()), seconds, "the jobs")

    def cypher(self, text, /, **parameters):
        return self.service.cypher(text, namespace=self.namespace, **parameters)


def triple(edge):
    return edge["source"], edge["type"], edge["target"]


def fact(source, relation, target, time=None, valid_to=None, **fields):
    """A note that states one relation."""
    stated = {"source": source, "type": relation, "target": target, "valid_to": valid_to}
    return {"content": f"{source} {relation} {target}", "time": time, "relations": [stated], **fields}


def stored_text(service):
    """Every property of every node and relationship, in lower case, without the vectors."""
    rows = service.cypher(
        "CALL () { MATCH (x) RETURN x UNION ALL MATCH ()-[x]->() RETURN x } "
        "RETURN [key IN keys(x) WHERE NOT key STARTS WITH 'embedding_' | x[key]] AS held"
    )
    return str(rows).lower()
