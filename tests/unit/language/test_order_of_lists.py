import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.language.paraphrase import says_the_same

SENTENCES = [
    "The lock code is {}, {} and {}",
    "Dial {}, {} and {}",
    "{}, {} and {} is the code",
    "She visited {}, {} and {}",
    "顺序是{}、{}和{}",
]


@pytest.mark.parametrize("items", [["12", "7", "30"], ["Oslo", "Rome", "Lyon"]])
@given(st.sampled_from(SENTENCES), st.permutations(range(3)))
def test_a_list_in_another_order_is_no_repeat(items, sentence, order):
    reordered = [items[at] for at in order]
    assert says_the_same(sentence.format(*items), sentence.format(*reordered)) == (reordered == items)


@pytest.mark.parametrize("sentence", ["Press {} and {}", "The score was {} and {}"])
def test_two_numbers_keep_their_order(sentence):
    assert not says_the_same(sentence.format(3, 5), sentence.format(5, 3))
