import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.language.keywords import read_gist
from notegrove.language.kin import is_common_noun, is_speakers_own, kin_beside, kin_of
from notegrove.language.names import left_over, resembles, without_article
from notegrove.language.text import sentence_around, whole_words


@pytest.mark.parametrize(
    ("name", "kin"),
    [
        ("Mum", "mother"),
        ("my big sister", "sister"),
        ("Ana's dad", "father"),
        ("我妈", "mother"),
        ("小李的老婆", "wife"),
        ("Sonia", None),
        ("Mason", None),
    ],
)
def test_kin_nouns(name, kin):
    assert (kin_of(name) and kin_of(name).name) == kin


def test_each_name_gets_the_noun_nearest_to_it():
    sentence = "my sister Ines and my brother Rui and my sister-in-law Eva"
    assert [kin_beside(name, sentence, "has_sibling", False).name for name in ("Ines", "Rui")] == [
        "sister",
        "brother",
    ]
    assert kin_beside("Eva", "my sister-in-law Eva", "has_sibling", False) is None


def test_whose_relative_it_is():
    assert [is_speakers_own(lead, "mum") for lead in ("and my ", "", "told ", "your ", "Ana's ", "她")] == [
        True
    ] * 3 + [False] * 3


def test_nouns_are_told_from_names_in_lower_case():
    assert is_common_noun("with a ", "friend") and is_common_noun("我有个", "同学")
    assert not is_common_noun("my friend ", "zeke") and not is_common_noun("my ", "Nora")


def test_forms_of_a_name():
    assert (left_over("Ines", "ines duarte"), left_over("Ine", "Ines Duarte")) == (("", "duarte"), None)
    assert left_over("小满", "陆小满") == ("陆", "")
    assert resembles("Kat", "Katarzyna") and not resembles("8 June", "18 June")
    assert [
        without_article(name) for name in ("The job runner", "the Atlas launch", "The Copper Kettle", "A4")
    ] == [*("job runner", "Atlas launch", "The Copper Kettle", "A4")]


@given(st.text("ab .。我\n", min_size=1, max_size=30), st.data())
def test_a_stretch_only_ever_widens(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    wide_start, wide_end = whole_words(text, start, end)
    assert 0 <= wide_start <= start and end <= wide_end <= len(text)
    assert text[start:end].strip() in sentence_around(text, start, end) in text


def test_a_documents_layout_makes_no_names():
    page = """# Getting Started

[![Build Status](https://example.org/badge.svg)](https://example.org)

**Note:** this works with Redis and was written by Ines Duarte. It raises a ValueError unless `Settings` is set.

Common Errors
-------------

* Add FastAPI to the list of the Client, since each client needs it.

```python
from Kettle import Boiler
```
"""
    assert read_gist(page).names == ["Redis", "Ines Duarte", "FastAPI"]
