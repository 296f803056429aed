"""What people already have comes in, alone, in a folder, in a zip or as an upload."""

import json
from datetime import UTC, datetime, timedelta

import pytest
import zstandard

import samples
from harness import Memory
from notegrove import Client, InvalidRequest
from notegrove.cli.importing import import_path
from notegrove.contract.ids import digest
from samples import save

SECRET = "ghp_" + "a1B2" * 9
QUESTIONS = [
    ("At what temperature does stoneware mature?", "1240 degrees", "Kiln manual (kiln.pdf), page 2"),
    ("How much notice ends the tenancy?", "three months", "Studio lease (lease.docx)"),
    ("What is the child fare to Skerry?", "Class: Child; Fare: 4", "Island ferries (ferries.html), row 3"),
    ("What rent does Odile Marsh pay?", "Holder: Odile Marsh; Rent: 35", "plots.csv, row 2"),
    ("Where is the stopcock?", "behind the boiler", "house.txt"),
    ("What is Ines Varga allergic to?", "Ines Varga: Allergic to sesame", "Ines Varga.md"),
    ("What is my sourdough starter called?", "Bubbles", "Sourdough help"),
    ("What strings does my cello have?", "gut strings", "Cello strings"),
    ("What do we deploy with?", "Fabric", "Deploy day"),
    ("Which linter do we use?", "Biome", None),
    ("Where does my tortoise hibernate?", "fridge", None),
    ("What does ben collect?", "fountain pens", None),
    ("Who speaks Hungarian?", "Ines Varga: Speaks Hungarian", None),
    ("When are the bins emptied?", "Thursday", None),
]


def bring(memory, path, capsys):
    with Client(memory.service.url, namespace=memory.namespace) as client:
        complete = import_path(client, path, None, None, as_json=True)
    return json.loads(capsys.readouterr().out) | {"complete": complete}


def current(memory, **filters):
    return {note["content"]: note for note in memory.get("/v1/notes", limit=1000, **filters)["notes"]}


def mixed_folder(folder):
    save(folder / "ferries.html", samples.FERRY_PAGE)
    samples.kiln_manual(folder / "kiln.pdf")
    samples.lease(folder / "lease.docx")
    save(folder / "plots.csv", samples.PLOTS)
    save(folder / "house.txt", "The stopcock is in the cellar,\nbehind the boiler.")
    save(folder / "people/Ines Varga.md", "# Ines Varga\nAllergic to sesame.")
    save(folder / "people/Tomas Reed.md", "# Tomas Reed\nAllergic to penicillin.")
    export = {
        "conversations.json": [samples.chatgpt(further=[f"My token is {SECRET}"])],
        "chat.html": "<p>x",
        "user.json": {"id": 1},
    }
    inner = samples.zipped(folder.parent / "inner.zip", export)
    samples.zipped(folder / "chatgpt.zip", {"User Online Activity/Conversations__1.zip": inner.read_bytes()})
    save(folder / "claude.json", [samples.claude()])
    save(folder / "session.jsonl", samples.claude_code())
    save(folder / "sessions/rollout-1.jsonl.zst", zstandard.compress(samples.codex().encode()))
    save(folder / "messages.json", samples.MESSAGES)
    save(folder / "mem0.json", samples.MEM0)
    save(folder / "memory.jsonl", samples.MCP_MEMORY)
    save(folder / "notes.json", [{"content": "The bins are emptied on Thursday"}])
    samples.pdf(folder / "scan.pdf", [[]])
    samples.pdf(folder / "locked.pdf", [["Text"]], password="x")
    save(folder / "cut.docx", (folder / "lease.docx").read_bytes()[:3000])
    save(folder / "photo.png", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
    return folder


def test_a_mixed_folder_is_accounted_for_found_and_cited_and_a_second_run_stores_nothing(
    memory, tmp_path, capsys
):
    folder = mixed_folder(tmp_path / "all")
    report = bring(memory, folder, capsys)
    files = {each["file"].removeprefix("all/"): each for each in report["files"]}
    assert files.keys() >= {
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    }
    inner = "chatgpt.zip/User Online Activity/Conversations__1.zip/"
    assert {name: each["status"] for name, each in files.items() if each["status"] != "read"} == {
        **dict.fromkeys(["scan.pdf", "locked.pdf", "cut.docx"], "skipped"),
        **dict.fromkeys(["photo.png", f"{inner}chat.html", f"{inner}user.json"], "left out"),
    }
    assert "scan" in files["scan.pdf"]["reason"] and "password" in files["locked.pdf"]["reason"]
    assert (report["complete"], report["refused"], report["masked_secrets"]) == (False, 0, 1)
    assert SECRET.lower() not in memory.stored_text()
    for question, answer, source in QUESTIONS:
        assert (answer, source) in [
            (answer, hit["source"]) for hit in memory.search(question, top_k=2) if answer in hit["content"]
        ], question
        line = next(line for line in memory.context(question)["text"].splitlines() if answer in line)
        assert source is None or f"from {source})" in line
    assert memory.facts("Ines_Varga") >= {
        ("Ines Varga", "works_at", "Foxglove Press"),
        ("Ines Varga", "related_to", "Tomas Reed"),
    }
    again = bring(memory, folder, capsys)
    assert (again["stored"], again["updated"], again["skipped"]) == (0, 0, 3)


def test_an_array_that_breaks_off_keeps_the_notes_before(memory, tmp_path, capsys):
    with pytest.raises(InvalidRequest, match="after 1 items"):
        bring(memory, save(tmp_path / "notes.json", '[{"content": "Tea is at four"},]'), capsys)
    assert list(current(memory)) == ["Tea is at four"]


def test_a_later_export_adds_only_its_new_turns_in_order(memory, tmp_path, capsys):
    bring(memory, save(tmp_path / "may.json", [samples.chatgpt()]), capsys)
    later = samples.zipped(
        tmp_path / "june.zip", {"conversations.json": [samples.chatgpt(further=["It has doubled"])]}
    )
    assert bring(memory, later, capsys)["stored"] == 1
    [row] = memory.cypher(
        "MATCH (:Note {namespace: $namespace})-[:NEXT]->(b)-[:NEXT]->(c) RETURN b.role AS role, c.content AS last"
    )
    assert row == {"role": "assistant", "last": "It has doubled"}


def test_an_edited_document_supersedes_its_old_passages_also_in_a_zip(memory, tmp_path, capsys):
    for peak, stored in ((1240, 3), (1260, 1)):
        manual = samples.kiln_manual(tmp_path / "kiln.pdf", peak)
        assert (
            bring(memory, samples.zipped(tmp_path / "a.zip", {"kiln.pdf": manual.read_bytes()}), capsys)[
                "stored"
            ]
            == stored
        )
    assert [text for text in current(memory) if "matures" in text] == [
        "Kiln manual > Firing: Stoneware matures at 1260 degrees."
    ]


def test_a_zip_that_leaves_its_folder_takes_its_passages_along(memory, tmp_path, capsys):
    save(tmp_path / "stays.txt", "The gate squeaks.")
    archive = samples.zipped(tmp_path / "a.zip", {"gone.txt": "The code is 4471."})
    bring(memory, tmp_path, capsys)
    archive.unlink()
    bring(memory, tmp_path, capsys)
    assert [text for text in current(memory) if "removed" not in text] == ["stays: The gate squeaks."]


def test_what_the_first_release_imported_gains_its_title_and_is_not_doubled(memory, tmp_path, capsys):
    path, old = (
        save(tmp_path / "Ines.md", "# Ines\n- Plays chess\n- Edits books\n- Has a cat"),
        ["Plays chess", "Edits books", "Has a cat"],
    )
    memory.post(
        "/v1/sources/notes", notes=[{"id": f"md-{at}", "content": text} for at, text in enumerate(old)]
    )
    cursor = {
        "stamp": "0",
        "revision": 1,
        "passages": [[digest(text), f"md-{at}"] for at, text in enumerate(old)],
    }
    memory.post("/v1/sources", name=f"markdown:{digest(str(path.resolve()))}", cursor=json.dumps(cursor))
    memory.delete("/v1/notes/md-1")
    memory.patch("/v1/notes/md-2", content="Has two cats")
    report = bring(memory, path, capsys)
    assert (report["stored"], report["updated"]) == (0, 1)
    assert {text: note["id"] for text, note in current(memory).items()} == {
        "Ines: Plays chess": "md-0",
        "Has two cats": "md-2",
    }


def test_an_upload_takes_the_same_readers_and_replaces_its_namesake(service, memory, tmp_path):
    later = datetime.now(UTC) + timedelta(days=1)
    with Client(service.url, namespace=memory.namespace) as client:
        manual = samples.kiln_manual(tmp_path / "窑炉.pdf")
        options = {"metadata": {"team": "ops"}, "tags": ["manual"], "expires_at": later}
        assert [client.add_document(manual, **options).stored for _ in range(2)] == [3, 0]
        assert (
            client.add_document(
                samples.kiln_manual(manual, 1260).read_bytes(), name="窑炉.pdf", **options
            ).stored
            == 1
        )
        [hit] = client.search("stoneware", filters={"metadata": {"team": "ops", "page": 2}}).hits
        assert ("1260" in hit.content, hit.source, hit.expires_at) == (
            True,
            "Kiln manual (窑炉.pdf), page 2",
            later,
        )
        with pytest.raises(InvalidRequest, match=r"scan\.pdf: it has no text"):
            client.add_document(samples.pdf(tmp_path / "scan.pdf", [[]]))


def test_an_upload_can_be_made_to_last_and_one_that_has_expired_can_come_again(service, memory):
    with Client(service.url, namespace=memory.namespace) as client:
        for expires_at in ("2001-01-01", "2999-01-01", None):
            client.add_document(b"The gate code is 4471.", name="gate.txt", expires_at=expires_at)
    assert [note["expires_at"] for note in current(memory).values()] == [None]


def test_several_files_come_in_one_form_and_a_bad_one_stops_no_other(service, memory):
    files = [("file", ("../plots.csv", samples.PLOTS)), ("file", ("a.pdf", b"%PDF-1.4"))]
    report = service.http.post("/v1/documents", params={"namespace": memory.namespace}, files=files).json()
    assert [(each["status"], each["kind"]) for each in report["files"]] == [
        ("read", "CSV"),
        ("skipped", None),
    ]
    assert memory.status()["notes"] == 3


def test_a_zip_that_unpacks_past_the_limit_is_refused_unread(service, memory, tmp_path):
    packed = zstandard.compress(b"\n" * 300_000_000, 1)
    archive = samples.zipped(tmp_path / "a.zip", {"../../up.txt": "Stays inside", "large.zst": packed})
    with Client(service.url, namespace=memory.namespace) as client:
        report = client.add_document(archive)
    assert [(each.file, each.status) for each in report.files[1:]] == [
        ("a.zip/large.zst", "skipped"),
        ("a.zip/up.txt", "read"),
    ]
    assert "limit" in report.files[1].reason


def test_a_message_list_that_is_sent_again_adds_only_its_new_turns(service, memory):
    def said(role, text):
        return {"role": role, "content": text}

    history = [*samples.MESSAGES, said("user", "yes")]
    with Client(service.url, namespace=memory.namespace) as client:
        first = client.add_messages(history, session="s", speaker="Ana")
        assert (first.stored, first.left_out) == (3, 4)
        history += [said("assistant", "Sure?"), said("user", "yes")]
        for sent, stored in (
            (history, 2),
            (history, 0),
            ([*history[-2:], said("assistant", f"Use {SECRET}")], 1),
        ):
            assert client.add_messages(sent, session="s", speaker="Ana").stored == stored
    rows = memory.cypher(
        "MATCH (n:Note {namespace: $namespace, session: 's'}) "
        "RETURN n.speaker AS who, n.content AS text ORDER BY n.position"
    )
    assert [tuple(row.values()) for row in rows][2:] == [
        ("Ana", "yes"),
        ("assistant", "Sure?"),
        ("Ana", "yes"),
        ("assistant", "Use [secret]"),
    ]


def test_a_list_needs_no_session_and_what_is_no_message_is_refused(service):
    memory = Memory(service)
    assert [memory.post("/v1/messages", messages=samples.MESSAGES[:end])["stored"] for end in (2, 6)] == [
        1,
        1,
    ]
    assert (
        "messages[0]"
        in memory.post("/v1/messages", expect=422, messages=[{"text": "Hi"}])["error"]["message"]
    )
