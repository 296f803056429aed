import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.domain.history import joining


def after(known, sent):
    start, repeated = joining(known, sent)
    return [*known[:start], *sent[repeated:]] if sent[repeated:] else known


@given(st.lists(st.sampled_from("ab"), min_size=2), st.lists(st.integers(2, 30)))
def test_the_whole_history_at_any_length_adds_only_its_new_turns(turns, lengths):
    known = []
    for length in lengths:
        before, known = len(known), after(known, turns[:length])
        assert known == turns[: max(before, length)]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 3))))
def test_a_window_or_only_the_new_turns_join_at_the_end(steps):
    known = []
    for repeated, new in steps:
        whole = [*known, *(f"turn {len(known) + at}" for at in range(new))]
        known = after(known, whole[max(0, len(known) - repeated) :])
        assert known == whole


@pytest.mark.parametrize(
    ("sent", "then"),
    [("ax", "abcdax"), ("a", "abcda"), ("abx", "abx"), ("bcx", "abcx"), ("acdx", "abcdx"), ("scdx", "abcdx")],
)
def test_a_word_said_again_is_new_and_a_rewritten_or_trimmed_history_adds_only_its_end(sent, then):
    assert after(list("abcd"), list(sent)) == list(then)
