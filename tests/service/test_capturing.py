"""What reaches the memory without anyone choosing it, and what models send to tools."""

import json
import secrets

import pytest

from harness import Memory
from toolbox import call, data, layer, talk

TOKEN = "ghp_" + "a1B2c3" * 6
EVENING_IN_LOS_ANGELES = 1770780600000


@pytest.fixture
def capture(service):
    def send(*texts, **fields):
        messages = [{"role": "user", "content": text, "timestamp": EVENING_IN_LOS_ANGELES} for text in texts]
        body = {"agent_id": secrets.token_hex(4), "session_id": "s", "messages": messages, **fields}
        reply = service.http.post("/v1/openclaw/capture", json=body).raise_for_status().json()
        return reply, Memory(service, reply["namespace"])

    return send


def test_a_captured_secret_is_masked_and_one_stored_on_purpose_is_not(capture):
    reply, memory = capture(f"Use {TOKEN} for the staging bot")
    assert TOKEN.lower() not in memory.stored_text()
    assert reply["masked_secrets"] == 1
    assert memory.search("staging bot")[0]["content"] == "Use [secret] for the staging bot"
    assert memory.note(memory.add(f"Keep {TOKEN}")[0])["content"] == f"Keep {TOKEN}"


@pytest.mark.parametrize(
    ("stamp", "zone"), [("[Tue 2026-02-10 19:30 PST] ", {}), ("", {"time_zone": "America/Los_Angeles"})]
)
def test_a_captured_turn_is_of_the_users_day(capture, stamp, zone):
    _, memory = capture(f"{stamp}I saw the dentist yesterday", **zone)
    assert (
        "[2026-02-10] user: I saw the dentist yesterday (yesterday = 9 February 2026)"
        in memory.context("dentist")["text"]
    )


def test_an_imported_state_folder_has_the_users_day_no_secret_and_no_dream(run, memory, tmp_path):
    message = {"role": "user", "content": f"My token is {TOKEN}", "timestamp": EVENING_IN_LOS_ANGELES}
    start, end = (f"<!-- openclaw:dreaming:light:{edge} -->" for edge in ("start", "end"))
    files = {
        "openclaw.json": json.dumps({"agents": {"defaults": {"userTimezone": "America/Los_Angeles"}}}),
        "agents/main/sessions/a.jsonl": json.dumps({"type": "message", "message": message}) + "\n",
        "workspace/memory/2026-02-09.md": f"- Booked the ferry.\n## Light Sleep\n{start}\n- Candidate: x\n{end}\n",
        "workspace/memory/dreaming/light/2026-02-10.md": "- Candidate: Booked the ferry.",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    printed = run("import", str(tmp_path)).out
    assert [(note["content"], note["time"]) for note in memory.get("/v1/notes")["notes"]] == [
        ("My token is [secret]", "2026-02-10T19:30:00-08:00"),
        ("Booked the ferry.", "2026-02-09T00:00:00Z"),
    ]
    assert "masked secrets: 1" in printed


def test_only_people_have_preferences(memory):
    programs = ["Assistant", "AI", "agent", "Bot", "MODEL", "Support bot"]
    talk(
        memory,
        "s",
        [
            *((name, "I prefer Vim. You must never use tabs.") for name in programs),
            ("Ai Ling", "I prefer tea."),
        ],
    )
    data(memory, "reflect_memory")
    assert [rule["content"] for rule in layer(memory, "rule")] == [
        "Respect this preference: Ai Ling: I prefer tea."
    ]


@pytest.mark.parametrize("entities", ["Ines, Tomas", '["Ines","Tomas"]'])
def test_lists_and_objects_may_come_as_text(memory, entities):
    spelt = {"relations": "Ines|works_at|Foxglove, Inc.", "entity_types": '{"Ines": "Person"}'}
    note = memory.note(
        data(memory, "store_event", summary="They met", entities=entities, **spelt)["event_id"]
    )
    assert [(each["name"], each["type"]) for each in note["entities"]] == [
        ("Ines", "Person"),
        ("Tomas", None),
        ("Foxglove, Inc.", None),
    ]


def test_a_blank_optional_argument_is_not_given(memory):
    assert data(memory, "store_event", summary="The kiln cools", event_type="", entities=" ")
    assert data(memory, "search_memory", query="kiln cools", top_k="", fusion_mode="")
    assert not call(memory, "query_graph", entity="")["success"]


def test_the_tools_publish_no_bounds(service):
    assert (
        "maxLength" not in (published := service.http.get("/v1/tools").text) and "maxItems" not in published
    )
