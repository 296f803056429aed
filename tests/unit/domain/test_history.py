from hypothesis import given
from hypothesis import strategies as st

from notegrove.domain.history import joining


def after(known, sent):
    start, repeated = joining(known, sent)
    return [*known[:start], *sent] if sent[repeated:] else known


@given(st.lists(st.sampled_from("ab")), st.lists(st.integers(0, 30)))
def test_the_whole_history_at_any_length_adds_only_its_new_turns(turns, lengths):
    known = []
    for length in lengths:
        assert joining(known, turns[:length]) == (0, min(len(known), len(turns[:length]))) or length <= len(
            known
        )
        before, known = len(known), after(known, turns[:length])
        assert known == turns[: max(before, length)]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 3))))
def test_a_window_or_only_the_new_turns_join_at_the_end(steps):
    known = []
    for repeated, new in steps:
        whole = [*known, *(f"turn {len(known) + at}" for at in range(new))]
        known = after(known, whole[max(0, len(known) - repeated) :])
        assert known == whole


def test_a_word_that_was_said_before_is_a_new_turn_and_a_rewritten_end_a_branch():
    assert joining(["hi", "ready?", "yes", "sure?"], ["yes", "good"]) == (4, 0)
    assert joining(["hi", "one", "more"], ["hi", "two"]) == (0, 1)
