import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.domain.decay import Decay


def test_decay_follows_the_formula():
    decay = Decay(half_life_by_event_type={"plan": 10})
    assert (
        decay.factor("fix", 30, 0, 0) == decay.factor("plan", 10, 0, 0) == decay.factor(None, 90, 0, 0) == 0.5
    )
    assert decay.factor(None, 90, 4, 15) == pytest.approx(0.5 * (1 + 1.6094 * 0.08 * 0.75), abs=1e-4)


@given(st.floats(-1e6, 1e6), st.floats(0, 1e6), st.integers(0, 10**9), st.floats(-1e3, 1e3))
def test_decay_is_bounded_and_only_hits_hold_it_back(age, later, hits, idle):
    factor = Decay().factor
    assert (
        0.15
        <= factor(None, age + later, hits, idle)
        <= factor(None, age, hits, idle)
        <= factor(None, age, hits + 1, idle)
        <= 1
    )
