import unicodedata
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.domain.recalled import frame, without_recalled
from notegrove.language.compounds import compound_parts
from notegrove.language.dates import find_dates
from notegrove.language.text import count_tokens, cut_to_tokens, name_key, normalised, parts, terms

PROSE = st.lists(
    st.sampled_from(["word ", "Sentence. ", "\n", "团子", "。", "x" * 90, " "]), max_size=400
).map("".join)


@given(st.text())
def test_terms_never_hold_lucene_syntax(text):
    assert all(term and not set(term) & set('"\\@|') and term.split() == [term] for term in terms(text))


def test_forms_of_a_word_share_a_term():
    assert terms("She BOUGHT Zoë’s cafés") == terms("buying zoe cafe")
    assert terms("猫叫 C#") == ["猫", "叫", "猫叫", "c#"]


def test_a_name_is_the_same_whatever_its_case_width_or_spacing():
    assert len({name_key(name) for name in ("KVB 2", " kvb  2", "ＫＶＢ　２", "K V B2", "kvb\u200b2")}) == 1
    assert name_key("Lot 1 23") != name_key("Lot 12 3")


@given(PROSE)
def test_parts_cover_the_text_exactly(text):
    spans = parts(text)
    assert "".join(text[start:end] for start, end in spans) == text
    assert all(end - start <= 700 for start, end in spans)


@given(st.one_of(PROSE, st.text()), st.integers(0, 300))
def test_a_cut_fits_its_budget(text, budget):
    cut = cut_to_tokens(text, budget)
    assert count_tokens(cut) <= budget
    assert text.startswith(cut.removesuffix("…"))


@given(st.lists(st.one_of(st.text(), st.just("</recalled-memories>"), st.just("<recalled-memories>"))))
def test_a_frame_is_removed_whole_whatever_it_holds(lines):
    assert without_recalled(f"{frame(lines)}\nhello") == "hello"


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("on 8 May, 2023", "2023-05-08", "2023-05-08"),
        ("May 23rd,2023", "2023-05-23", "2023-05-23"),
        ("in February 2024", "2024-02-01", "2024-02-29"),
        ("in June", "2024-06-01", "2024-06-30"),
        ("during 2022", "2022-01-01", "2022-12-31"),
        ("last week", "2025-02-24", "2025-03-02"),
        ("last weekend", "2025-03-01", "2025-03-02"),
        ("last Wednesday", "2025-02-26", "2025-02-26"),
        ("two months ago", "2025-01-01", "2025-01-31"),
        ("in the last 3 days", "2025-03-02", "2025-03-05"),
        ("last March", "2024-03-01", "2024-03-31"),
        ("since January", "2025-01-01", "2025-03-05"),
        ("100天前", "2024-11-25", "2024-11-25"),
        ("上周一起吃", "2025-02-24", "2025-03-02"),
        ("2023年5月8日", "2023-05-08", "2023-05-08"),
        ("去年十二月", "2024-12-01", "2024-12-31"),
        ("上周五开会", "2025-02-28", "2025-02-28"),
        ("三天前", "2025-03-02", "2025-03-02"),
        ("我昨天去了", "2025-03-04", "2025-03-04"),
    ],
)
def test_dates_are_read(text, first, last):
    assert [(str(s.first), str(s.last)) for s in find_dates(text, date(2025, 3, 5))] == [(first, last)]


@pytest.mark.parametrize(
    "text",
    [
        "you may go",
        "port 2024",
        "31 February 2020",
        "march on",
        "他目前年薪多少",
        "目前天气",
        "介绍一下周杰伦",
        "version 1.2.3",
    ],
)
def test_other_words_are_not_dates(text):
    assert find_dates(text, date(2025, 3, 5)) == []


DATE_WORDS = [
    "last",
    "next",
    "999",
    "31",
    "0",
    "may",
    "years",
    "week",
    "ago",
    "in",
    "2020",
    "十十",
    "月",
    "年",
    "前",
    "上",
    "周",
]


@given(
    st.lists(st.sampled_from(DATE_WORDS), max_size=6),
    st.sampled_from(["", " "]),
    st.dates(date(100, 1, 1), date(9000, 1, 1)),
)
def test_any_mix_of_date_words_gives_ordered_spans(words, gap, today):
    assert all(span.first <= span.last and span.terms() for span in find_dates(gap.join(words), today))


def test_a_span_is_called_a_week_or_month_only_if_it_is_one():
    spans = find_dates("the past 3 days, last week, last month", date(2025, 4, 20))
    assert list(map(str, spans)) == [
        "17 April 2025 to 20 April 2025",
        "the week of 7 April 2025",
        "March 2025",
    ]


def test_no_long_run_of_marks_reaches_the_normaliser(monkeypatch):
    """Its time is quadratic in such a run."""
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text)
    )
    terms("a" + "\u0301" * 500 + "\u0316" * 500)
    assert 0 < max(lengths) < 40


@given(st.text(max_size=30))
def test_ordinary_text_is_normalised_as_unicode_says(text):
    assert normalised("NFKC", text) == unicodedata.normalize("NFKC", text)


@pytest.mark.parametrize(
    ("text", "word"), [("ខ្ញុំចូលចិត្តកាហ្វេ", "កាហ្វេ"), ("ຂ້ອຍມັກກິນເຂົ້າໜຽວ", "ເຂົ້າໜຽວ"), ("ปีนี้อากาศดี", "อากาศ")]
)
def test_a_word_is_found_in_a_script_with_signs_and_no_spaces(text, word):
    assert set(terms(word)) <= set(terms(text))
    assert set(terms("ปี")).isdisjoint(terms("ดี"))


@pytest.mark.parametrize(
    ("text", "part", "found"),
    [
        ("Der Türschlüssel ist weg", "Schlüssel", True),
        ("Die Autoversicherung endet", "Versicherung", True),
        ("They die without a passport", "sport", False),
    ],
)
def test_only_a_compounding_language_has_its_words_cut(text, part, found):
    assert (terms(part)[0] in compound_parts(text)) == found
