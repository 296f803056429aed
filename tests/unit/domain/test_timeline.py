from datetime import UTC, datetime, timedelta
from functools import cache

from hypothesis import given
from hypothesis import strategies as st

from notegrove.config.schema_file import load_schema
from notegrove.domain.claims import Claim
from notegrove.domain.timeline import build_timeline

load_schema_once = cache(load_schema)


def test_a_model_that_repeats_a_users_fact_still_cannot_close_it():
    said = [("Oslo", False), ("Oslo", True), ("Graz", True)]
    claims = [
        Claim(str(at), "note", "lives_in", city, datetime(2020 + at, 1, 1, tzinfo=UTC), generated=generated)
        for at, (city, generated) in enumerate(said)
    ]
    timeline = build_timeline(claims, {}, load_schema())
    assert [(interval.target, interval.valid_to) for interval in timeline.intervals] == [("Oslo", None)]
    assert timeline.pending == {"2": "0"}


DAYS = st.integers(1, 6).map(lambda day: datetime(2020, 1, day, tzinfo=UTC))


@given(st.lists(st.tuples(DAYS, st.sampled_from("ab"), st.none() | DAYS), max_size=8))
def test_a_fact_holds_exactly_while_one_of_its_claims_does(said):
    claims = [
        Claim(str(at), "n", "lives_in", city, time, end, sequence=at)
        for at, (time, city, end) in enumerate(said)
    ]
    timeline = build_timeline(claims, {}, load_schema_once())
    heard = [claim for claim in claims if claim.id not in timeline.pending]
    standing = [claim for claim in heard if not claim.valid_to or claim.valid_to > claim.time]

    def holds(claim, day):
        stated = [
            other.valid_to if other.valid_to > claim.time else other.time
            for other in heard
            if other.target == claim.target and other.valid_to and other.time >= claim.time
        ]
        rivals = [
            other.time for other in standing if other.target != claim.target and other.time > claim.time
        ]
        return claim.time <= day and all(day < end for end in stated + rivals)

    for day in (datetime(2020, 1, number, 12, tzinfo=UTC) for number in range(1, 7)):
        edges = {
            i.target
            for i in timeline.intervals
            if i.valid_from <= day and (not i.valid_to or day < i.valid_to)
        }
        assert edges == {claim.target for claim in standing if holds(claim, day)}


def test_the_work_grows_in_step_with_the_claims():
    def comparisons(count):
        class City(str):
            __hash__ = str.__hash__

            def __ne__(self, other):
                compared.append(other)
                return str.__ne__(self, other)

        compared, start = [], datetime(2020, 1, 1, tzinfo=UTC)
        claims = [Claim(str(at), "n", "lives_in", City("Oslo"), start + timedelta(at)) for at in range(count)]
        build_timeline(claims, {}, load_schema_once())
        return len(compared)

    assert comparisons(500) <= 12 * comparisons(50)
