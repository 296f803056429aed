import hashlib
import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from notegrove.contract.errors import StartupError
from notegrove.local.download import fetch_jars
from notegrove.local.jars import BROWSER_VERSION, NEO4J_VERSION, Jar, pinned_jars

CONTENT = random.Random(0).randbytes(200_000)
HALF = len(CONTENT) // 2
JAR = Jar("org/example/thing/1/thing-1.jar", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class ScriptedHandler(BaseHTTPRequestHandler):
    """Misbehaves as the next step of the server's script says, and behaves once that is used up."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Range"]))
        step = self.server.script.pop(0) if self.server.script else "serve"
        if isinstance(step, int):
            self.send_error(step)
            return
        ranged = self.headers["Range"] and step != "ignore range"
        offset = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if ranged else 0
        body = (CONTENT[::-1] if step == "corrupt" else CONTENT)[offset:]
        self.send_response(206 if ranged else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:HALF] if step == "break" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedHandler) as server:
        server.script, server.requests = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_broken_download_resumes(server, tmp_path):
    server.script = ["break"]
    fetch_jars([JAR], tmp_path, server.url)
    assert (tmp_path / JAR.name).read_bytes() == CONTENT
    assert [byte_range for _, byte_range in server.requests] == [None, f"bytes={HALF}-"]


def test_the_next_start_resumes_a_failed_one(server, tmp_path):
    server.script = ["break", 404]
    with pytest.raises(StartupError):
        fetch_jars([JAR], tmp_path, server.url)
    fetch_jars([JAR], tmp_path, server.url)
    assert (tmp_path / JAR.name).read_bytes() == CONTENT
    assert server.requests[-1][1] == f"bytes={HALF}-"


@pytest.mark.parametrize("script", [["break", "ignore range"], ["break", "corrupt"], [503]])
def test_passing_trouble_is_overcome(server, tmp_path, script):
    server.script = script
    fetch_jars([JAR], tmp_path, server.url)
    assert (tmp_path / JAR.name).read_bytes() == CONTENT


def test_a_wrong_hash_is_refused_and_not_kept(server, tmp_path):
    server.script = ["corrupt"] * 10
    with pytest.raises(StartupError, match="SHA-256"):
        fetch_jars([JAR], tmp_path, server.url)
    assert not list(tmp_path.glob("*.jar*"))


def test_a_full_cache_needs_no_network(server, tmp_path):
    (tmp_path / JAR.name).write_bytes(CONTENT)
    fetch_jars([JAR], tmp_path, server.url)
    assert server.requests == []


def test_a_truncated_jar_is_fetched_again(server, tmp_path):
    (tmp_path / JAR.name).write_bytes(CONTENT[:HALF])
    fetch_jars([JAR], tmp_path, server.url)
    assert (tmp_path / JAR.name).read_bytes() == CONTENT


def test_concurrent_starts_download_once(server, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: fetch_jars([JAR], tmp_path, server.url), range(3)))
    assert len(server.requests) == 1


def test_a_failure_names_the_settings_but_no_password(server, tmp_path):
    server.script = [403]
    with pytest.raises(StartupError, match=r"HTTP 403.*NOTEGROVE_MAVEN_MIRROR.*HTTPS_PROXY") as failure:
        fetch_jars([JAR], tmp_path, server.url.replace("//", "//ada:sesame@"))
    assert "sesame" not in str(failure.value)


def test_a_malformed_mirror_names_the_setting(tmp_path):
    with pytest.raises(StartupError, match="NOTEGROVE_MAVEN_MIRROR"):
        fetch_jars([JAR], tmp_path, "not an address")


def test_a_proxy_is_honoured(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    fetch_jars([JAR], tmp_path, "http://mirror.invalid/maven")
    assert server.requests == [(f"http://mirror.invalid/maven/{JAR.repository_path}", None)]


def test_a_loopback_mirror_bypasses_the_proxy(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    fetch_jars([JAR], tmp_path, f"{server.url}/maven/")
    # A request to a proxy would carry the whole address.
    assert server.requests == [(f"/maven/{JAR.repository_path}", None)]


def test_the_pins_match_the_versions_and_fit_one_directory():
    names = [jar.name for jar in pinned_jars()]
    assert {f"neo4j-{NEO4J_VERSION}.jar", f"neo4j-browser-{BROWSER_VERSION}.jar"} <= set(names)
    assert len(set(names)) == len(names)
