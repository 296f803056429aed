import pytest


@pytest.mark.parametrize("name", ["File", "Name", "OpenClaw", "True", "Noted"])
def test_field_names_and_the_services_own_words_hold_no_name(memory, name):
    memory.add(
        {"content": "Buy oats", "metadata": {"file": "list.md", "seen": True}, "entities": ["Bo"]},
        {"content": "Hello", "session": "s", "key": f"openclaw:{'a1' * 10}"},
    )
    own = memory.add({"content": "This is our cat", "entities": [name]})
    memory.settle()
    assert memory.delete(f"/v1/entities/{name}")["note_ids"] == own


def test_a_name_goes_wherever_it_stands(memory):
    places = [
        {"metadata": {"to": ["Hi\nAna"]}},
        {"session": "Ana"},
        {"key": "Ana"},
        {"id": "Ana-4"},
        {"tags": ["ＡＮＡ"]},
    ]
    places.append({"entities": [{"name": "Bo", "aliases": ["Ana’s brother"]}]})
    memory.post("/v1/sources/notes", notes=[{"content": "Marked", "id": "Ana-6"}])
    memory.add({"content": "Ana called", "entities": ["Ana"]}, {"content": "Gone before", "id": "Ana-5"})
    memory.add(*({"content": f"Item {at}", **place} for at, place in enumerate(places)))
    memory.delete("/v1/notes/Ana-5")
    memory.settle()
    assert memory.delete("/v1/entities/Ana")["notes"] == 8
    assert "ana" not in memory.stored_text() + memory.exported().lower()
    assert memory.get("/v1/audit", id="Ana-5")["entries"][0]["action"] == "note.erased"


def test_an_apostrophe_of_any_shape_is_found_and_a_neighbour_only_loses_its_tag(memory):
    [pump] = memory.add("The garden pond pump is noisy")
    memory.settle()
    memory.add("o’neil fixed the garden pond pump", {"content": "A gift", "context": "for O’Neil"})
    memory.add({"content": "He called", "entities": ["O'Neil"]})
    memory.settle()
    assert "o'neil" in memory.note(pump)["tags"]
    memory.delete("/v1/entities/O'Neil")
    memory.settle()
    assert [note["id"] for note in memory.get("/v1/notes")["notes"]] == [pump]
    assert "neil" not in memory.stored_text()


def test_the_revisions_that_stay_keep_their_own_words(memory):
    [note_id] = memory.add("First words")
    for edit in ({"outcome": "ask Zofia"}, {"content": "Second words", "outcome": None}):
        memory.patch(f"/v1/notes/{note_id}", **edit)
    memory.add({"content": "She called", "entities": ["Zofia"]})
    memory.delete("/v1/entities/Zofia")
    history = memory.get(f"/v1/notes/{note_id}/history")["revisions"]
    assert [(each["content"], each["outcome"]) for each in history] == [("First words", None)]
