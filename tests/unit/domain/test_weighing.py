from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notegrove.config.schema_file import load_schema
from notegrove.domain.claims import Claim
from notegrove.domain.timeline import build_timeline

SCHEMA = load_schema()


def month(number):
    return datetime(2024, number, 1, tzinfo=UTC)


def read(at, target, stance="holds", **fields):
    return {"time": month(at), "target": target, "stance": stance, "generated": True, **fields}


def supplied(at, target, **fields):
    return {"time": month(at), "target": target, **fields}


def timeline(relation, *said):
    claims = [Claim(str(at), f"n{at}", relation, sequence=at, **fields) for at, fields in enumerate(said)]
    return build_timeline(claims, {}, SCHEMA)


def held(relation, *said):
    intervals = timeline(relation, *said).intervals
    return {(i.target, i.valid_from.month, i.valid_to and i.valid_to.month) for i in intervals}


@pytest.mark.parametrize("relation", ["lives_in", "works_at"])
@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ([read(1, "a"), read(6, "b")], {("a", 1, 6), ("b", 6, None)}),
        ([read(6, "b"), read(1, "a")], {("a", 1, 6), ("b", 6, None)}),
        ([read(1, "a"), read(6, "b", since=month(4))], {("a", 1, 4), ("b", 4, None)}),
        ([read(1, "a"), read(6, "b", since=month(8))], {("a", 1, 8), ("b", 8, None)}),
        ([read(5, "a"), read(6, "b", since=month(4))], {("a", 5, 6), ("b", 6, None)}),
        ([read(1, "a"), read(6, "a", "ended", since=month(3))], {("a", 1, 3)}),
        ([read(6, "self", "ended_unnamed"), read(1, "a")], {("a", 1, 6)}),
        ([read(1, "a"), read(6, "b", "ended")], {("a", 1, None)}),
        ([read(1, "a"), read(3, "a", "ended"), read(6, "a")], {("a", 1, 3), ("a", 6, None)}),
        ([read(1, "a"), read(6, "b"), read(6, "self", "ended_unnamed")], {("a", 1, 6), ("b", 6, None)}),
        ([read(1, "a"), supplied(6, "b")], {("a", 1, 6), ("b", 6, None)}),
        ([supplied(1, "a", valid_to=month(3)), read(6, "b")], {("a", 1, 3), ("b", 6, None)}),
        ([supplied(1, "a"), read(6, "b", accepted=9)], {("a", 1, 6), ("b", 6, None)}),
        ([read(1, "a"), read(6, "b", rejected=True)], {("a", 1, None)}),
        ([read(1, "a"), read(6, "a", "ended", rejected=True)], {("a", 1, None)}),
    ],
)
def test_a_change_ends_the_earlier_fact(relation, said, expected):
    assert held(relation, *said) == expected


def test_a_second_job_ends_nothing_then_or_later():
    said = read(1, "main"), read(2, "side", "also"), read(3, "main"), read(4, "side")
    assert held("works_at", *said) == {("main", 1, None), ("side", 2, None)}
    assert held("works_at", *said, read(5, "new")) == {("main", 1, 5), ("side", 2, None), ("new", 5, None)}


def test_supplied_employers_stand_side_by_side():
    assert held("works_at", supplied(1, "a"), supplied(2, "b"), read(3, "a")) == {
        ("a", 1, None),
        ("b", 2, None),
    }


def test_an_ending_with_no_name_leaves_two_pets_alone():
    assert held("has_pet", read(1, "a"), read(2, "b"), read(3, "self", "ended_unnamed")) == {
        ("a", 1, None),
        ("b", 2, None),
    }


@pytest.mark.parametrize("later", [read(6, "b"), read(6, "a", "ended"), read(6, "self", "ended_unnamed")])
def test_what_would_end_a_supplied_fact_waits(later):
    assert timeline("works_at", supplied(1, "a"), later).pending == {"1": "0"}


@pytest.mark.parametrize(
    "said",
    [
        [supplied(3, "a"), read(1, "b", since=month(4))],
        [supplied(1, "a", valid_to=month(6)), read(8, "b", since=month(3))],
        [supplied(1, "a"), read(8, "b"), supplied(2, "a", note_until=month(3))],
        [supplied(1, "a"), read(8, "b"), supplied(1, "b")],
    ],
)
def test_a_reading_waits_wherever_it_would_cut_into_a_supplied_fact(said):
    assert "1" in timeline("lives_in", *said).pending
    assert held("lives_in", *said) == held("lives_in", said[0], *said[2:])


def test_a_rejected_fact_that_is_read_again_waits():
    again = timeline("likes", read(1, "a", rejected=True), read(2, "a"))
    assert (again.intervals, again.pending) == ([], {"1": "0"})


def test_a_rule_that_a_reader_sets_off_ends_only_read_facts():
    claims = [Claim("0", "n", "blocks", **supplied(1, "a")), Claim("1", "n", "blocks", **read(1, "b"))]
    intervals = build_timeline(claims, {}, SCHEMA, {"blocks": [month(3)]}).intervals
    assert {(each.target, each.valid_to) for each in intervals} == {("a", None), ("b", month(3))}


MONTHS, TARGETS = st.integers(1, 6), st.sampled_from("abc")
READ = st.builds(
    read,
    MONTHS,
    TARGETS,
    st.sampled_from(["holds", "holds", "also", "ended", "ended_unnamed"]),
    since=st.none() | MONTHS.map(month),
)
SUPPLIED = st.builds(supplied, MONTHS, TARGETS, valid_to=st.none() | MONTHS.map(month))
RELATIONS = st.sampled_from(["lives_in", "works_at", "likes"])


def holding(intervals, number):
    return {target for target, start, end in intervals if start <= number < (end or 13)}


@settings(max_examples=400)
@given(RELATIONS, st.lists(SUPPLIED, max_size=3), st.lists(READ, max_size=6))
def test_no_reading_takes_anything_from_a_supplied_fact(relation, given_by_caller, readings):
    alone, together = held(relation, *given_by_caller), held(relation, *given_by_caller, *readings)
    assert all(holding(alone, number) <= holding(together, number) for number in range(1, 8))


@given(st.lists(SUPPLIED | READ, max_size=8))
def test_a_single_valued_relation_never_has_two_targets(said):
    assert all(len(holding(held("lives_in", *said), number)) <= 1 for number in range(1, 8))


@given(RELATIONS, st.lists(READ, max_size=6, unique_by=lambda fields: fields["time"]), st.randoms())
def test_the_order_of_arrival_does_not_matter(relation, said, random):
    said = [fields | {"since": None} for fields in said]
    assert held(relation, *said) == held(relation, *random.sample(said, len(said)))
