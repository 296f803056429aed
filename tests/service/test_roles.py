"""Who said a note decides what it counts for."""

import pytest


@pytest.mark.parametrize(
    ("sent", "role"),
    [
        ({}, "user"),
        ({"speaker": "Ana"}, "user"),
        ({"speaker": "Assistant"}, "assistant"),
        ({"speaker": "Support bot"}, "assistant"),
        ({"speaker": "tool"}, "tool"),
        ({"speaker": "system"}, "system"),
        ({"speaker": "Juniper", "role": "Assistant"}, "assistant"),
        ({"speaker": "Ai", "role": "user"}, "user"),
    ],
)
def test_a_role_is_stated_or_follows_from_the_speaker_and_outlasts_an_export(memory, sent, role):
    [note] = memory.add({"content": "The kiln is warm", **sent})
    assert memory.note(note)["role"] == memory.search("kiln")[0]["role"] == role
    assert memory.restored(memory.exported()).note(note)["role"] == role


def test_an_unknown_role_is_refused(memory):
    reply = memory.post("/v1/notes", expect=422, notes=[{"content": "Hello", "role": "narrator"}])
    assert "role" in reply["error"]["message"]


def test_no_fact_is_read_from_a_program_under_any_name(memory):
    [note] = memory.add({"content": "I live in Leeds.", "speaker": "Juniper", "session": "s"})
    memory.settle(900)
    assert memory.facts("Juniper") == {("Juniper", "lives_in", "Leeds")}
    memory.patch(f"/v1/notes/{note}", role="assistant")
    memory.settle()
    assert memory.facts("Juniper") == set()


def test_the_users_words_outweigh_the_assistants_unless_the_question_is_about_those(memory):
    own, advice = memory.add(
        {"content": "For the balcony I went with tomatoes.", "speaker": "user", "session": "a"},
        {
            "content": "Good plants to grow on a balcony are thyme and chard.",
            "speaker": "assistant",
            "session": "b",
        },
    )
    assert memory.ids("Which plants do I grow on my balcony?")[0] == own
    assert memory.ids("What did you suggest I grow on the balcony?")[0] == advice
