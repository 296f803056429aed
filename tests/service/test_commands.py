import json
import socket
import subprocess
import sys

import pytest

from harness import Memory, environment, fact
from notegrove import Client
from notegrove.bundled import bundled
from notegrove.contract.notes import NewNote
from notegrove.formats.importing import BATCH_BYTES, BATCH_NOTES, batches
from notegrove.formats.jsonl import Entry
from notegrove.formats.report import Report


@pytest.fixture
def run(service, memory):
    def run(*arguments, expect=0, **settings):
        chosen = {"url": service.url, "namespace": memory.namespace, "data_dir": service.data_dir} | settings
        done = subprocess.run(
            [sys.executable, "-m", "notegrove", *map(str, arguments)],
            env=environment(**chosen) | {"PYTHONIOENCODING": "cp1252"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == expect, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def dead_url():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def test_help_puts_daily_work_first_and_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "notegrove", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.index("  add ") < done.stdout.index("  status ") < done.stdout.index("  serve ")
    assert not {"pydantic", "httpx", "rich"} & set(done.stderr.split())


def test_the_demo_imports_cleanly_and_only_once(run, memory):
    seeds = bundled("seeds", "demo.jsonl")
    assert run("import", seeds).stdout == "30 stored, 0 duplicate, 0 refused, 0 skipped\n"
    assert run("import", seeds).stdout == "0 stored, 30 duplicate, 0 refused, 0 skipped\n"
    memory.settle(900)
    assert memory.facts("Lantern launch", rel="blocks", as_of="2027-01-01") == {
        ("map licence", "blocks", "Lantern launch")
    }


def test_import_accounts_for_each_line_and_a_mended_file_adds_only_what_was_missing(run, memory, tmp_path):
    turn = {"content": "好的", "session": "s"}
    odd = fact("Ann", "juggles", "Bob", type="no-such-type")
    text = "\n".join(map(json.dumps, [turn, {"content": "a", "time": "01/02/2024"}, turn, odd]))
    path = tmp_path / "我的 notes.jsonl"
    path.write_text(text, encoding="utf-16")
    done = run("import", path, "--json", expect=1)
    report = json.loads(done.stdout)
    assert (report["stored"], report["skipped"]) == (3, 1)
    assert [(problem["where"], problem["kind"]) for problem in report["problems"]] == [
        ("我的 notes.jsonl:2", "skipped"),
        ("我的 notes.jsonl:4", "rejected relation"),
        ("我的 notes.jsonl:4", "warning"),
    ]
    assert "我的 notes.jsonl:2: skipped: time: '01/02/2024' is ambiguous" in done.stderr

    path.write_text(text.replace("01/02/2024", "2024-02-01"), encoding="utf-8")
    assert run("import", path).stdout.startswith("1 stored, 3 duplicate")
    assert memory.status()["notes"] == 4


def test_batches_are_bounded_in_count_and_bytes():
    small, large = (Entry("f:1", NewNote(content="中" * size)) for size in (1, BATCH_BYTES // 5))
    assert [len(batch) for batch in batches([small] * (BATCH_NOTES + 1), Report(namespace="n"))] == [
        BATCH_NOTES,
        1,
    ]
    assert [len(batch) for batch in batches([large] * 2, Report(namespace="n"))] == [1, 1]


def test_search_prints_a_note_as_text_whatever_it_holds(run, memory):
    content = "[bold]潮汐[/oops] :smile: \x1b[2J\x9b tides"
    memory.add({"content": content, "speaker": "[red]Ann"}, {"content": "tides", "speaker": "Bob"})
    shown = run("search", "tides", "--speaker", "[red]Ann", "--explain").stdout
    assert " 1. [bold]潮汐[/oops] :smile: \\x1b[2J\\x9b tides\n" in shown
    assert "[red]Ann" in shown
    assert "found by" in shown
    assert "Bob" not in shown
    printed = run("search", "tides", "--speaker", "[red]Ann", "--json").stdout
    assert "\x9b" not in printed
    assert [hit["content"] for hit in json.loads(printed)["hits"]] == [content]


def test_graph_shows_paths_the_past_and_near_names(run, service):
    Memory(service, "demo").settle(900)
    path = run(
        *("graph", "lantern LAUNCH", "--to", "priya", "--rel", "blocks", "--rel", "owned_by"),
        *("--as-of", "2027-01-01", "--namespace", "demo"),
    )
    assert "“Priya took over the map licence from Tomas and now owns it.” read by" in path.stdout
    assert path.stdout.splitlines()[::2] == [
        "map licence -blocks-> Lantern launch  (since 2026-10-05; licence-blocks, licence-waiting)",
        "map licence -owned_by-> Priya  (since 2026-11-16; licence-handover)",
    ]
    past = run("graph", "Tomas", "--as-of", "2026-10-01", namespace="demo").stdout
    assert "Tomas -lives_in-> Lisbon  (2026-09-07 to 2026-12-01; tomas-joins)" in past
    assert "Nearest names: Lantern" in run("graph", "Lantren", namespace="demo").stderr


def test_only_the_default_namespace_gets_a_hint(run):
    nothing = ("search", "anything", "--session", "no such session")
    assert "--namespace" in run(*nothing, namespace="default").stderr
    assert "--namespace" not in run(*nothing).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "a", "--as-of", "soon"], "as_of"),
        (["graph", "a", "--rel", "juggles"], "juggles"),
        (["import", "no such file.jsonl"], "cannot read no such file.jsonl"),
        (["browser", "nothing", "--no-open"], "facts"),
        (["browser", "--no-open", "--data-dir", "no such folder"], "notegrove serve"),
        (["serve", "--config", "no such file.yaml"], "no such file.yaml"),
    ],
)
def test_an_error_is_one_line(run, arguments, cause):
    done = run(*arguments, expect=1)
    [line] = done.stderr.splitlines()
    assert cause in line
    assert not done.stdout


def test_without_a_service_it_says_how_to_start_one(run, dead_url):
    assert "notegrove serve" in run("search", "a", expect=1, url=dead_url).stderr


def test_browser_shows_a_generated_password_but_not_a_configured_one(run, service):
    own = run("browser", "--no-open").stdout
    assert f"{service.login.http_url}/browser/?" in own
    assert service.login.password in own
    other = run("browser", "--no-open", neo4j_uri=service.login.uri, neo4j_password="configured").stdout
    assert "http://127.0.0.1:7474/browser/?" in other
    assert "configured" not in other
    assert "conversation" in json.loads(run("browser", "--list", "--json").stdout)


def test_the_client_reaches_this_machine_past_a_proxy(service, memory, dead_url, monkeypatch):
    monkeypatch.setenv("http_proxy", dead_url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    with Client(service.url, namespace=memory.namespace) as client:
        assert client.status().notes == 0
