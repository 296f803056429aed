"""Conversations in order, and context without the turns that a model still sees."""

import base64
import json

import pytest

from harness import Memory
from notegrove import Client, NotFound

PORTS = [
    f"The {name} database listens on port {6540 + at}." for at, name in enumerate(("blue", "red", "green"))
]


def test_turns_of_one_time_keep_their_order_and_a_late_one_takes_its_place(service, memory):
    said = [f"Turn {at}." for at in range(12)]
    ids = memory.add(
        *({"content": text, "session": "a", "role": "tool", "time": "2025-03-02"} for text in said[1:])
    )
    memory.add({"content": said[0], "session": "a", "time": "2025-03-01", "source": "A title"})
    memory.add({"content": "Other.", "session": "b", "time": "2025-04-01"})
    client = Client(service.url, namespace=memory.namespace)
    assert [turn.content for turn in client.turns("a").turns] == said
    page = client.turns("a", around=ids[6], limit=5)
    assert ([turn.content for turn in page.turns], page.offset, page.total) == (said[5:10], 5, 12)
    assert client.turns("a", offset=99).turns == []
    with pytest.raises(NotFound):
        client.turns("c")

    first = client.conversations(limit=1)
    [older] = client.conversations(cursor=first.next_cursor).conversations
    assert (first.conversations[0].session, older.title, older.opening, older.turns) == (
        "b",
        "A title",
        said[0],
        12,
    )
    assert (older.began_at.day, older.ended_at.day) == (1, 2)

    newest, cursor = [], None
    while cursor or not newest:
        listed = client.list_notes(limit=5, cursor=cursor, filters={"session": "a", "layer": "message"})
        newest, cursor = newest + [note.content for note in listed.notes], listed.next_cursor
    assert newest == said[::-1]
    released = base64.urlsafe_b64encode(json.dumps(["2025-03-01T12:00:00Z", "x"]).encode()).decode()
    assert [note.content for note in client.list_notes(cursor=released).notes] == said[:1]


@pytest.fixture(scope="module")
def ports(service):
    memory = Memory(service)
    places = zip(PORTS, ("old", "now", "now"), ("2025-03-01", "2025-03-02", "2025-03-03"), strict=True)
    memory.add(*({"content": text, "session": session, "time": day} for text, session, day in places))
    return memory


@pytest.mark.parametrize(
    ("seen", "recalled"),
    [({}, 1), ({"turns": 2}, 1), ({"turns": 1}, 2), ({"since": "2025-03-03"}, 2), ({"turns": 0}, 3)],
)
def test_context_holds_only_what_is_out_of_sight(ports, seen, recalled):
    context = ports.context("Which ports do the databases listen on?", in_sight={"session": "now", **seen})
    assert [text for text in PORTS if text in context["text"]] == PORTS[:recalled]
    assert all(note["line"] in context["text"].split("\n") for note in context["notes"])
