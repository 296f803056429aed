import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.language.restating import only_echoes, without_restatement


@pytest.mark.parametrize(
    ("question", "answer", "short"),
    [
        ("When did Pia fix the boiler?", "Pia fixed the boiler on 4 March 2025.", "4 March 2025"),
        ("When did Pia fix the boiler?", "Pia fixed the boiler before Easter.", "before Easter"),
        ("When did Pia fix the boiler?", "Pia did not fix the boiler.", None),
        ("What does Pia's cat eat?", "Pia's cat doesn't eat fish.", "doesn't eat fish"),
        ("Who fixed the boiler?", "Pia fixed the boiler.", None),
        ("Who is older, Pia or Tom?", "Pia is older than Tom by two years.", None),
        ("Did Pia fix the boiler?", "Pia fixed the boiler twice.", None),
        ("Which Norvo firm hired Pia?", "Pia was hired by Norvo Labs.", None),
        ("小林住在哪里？", "小林住在杭州。", None),
    ],
)
def test_an_answer_loses_only_a_start_that_repeats_the_question(question, answer, short):
    assert without_restatement(answer, question) == (short or answer)


@given(*[st.lists(st.sampled_from(["Pia", "fixed", "the", "not", "boiler", "Oslo."])).map(" ".join)] * 2)
def test_what_is_kept_is_the_end_of_the_answer_with_its_negation(answer, question):
    short = without_restatement(answer, question)
    assert answer.removesuffix(".").endswith(short.removesuffix("."))
    assert short.count("not") == answer.count("not")


def test_an_echo_is_no_answer_unless_the_question_offers_it():
    assert only_echoes("the boiler", "Who fixed the boiler?")
    assert not only_echoes("Pia", "Who fixed the boiler?")
    assert not only_echoes("Pia", "Who fixed it, Pia or Tom?")
    assert not only_echoes("no", "Who fixed the boiler?")
