"""Filters on metadata, notes that expire, several namespaces at once, and erasing by filter."""

import json
import time
from datetime import UTC, datetime, timedelta

import pytest

from harness import Memory, fact, wait_for
from notegrove import Client

TICKETS = {
    "a": {"team": "ops", "rank": 1, "due": "2025-03-01T10:00:00Z", "labels": ["disk", "night"]},
    "b": {"team": "web", "rank": 3, "due": "2025-04-01", "owner": {"name": "Ana"}},
    "c": {"team": 'o"ps) OR *', "rank": 5.5},
    "d": {},
}


def file_tickets(memory):
    memory.add(
        *(
            {
                "id": name,
                "content": f"Ticket {name} is about the disk",
                "session": "s",
                "role": "tool",
                "metadata": held,
            }
            for name, held in TICKETS.items()
        )
    )
    return memory


@pytest.fixture(scope="module")
def tickets(service):
    return file_tickets(Memory(service))


@pytest.mark.parametrize(
    ("wanted", "ids"),
    [
        ({"team": "ops"}, "a"),
        ({"team": ["ops", "web"]}, "ab"),
        ({"team": 'o"ps) OR *'}, "c"),
        ({"rank": {"gte": 3}}, "bc"),
        ({"rank": {"gt": 1, "lt": 5.5}}, "b"),
        ({"due": {"lte": "2025-03-01"}}, "a"),
        ({"labels": "night", "rank": 1}, "a"),
        ({"owner.name": "Ana"}, "b"),
        ({"team": "ops", "rank": 3}, ""),
    ],
)
def test_search_context_lists_and_a_dry_run_agree_on_a_filter(tickets, wanted, ids):
    filters = {"metadata": wanted}
    listed = tickets.get("/v1/notes", metadata=json.dumps(wanted))["notes"]
    assert sorted(tickets.ids("disk", filters=filters)) == sorted(note["id"] for note in listed) == list(ids)
    assert sorted(tickets.context("disk ticket", filters=filters, track_hits=False)["note_ids"]) == list(ids)
    assert sorted(tickets.post("/v1/erase", filters=filters, dry_run=True)["note_ids"]) == list(ids)


@pytest.mark.parametrize(
    "wanted",
    [{"a": {"near": 1}}, {"a": []}, {"a": {"gt": 1, "lt": "2025-01-01"}}, {"a": {"gt": "soon"}}, "team"],
)
def test_a_filter_that_makes_no_sense_is_refused(memory, wanted):
    reply = memory.post("/v1/search", expect=422, query="x", filters={"metadata": wanted})
    assert "filters.metadata" in reply["error"]["message"]


def test_a_rare_match_is_found_among_many_nearer_notes_and_a_common_one_too(memory):
    common = {"session": "s", "role": "tool", "metadata": {"team": "web"}}
    memory.add(*({"content": f"Disk {at} is full", **common} for at in range(320)))
    rare = memory.add(
        *(
            {"content": text, "role": "tool", "metadata": {"team": "ops"}}
            for text in ("Lunch at noon", "Buy oats")
        )
    )
    assert set(memory.ids("the disk is full", filters={"metadata": {"team": "ops"}})) == set(rare)
    found = memory.search("storage", filters={"metadata": {"team": "web"}})
    assert [hit["metadata"]["team"] for hit in found] == ["web"] * 10
    memory.delete(f"/v1/namespaces/{memory.namespace}")


def test_erasing_by_filter_takes_superseded_notes_too_and_needs_a_filter(service, memory):
    file_tickets(memory).add({"id": "e", "content": "Closed", "supersedes": "a"})
    with Client(service.url, namespace=memory.namespace) as client:
        assert [note.id for note in client.list_notes(filters={"metadata": {"rank": 3}}).notes] == ["b"]
        assert sorted(client.forget_matching({"metadata": {"rank": {"lte": 3}}}).note_ids) == ["a", "b"]
    for filters in ({}, {"include_superseded": True}, {"session": [], "until": "2999-01-01"}):
        memory.post("/v1/erase", expect=422, filters=filters)
    assert sorted(memory.ids("ticket")) == ["c", "d", "e"]


def soon(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def test_from_its_expiry_no_read_returns_a_note_or_what_was_made_from_it(memory):
    [note] = memory.add(fact("Zqxana", "lives_in", "Oslo", expires_at=soon(3600)))
    memory.add("Tea is at four")
    assert note in memory.ids("Zqxana") and memory.facts("Oslo")
    memory.patch(f"/v1/notes/{note}", expires_at=soon(0.2))
    time.sleep(0.2)
    assert memory.facts("Oslo") == set()
    memory.get(f"/v1/notes/{note}", expect=404)
    assert "zqxana" not in (memory.exported() + memory.stored_text()).lower()
    assert memory.status()["notes"] == 1


def test_a_sweep_erases_it_with_no_request(memory):
    memory.add({"content": "The code is zqx4471", "expires_at": soon(0.5)})
    wait_for(lambda: "zqx4471" not in memory.stored_text(), 30, "the sweep")


def test_a_lasting_note_is_no_repeat_of_one_that_expires_and_an_export_keeps_the_expiry(memory):
    expiring, _ = memory.add(
        {"content": "The gate is locked", "expires_at": soon(3600)}, "The gate is locked"
    )
    assert (
        memory.restored(memory.exported()).note(expiring)["expires_at"]
        == memory.note(expiring)["expires_at"]
        is not None
    )


def test_a_backup_does_not_bring_back_what_was_made_from_a_turn_that_has_expired(memory):
    memory.add({"content": "We decided to use zqxvault.", "session": "s", "expires_at": "2999-01-01"})
    memory.post("/v1/sessions/end", session="s")
    memory.settle()
    assert memory.status()["notes"] > 1
    copy = memory.restored(memory.exported().replace("2999-01-01", "2001-01-01"), records_at_once=1)
    assert copy.status()["notes"] == 0


def test_namespaces_are_searched_together_and_each_hit_names_its_own(service):
    own, team = Memory(service), Memory(service)
    own.add(
        {"id": "x", "content": "I park in bay 12"}, "Watched a film about submarines", "The film was dull"
    )
    team.add({"id": "x", "content": "The car park closes at nine"}, "Sprint review is on Friday")
    with Client(service.url) as client:
        both = {"namespaces": [own.namespace, team.namespace]}
        hits = client.search("When does the car park close?", top_k=2, explain=True, **both).hits
        assert [(hit.namespace, hit.id) for hit in hits] == [(team.namespace, "x"), (own.namespace, "x")]
        assert all(sum(hit.explain.signals.values()) == pytest.approx(hit.score, abs=0.01) for hit in hits)
        context = client.context("park", **both)
    assert {(note.namespace, note.id) for note in context.notes} == {
        (own.namespace, "x"),
        (team.namespace, "x"),
    }
    assert "bay 12" in context.text and "closes at nine" in context.text
    own.post("/v1/search", expect=422, query="park", **both)
