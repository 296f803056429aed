import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.language.restating import without_question


@pytest.mark.parametrize(
    ("question", "answer", "kept"),
    [
        ("What did Ana buy at the fair?", "Ana bought a kite at the fair.", "a kite"),
        ("What did Ana buy at the car show?", "Ana bought car seats.", "car seats"),
        ("When was the boiler repaired?", "The boiler was repaired on 4 March 2025.", "4 March 2025"),
        ("When did Ana leave?", "Ana left before noon.", "before noon"),
        ("Why is Tom moving?", "Tom is moving because of his job.", "because of his job"),
        ("What is Ana's shoe size?", "Ana's shoe size is not 38.", "not 38"),
        ("How did Ana feel about her team?", "Ana felt proud of her team.", "proud of her team"),
    ],
)
def test_the_words_of_the_question_are_cut(question, answer, kept):
    assert without_question(answer, question) == kept


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What does Ana eat?", "Ana does not eat meat."),
        ("What did Ana buy?", "Tom bought a kite."),
        ("What did Ana buy?", "Ana bought."),
        ("Did Ana buy a kite?", "Ana bought a ball."),
        ("Which does Ana take, tea or coffee?", "Ana takes tea with milk."),
        ("What is Project Lantern called now?", "Project Lantern Two"),
        ("小林买了什么？", "小林买了风筝。"),
    ],
)
def test_any_other_answer_stays_whole(question, answer):
    assert without_question(answer, question) == answer


WORDS = ["Ana", "buy", "bought", "the", "kite", "at", "fair", "not", "never", "is", ",", "?", "风筝"]
PHRASES = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)


@given(PHRASES, PHRASES)
def test_what_is_kept_is_a_piece_of_the_answer_with_all_that_the_question_did_not_say(asked, said):
    question, answer = f"What did Ana buy {asked}", f"Ana bought {said}"
    kept = without_question(answer, question)
    assert kept
    assert kept in answer
    assert all(
        word in kept
        for word in ("kite", "fair", "not", "never", "风筝")
        if word in said and word not in asked
    )
