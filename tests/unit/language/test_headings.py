import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.language.headings import capitalised_keys, heading_key
from notegrove.language.text import name_key


@pytest.mark.parametrize(
    ("content", "heading"),
    [
        ("Imre Dovan\nHe taught chemistry.", "Imre Dovan"),
        ("## The Salt Orchard\r\n\r\nA novel.", "Salt Orchard"),
        ("**Heron** \nOur billing service.", "Heron"),
        ("Mercury (planet)\nIt is small.", "Mercury"),
        ("Graz, Styria\nA city.", "Graz"),
        ("Sam Ode Jr.\nA pilot.", "Sam Ode Jr."),
        ("西湖\n在杭州。", "西湖"),
        ("Imre Dovan", None),
        ("Imre Dovan\n  \n", None),
        ("Hi Ana,\nhow are you?", None),
        ("We shipped it yesterday.\nAll went well.", None),
        ("My rent is 900.\nI pay monthly.", None),
        ("To do:\n- milk", None),
    ],
)
def test_a_heading_is_a_short_first_line_that_is_no_sentence(content, heading):
    assert heading_key(content) == (heading and name_key(heading))


NAMES = st.lists(st.from_regex(r"[A-Z][a-z]{3,8}", fullmatch=True), min_size=1, max_size=3).map(" of ".join)


@given(NAMES)
def test_a_sentence_that_names_a_heading_has_its_key(name):
    assert heading_key(f"{name}\nSome text.") in capitalised_keys(f"it was made by {name}, long ago")
