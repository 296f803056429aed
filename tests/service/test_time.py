"""Facts through time."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import Memory, fact

START = datetime(2020, 1, 1, tzinfo=UTC)
SINGLE_VALUED = {"owned_by"}
OPPOSED = {("blocks", "supports"), ("supports", "blocks")}
TRIPLES = [
    *(("Bug", "owned_by", name) for name in ("Ana", "Ben", "Cleo")),
    *(("Bug", relation, target) for relation in ("blocks", "supports") for target in ("Launch", "Demo")),
    ("Patch", "resolves", "Bug"),
]


def day(number):
    return None if number is None else (START + timedelta(number)).isoformat()


def reference(notes, at):
    """The facts that hold on one day, straight from the rules, with no intervals."""

    def superseded_on(note):
        return min((other["day"] for other in notes if other["supersedes"] == note["id"]), default=10**9)

    def asserts(note):
        return min(superseded_on(note), 10**9 if note["ends"] is None else note["ends"]) > note["day"]

    def ends(later, note):
        (source, relation, target), (other_source, other_relation, other_target) = note["fact"], later["fact"]
        if later["day"] < note["day"]:
            return False
        if later["fact"] == note["fact"]:
            stated = later["ends"]
            withdrawn = stated is None or superseded_on(later) <= max(stated, later["day"])
            return not withdrawn and at >= (stated if stated > note["day"] else later["day"])
        if later["day"] > at or not asserts(later):
            return False
        replaces = relation == other_relation and relation in SINGLE_VALUED
        opposes = target == other_target and (relation, other_relation) in OPPOSED
        resolves = (relation, other_relation, other_target) == ("blocks", "resolves", source)
        return resolves or (source == other_source and (replaces or opposes))

    return {
        note["fact"]
        for note in notes
        if asserts(note)
        and note["day"] <= at < superseded_on(note)
        and not any(ends(later, note) for later in notes)
    }


@st.composite
def stories(draw):
    days = draw(st.lists(st.integers(0, 12), min_size=2, max_size=8, unique=True))
    notes = [
        {
            "id": f"n{at}",
            "day": when,
            "fact": draw(st.sampled_from(TRIPLES)),
            "ends": draw(st.none() | st.none() | st.integers(0, 13)),
            "supersedes": draw(
                st.sampled_from([None] * 3 * at + [None] + [f"n{other}" for other in range(at)])
            ),
        }
        for at, when in enumerate(days)
    ]
    return (
        notes,
        draw(st.integers(0, len(notes))),
        draw(st.lists(st.sampled_from(notes), max_size=3, unique_by=str)),
    )


@settings(max_examples=15)
@given(stories())
def test_any_arrival_and_erasure_give_what_the_reference_model_gives(service, story):
    notes, cut, erased = story
    memory = Memory(service)
    sent = [
        fact(*n["fact"], day(n["day"]), day(n["ends"]), id=n["id"], supersedes=n["supersedes"]) for n in notes
    ]
    for batch in (*([note] for note in sent[:cut]), sent[cut:]):
        memory.add(*batch)
    for note in erased:
        memory.delete(f"/v1/notes/{note['id']}")
    kept = [note for note in notes if note not in erased]
    for at in range(14):
        assert memory.facts("Bug", as_of=day(at)) == reference(kept, at), at
    assert memory.facts("Bug") == reference(kept, 1000)


def test_event_time_decides_and_erasing_a_correction_revives_the_fact(memory):
    graz, oslo = memory.add(
        fact("Pia", "lives_in", "Graz", "2025-01-01"), fact("Pia", "lives_in", "Oslo", "2021-01-01")
    )
    assert memory.facts("Pia") == {("Pia", "lives_in", "Graz")}
    [then] = memory.graph("Pia", as_of="2022-06-01")["edges"]
    assert (then["target"], then["valid_to"], then["note_ids"]) == ("Oslo", "2025-01-01T00:00:00Z", [oslo])
    assert memory.ids("Where does Pia live?") == [graz, oslo]
    memory.delete(f"/v1/notes/{graz}")
    assert [(e["target"], e["valid_to"]) for e in memory.graph("Pia")["edges"]] == [("Oslo", None)]


def test_a_future_fact_shows_unless_it_waits_for_the_present_one(memory):
    memory.add(
        fact("Pia", "lives_in", "Oslo", "2021-01-01"),
        fact("Pia", "lives_in", "Graz", "2099-01-01"),
        fact("Pia", "prefers", "Tea", "2099-01-01"),
    )
    assert memory.facts("Pia") == {("Pia", "lives_in", "Oslo"), ("Pia", "prefers", "Tea")}


def test_unrelated_facts_do_not_retire_each_other(memory):
    stated = [
        ("Pia", "works_at", "Norvo"),
        ("Pia", "member_of", "Norvo book club"),
        ("Pia", "prefers", "Tea"),
        ("Pia", "prefers", "Olives"),
    ]
    memory.add(*(fact(*triple) for triple in stated))
    assert memory.facts("Pia") == set(stated)


def test_a_superseded_note_leaves_the_present_but_not_the_past(memory):
    [old] = memory.add({"content": "Standup is at nine.", "time": "2025-01-01"})
    [new] = memory.add({"content": "We now meet after lunch.", "time": "2025-06-01", "supersedes": old})
    assert memory.note(old)["superseded_by"] == new
    assert {"id": new, "type": "supersedes", "direction": "incoming", "reason": None} in memory.note(old)[
        "links"
    ]
    assert memory.ids("standup") == [new]
    assert memory.ids("standup", as_of="2025-03-01") == [old]
    assert memory.ids("standup", filters={"include_superseded": True}) == [old, new]
    assert "supersedes" in memory.patch(f"/v1/notes/{old}", expect=422, supersedes=[new])["error"]["message"]
    memory.patch(f"/v1/notes/{new}", supersedes=[])
    assert memory.ids("standup") == [old, new]
    assert "nobody" in memory.write({"content": "x", "supersedes": ["nobody"]})[0]["warnings"][0]


@pytest.mark.parametrize(
    ("first", "second"),
    [(("owned_by", "Ana"), ("owned_by", "Ben")), (("blocks", "Demo"), ("supports", "Demo"))],
)
def test_a_clash_waits_for_a_decision_which_can_be_undone(memory, first, second):
    _, clashing = memory.write(
        fact("Bug", *first, "2025-01-01T01:00+01:00"), fact("Bug", *second, "2025-01-01")
    )
    [conflict] = memory.get("/v1/conflicts")["conflicts"]
    assert clashing["conflicts"] == [conflict["id"]]
    assert [(conflict[side]["type"], conflict[side]["target"]) for side in ("existing", "candidate")] == [
        first,
        second,
    ]
    assert memory.facts("Bug") == {("Bug", *first)}
    for action, stands in (("accept", second), ("reject", first)):
        memory.post(f"/v1/conflicts/{conflict['id']}", action=action)
        assert memory.facts("Bug") == {("Bug", *stands)}
        assert memory.get("/v1/conflicts")["conflicts"] == []
    memory.post(f"/v1/conflicts/{conflict['id']}", expect=409, action="reject")
    assert len(memory.get("/v1/conflicts", status="rejected")["conflicts"]) == 1


def test_context_follows_a_handover_and_a_fix(memory):
    def lines(**options):
        return memory.context("What blocks the launch, and who owns that?", **options)["text"].splitlines()

    def facts(**options):
        return [
            line.removeprefix("[current fact] ").partition(" (")[0]
            for line in lines(**options)
            if "[current fact]" in line
        ]

    memory.add(
        fact(
            "Card bug",
            "blocks",
            "Atlas launch",
            "2025-01-01",
            content="The card bug blocks the Atlas launch.",
        ),
        fact("Ana", "owns", "Card bug", "2025-01-02", content="Ana takes it on."),
    )
    before = ["Card bug blocks Atlas launch", "Card bug owned by Ana"]
    assert facts() == before
    memory.add(fact("Card bug", "owned_by", "Ben", "2025-02-01", content="Handover to Ben."))
    assert facts() == ["Card bug blocks Atlas launch", "Card bug owned by Ben"]
    memory.add(fact("Retry patch", "resolves", "Card bug", "2025-03-01", content="Shipped the retry patch."))
    assert facts() == []
    assert "[2025-01-01] The card bug blocks the Atlas launch. (no longer true)" in lines()
    assert facts(as_of="2025-01-15") == before
