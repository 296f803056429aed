from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.domain.records import StoredNote
from notegrove.providers.reader.tokens import OTHERS, OWN
from notegrove.providers.reader.windows import windows
from training import lines

NOW = datetime(2025, 1, 1, tzinfo=UTC)


def note(content, speaker="Ana"):
    return StoredNote(
        id=speaker, content=content, speaker=speaker, time=NOW, recorded_at=NOW, layer="message"
    )


@given(
    st.lists(
        st.sampled_from(["I live in Leeds. ", "我住在杭州。", "word ", "x" * 90, "\n"]), max_size=80
    ).map("".join)
)
def test_windows_are_short_and_leave_no_word_out(text):
    cut = [window.text for window in windows(note(text), [])]
    assert "".join("".join(cut).split()) == "".join(text.split())
    assert all(len(each) <= 350 for each in cut)


def test_code_and_quoted_lines_are_not_read():
    text = "She wrote:\n> I live in Oslo\nAnd this:\n```\nI work at Acme\n```\nI am vegan."
    assert "".join(window.text for window in windows(note(text), [])).split() == [
        "She",
        "wrote:",
        "And",
        "this:",
        "I",
        "am",
        "vegan.",
    ]


def test_the_first_window_follows_the_turns_before_and_the_next_follows_it():
    first, second = windows(note("It rained all day. " * 30), [note("Hello"), note("Hi", "assistant")])
    assert [(turn.segment, turn.note_id) for turn in first.earlier] == [(OWN, "Ana"), (OTHERS, "assistant")]
    assert [turn.text for turn in second.earlier] == [first.text] and second.goes_on


def test_every_training_line_parses_and_none_is_on_both_sides():
    trained_on, held_out = lines.load()
    assert len(trained_on) > 15 * len(held_out) > 10_000
    assert {line.turns[-1].text for line in trained_on}.isdisjoint(line.turns[-1].text for line in held_out)


def test_a_line_counts_its_mentions_across_turns():
    line = lines.parse("Is {Ines|Person} well? || she left {Acme|Organization}\t-1 works_at 2; -I works_at ?")
    assert [turn.text for turn in line.turns] == ["Is Ines well?", "she left Acme"]
    assert line.facts == [("-", 0, "works_at", 1), ("-", "I", "works_at", "?")]


@pytest.mark.parametrize("labels", ["I lives_in 2", "I works_at 1", "I lives_in ?", "I adores 1"])
def test_a_wrong_label_is_refused(labels):
    with pytest.raises(ValueError):
        lines.parse(f"in {{Leeds|Location}}\t{labels}")
