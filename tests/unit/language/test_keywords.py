import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.language.keywords import MOST_KEYWORDS, MOST_NAMES, keyword_key, read_gist


@pytest.mark.parametrize(
    ("text", "keywords", "names"),
    [
        ("I adopted a greyhound from the shelter in Lisbon.", {"greyhound", "shelter"}, ["Lisbon"]),
        ("Hey Ben! Pia works at Norvo Labs.", {"Pia", "Norvo Labs"}, ["Pia", "Norvo Labs"]),
        ("Tomatoes need water on Monday.", {"tomatoes", "water"}, []),
        ("We rewrote Zoë's parser in C++.", {"parser"}, ["Zoë", "C++"]),
        ("我的猫叫团子。", {"猫", "团子"}, ["团子"]),
        ("我们把数据库迁移到了PostgreSQL。", {"数据库"}, ["PostgreSQL"]),
    ],
)
def test_keywords_and_names(text, keywords, names):
    gist = read_gist(text)
    assert keywords <= set(gist.keywords)
    assert gist.names == names


@pytest.mark.parametrize("text", ["", "?!", "Wow, that sounds really great! Thanks, Mel!", "好的，谢谢！"])
def test_small_talk_has_no_keywords(text):
    assert read_gist(text).keywords == []


def test_forms_of_one_word_share_a_key():
    assert keyword_key("Gardens") == keyword_key("garden")


WORDS = [
    "Ana",
    "Ben's",
    "hey",
    "the",
    "garden",
    "C#",
    "猫叫",
    "团子",
    "ねこ",
    "İ",
    "ß",
    "X" * 70,
    "长" * 70,
    *" ,.:'\n",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=8), max_size=60), st.sampled_from(["", " "]))
def test_any_text_gives_a_few_short_distinct_labels(pieces, separator):
    gist = read_gist(separator.join(pieces))
    assert len(gist.keywords) <= MOST_KEYWORDS and len(gist.names) <= MOST_NAMES
    assert len(set(map(keyword_key, gist.keywords))) == len(gist.keywords)
    assert all(label.strip() and len(label) <= 200 for label in gist.keywords + gist.names)
