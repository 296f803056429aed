from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from notegrove.domain.candidates import Candidate, Stated
from notegrove.domain.intent import UNKNOWN_INTENT
from notegrove.domain.lines import excerpt, note_line
from notegrove.domain.question import Question
from notegrove.language.reading import read_query
from notegrove.language.text import count_tokens, sentences, terms

NOW = datetime(2025, 5, 1, tzinfo=UTC)
WORDS = st.sampled_from(["kiln", "glaze", "ferry", "late", "again", "the", "harbour", "窑炉"])
SENTENCES = st.lists(
    st.lists(WORDS, min_size=1, max_size=15).map(lambda w: " ".join(w) + "."), min_size=1, max_size=25
)


def note(content, **fields):
    return Candidate("id", 1.0, "", "", content, NOW, **fields)


@given(SENTENCES, st.sets(WORDS, max_size=3))
def test_an_excerpt_has_every_asked_word_and_only_the_notes_own_sentences(said, words):
    question = Question(read_query(" ".join(words), NOW.date()), UNKNOWN_INTENT, {}, NOW)
    content, asked = " ".join(said), set(question.reading.terms)
    quoted = excerpt(note(content), question, 40)
    assert asked.intersection(terms(quoted)) == asked.intersection(terms(content))
    remaining = iter(said)
    assert all(sentence in remaining for sentence in sentences(quoted.replace("…", "")))


@given(st.text(min_size=1), st.text(min_size=1, max_size=8), st.integers(60, 200))
def test_a_note_is_one_line_within_its_budget_and_keeps_its_mark(content, target, budget):
    line = note_line(note(content, stated=[Stated("Ana", "lives_in", target, True, content)]), budget=budget)
    assert len(line.splitlines()) == 1 and count_tokens(line) <= budget and "no longer true" in line
