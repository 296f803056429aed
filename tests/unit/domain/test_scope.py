import operator
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.domain.records import StoredNote
from notegrove.domain.scope import metadata_condition, scope

NOW = datetime(2025, 5, 1, tzinfo=UTC)
NUMBERS = st.integers(-9, 9) | st.floats(-1e300, 1e300)
BOUNDS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


def passes(held, wanted, key="k"):
    note = StoredNote(id="i", content="c", time=NOW, recorded_at=NOW, layer="event", metadata={"k": held})
    return any(
        low <= token <= high
        for token in scope("n", note).split()
        for low, high in metadata_condition("n", key, wanted)
    )


@given(NUMBERS, st.dictionaries(st.sampled_from(list(BOUNDS)), NUMBERS, min_size=1))
def test_a_range_of_tokens_is_the_range_of_numbers(held, bounds):
    assert passes(held, bounds) == all(BOUNDS[name](held, bound) for name, bound in bounds.items())


@pytest.mark.parametrize(
    ("held", "wanted", "outcome"),
    [
        (3, 3.0, True),
        (3, "3", False),
        (True, 1, False),
        (True, {"gte": 0}, False),
        (2**60, 2**60 + 1, False),
        (None, None, True),
        ("Ops", "ops", False),
        (["ops", "web"], ["db", "web"], True),
        ("2025-03-01T23:30:00Z", {"lte": "2025-03-01"}, True),
        ("2025-03-01T23:30:00Z", {"gt": "2025-03-01"}, False),
        ("2025-03-01T23:30:00-02:00", {"gte": "2025-03-02"}, True),
        ("2025-03-01", {"gte": 0}, False),
    ],
)
def test_what_equals_and_what_lies_in_a_range(held, wanted, outcome):
    assert passes(held, wanted) == outcome


def test_a_nested_value_is_named_with_dots():
    assert passes({"owners": [{"name": "Ana"}]}, "Ana", "k.owners.name")
