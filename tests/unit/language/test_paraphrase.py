"""The rule that tells a repeat from a correction.

The pairs in tests/data are model-written and model-labelled. The rule has been tuned on both files, so
they guard against regressions; docs/benchmarks.md says what to expect of other pairs.
"""

import csv
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from notegrove.language.paraphrase import says_the_same

DATA = Path(__file__).parents[2] / "data"
FILES = ["pairs_first.tsv", "pairs_second.tsv"]

WORDS = """Ann Bob the a of to by and or not is was sent paid 's , . ? : - $ 3 1,000 twenty hundred million pm May
    Monday if so 王芳 把 被 了 的 给 和 、 在 是 两 万 十 点 半 月 号 昨天 发 ， 。"""
texts = st.text(max_size=60) | st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join)
two_names = st.permutations(["Ann", "Bob", "Priya", "Mark", "王芳", "李明", "张三", "李四"]).map(
    lambda names: names[:2]
)
# Each statement with its negation.
STATEMENTS = [
    ("{0} paid {1} {2} dollars.", "{0} didn't pay {1} {2} dollars."),
    ("{0} was paid by {1} {2} times.", "{0} was not paid by {1} {2} times."),
    ("On Monday, {0} sent {2} files to {1}.", "On Monday, {0} never sent {2} files to {1}."),
    ("{0} is {1}'s manager in team {2}.", "{0} isn't {1}'s manager in team {2}."),
    ("{0} has {2} cats and {1} has a dog.", "{0} has {2} cats and {1} has no dog."),
    ("{0}把{2}本书送给了{1}。", "{0}没把{2}本书送给{1}。"),
    ("{0}被{1}批评了{2}次。", "{0}没被{1}批评{2}次。"),
    ("{0}跟{1}借了{2}元。", "{0}没跟{1}借{2}元。"),
]
statements = st.sampled_from(STATEMENTS)
numbers = st.integers(-(10**6), 10**6)
thorough = settings(max_examples=300, deadline=None, database=None)


def pairs(name: str, label: str) -> list[tuple[str, str]]:
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        found = [(row["first"], row["second"]) for row in rows if row["label"] == label]
    assert found
    return found


@pytest.mark.parametrize("name", FILES)
def test_no_correction_is_dropped(name: str) -> None:
    assert [pair for pair in pairs(name, "correction") if says_the_same(*pair)] == []


@pytest.mark.parametrize("name", FILES)
def test_nine_in_ten_repeats_are_caught(name: str) -> None:
    repeats = pairs(name, "repeat")
    missed = [pair for pair in repeats if not says_the_same(*pair)]
    assert 10 * len(missed) <= len(repeats), missed


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Meet Ann tomorrow and Bob on Friday.", "Meet Ann on Friday and Bob tomorrow."),
        ("The meeting on Monday was cancelled.", "The meeting was cancelled on Monday."),
        ("A cat is an animal.", "An animal is a cat."),
        ("Ann manages Bob and Cy manages Di.", "Ann manages Cy and Bob manages Di."),
        ("Ann has lived in Rome.", "Ann lived in Rome."),
        ("Speed is 5 Mb.", "Speed is 5 MB."),
        ("The password is aB3x.", "The password is Ab3x."),
        ("Few people came.", "A few people came."),
        ("Stop the server. Run the migration.", "Run the migration. Stop the server."),
        ("Ann left on Monday. Bob arrived.", "Ann left. On Monday Bob arrived."),
        ("Call Mr Gray.", "Call Mr Grey."),
        ("张三周一值班，李四休息。", "张三值班，李四周一休息。"),
        ("他买了两支烟。", "他买了两条烟。"),
        ("不，要去。", "不要去。"),
        ("昨天的会议取消了。", "会议昨天取消了。"),
        ("晚上1点开会", "下午1点开会"),
        ("Ann got married.", "Ann was married."),
        ("The area is 10².", "The area is 102."),
        ("Timeout is 5m.", "Timeout is 5 meters."),
    ],
)
def test_a_lookalike_with_another_meaning_is_not_a_repeat(first: str, second: str) -> None:
    assert not says_the_same(first, second)


def test_long_texts_are_compared_up_to_case_and_spacing() -> None:
    text = "The build is green. " * 1_000
    assert says_the_same(text, text.upper().replace(" ", "  "))
    assert not says_the_same(text, text + "Not now.")


@seed(1)
@thorough
@given(texts, texts)
def test_any_texts_get_a_symmetric_and_reflexive_answer(first: str, second: str) -> None:
    assert says_the_same(first, second) == says_the_same(second, first)
    assert says_the_same(first, first)
    assert says_the_same(first, f" {first} ")


@seed(2)
@thorough
@given(st.lists(st.sampled_from(WORDS.split()), max_size=10), st.data())
def test_shuffled_words_get_a_symmetric_answer(words: list[str], data: st.DataObject) -> None:
    first, second = " ".join(words), " ".join(data.draw(st.permutations(words)))
    assert says_the_same(first, second) == says_the_same(second, first)


@seed(3)
@thorough
@given(statements, two_names, st.lists(numbers, min_size=2, max_size=2, unique=True))
def test_another_number_name_role_or_polarity_is_never_a_repeat(
    statement: tuple[str, str], names: list[str], amounts: list[int]
) -> None:
    (plain, negated), (one, other), (amount, new_amount) = statement, names, amounts
    original = plain.format(one, other, amount)
    assert not says_the_same(original, plain.format(one, other, new_amount))
    assert not says_the_same(original, plain.format("Zoe", other, amount))
    assert not says_the_same(original, plain.format(other, one, amount))
    assert not says_the_same(original, negated.format(one, other, amount))
