"""Who is meant, with the reader's proposals written out."""

from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.config.schema_file import load_schema
from notegrove.domain.proposals import SPEAKER, End, Proposal, Tie
from notegrove.domain.records import StoredEntity, StoredNote
from notegrove.evolve.facts.cast import Cast, Referent
from notegrove.evolve.facts.resolving import resolve
from notegrove.evolve.facts.times import lasting_date, stated_time
from notegrove.language.text import name_key

SCHEMA, NOW = load_schema(), datetime(2025, 6, 11, 9, tzinfo=UTC)


def person(words, lead=""):
    return End(words, "Person", lead)


def tie(source, relation, target, quote=""):
    return Tie(source, None, relation, target, None, quote, "earlier")


def resolved(text, *said, known=None, ties=()):
    """Each of `said` is a source, a relation and a target. A leading "-" ends it."""
    note = StoredNote(id="n", content=text, time=NOW, recorded_at=NOW, layer="message", speaker="Ana")
    proposals = [Proposal(s, r.lstrip("-"), t, text, 0.9, ended=r[0] == "-") for s, r, t in said]
    entities = {name_key(n): StoredEntity(n, name_key(n), n, kind, True) for n, kind in (known or {}).items()}
    cast = Cast(
        note,
        Referent("Ana", "Person"),
        proposals,
        SCHEMA,
        entities,
        dict.fromkeys(entities, "earlier"),
        list(ties),
    )
    facts = {
        (f.source.name, "-" * f.stance.startswith("ended") + f.relation, f.target.name) for f in resolve(cast)
    }
    return facts | {(merge.alias, "=", merge.into) for merge in cast.merges.values()}


ROME, SISTER = End("Rome", "Location"), person("sister", "my ")
IN_ROME = "my sister lives in Rome", (SISTER, "lives_in", ROME), (SPEAKER, "has_sibling", SISTER)
INES = tie("Ana", "has_sibling", "Ines", "my sister Ines")


def test_my_sister_is_the_one_who_is_known():
    assert ("Ines", "lives_in", "Rome") in resolved(
        *IN_ROME, ties=[INES, tie("Ana", "has_sibling", "Rui", "my brother Rui")]
    )


def test_one_of_two_sisters_gives_no_fact():
    assert resolved(*IN_ROME, ties=[INES, tie("Eva", "has_sibling", "Ana", "Eva, my other sister")]) == set()


def test_an_unnamed_relative_comes_with_the_tie_and_only_with_a_fact():
    assert resolved(*IN_ROME[:2]) == {("sister", "lives_in", "Rome"), ("Ana", "has_sibling", "sister")}
    assert resolved("my sister rang", IN_ROME[2]) == set()


def test_two_peoples_sisters_stay_apart():
    facts = resolved(*IN_ROME, known={"sister": "Person"}, ties=[tie("Ben", "has_sibling", "sister")])
    assert ("Ana's sister", "lives_in", "Rome") in facts


@pytest.mark.parametrize(
    "who", [person("sister", "your "), person("friend", "a "), person("she"), person("my colleague")]
)
def test_someone_who_cannot_be_told_gives_no_fact(who):
    assert resolved("…", (who, "lives_in", ROME)) == set()


def test_a_name_for_the_unnamed_sister_merges_the_two():
    named = SPEAKER, "has_sibling", person("Ines", "my sister ")
    unnamed = {"known": {"sister": "Person"}, "ties": [tie("Ana", "has_sibling", "sister")]}
    assert ("sister", "=", "Ines") in resolved("my sister Ines rang", named, **unnamed)
    assert resolved("my brother Ines rang", named, **unnamed) == {("Ana", "has_sibling", "Ines")}


@pytest.mark.parametrize(
    ("name", "known", "merged"),
    [
        ("Ines", ["Ines Duarte"], ("Ines", "=", "Ines Duarte")),
        ("Ines Duarte", ["Ines"], ("Ines", "=", "Ines Duarte")),
        ("小满", ["陆小满"], ("小满", "=", "陆小满")),
        ("Ines", ["Ines Duarte", "Ines Silva"], None),
        ("Ines", ["Ines", "Ines Duarte"], None),
        ("Duarte", ["Ines Duarte"], None),
        ("Ana Lund", ["Ana"], None),
    ],
)
def test_a_given_name_joins_its_only_full_name(name, known, merged):
    facts = resolved("…", (person(name), "lives_in", ROME), known=dict.fromkeys(known, "Person"))
    assert facts == {(name, "lives_in", "Rome"), merged} - {None}


def test_a_manager_is_not_the_sister_of_the_same_given_name():
    said = SPEAKER, "reports_to", person("Ines Duarte")
    assert resolved("…", said, known={"Ines": "Person"}, ties=[INES]) == {
        ("Ana", "reports_to", "Ines Duarte")
    }


@pytest.mark.parametrize(
    ("words", "known", "meant"),
    [
        ("the launch", ["Atlas launch"], "Atlas launch"),
        ("the launch", ["Atlas launch", "Heron launch"], "launch"),
        ("Atlas", ["Atlas launch"], "Atlas"),
        ("the Atlas project", ["Atlas"], "Atlas"),
    ],
)
def test_a_short_form_of_a_piece_of_work(words, known, meant):
    facts = resolved("…", (End(words, "Project"), "owned_by", SPEAKER), known=dict.fromkeys(known, "Project"))
    assert facts == {(meant, "owned_by", "Ana")}


def test_an_ending_finds_its_fact_by_a_nickname_in_either_direction():
    said = person("Kat"), "-has_partner", person("Olu")
    assert resolved("…", said, ties=[tie("Olu", "has_partner", "Katarzyna")]) == {
        ("Olu", "-has_partner", "Katarzyna")
    }


def test_no_allergy_ends_by_a_likeness():
    said = SPEAKER, "-allergic_to", End("peanuts", "Thing")
    assert resolved("…", said, ties=[tie("Ana", "allergic_to", "nuts")]) == {
        ("Ana", "-allergic_to", "peanuts")
    }


def test_a_new_partner_ends_the_old_one_whichever_way_that_was_stated():
    facts = resolved("…", (SPEAKER, "has_partner", person("Zoe")), ties=[tie("Olu", "has_partner", "Ana")])
    assert facts == {("Ana", "has_partner", "Zoe"), ("Olu", "-has_partner", "Ana")}


def test_nobody_is_the_partner_of_their_child():
    assert (
        resolved("…", (SPEAKER, "has_partner", person("Olu")), ties=[tie("Ana", "has_child", "Olu")]) == set()
    )


def test_what_is_unblocked_loses_all_its_blockers():
    ties = [tie("one", "blocks", "launch"), tie("two", "blocks", "launch"), tie("one", "blocks", "audit")]
    assert resolved("…", (None, "-blocks", End("launch", "Event")), ties=ties) == {
        ("one", "-blocks", "launch"),
        ("two", "-blocks", "launch"),
    }


@pytest.mark.parametrize(
    ("quote", "day"),
    [
        ("We moved to Bristol last month", date(2025, 5, 1)),
        ("I moved to Bristol on 3 March", date(2025, 3, 3)),
        ("I am in Bristol from 1 July", date(2025, 7, 1)),
        ("上个月搬到Bristol了", date(2025, 5, 1)),
        ("I live in Bristol and fly out next week", None),
        ("I moved to Bristol today", None),
        ("I live in Bristol", None),
    ],
)
def test_the_time_that_a_sentence_gives(quote, day):
    found = stated_time(quote, ["Bristol"], NOW)
    assert (found and found.date()) == day


@pytest.mark.parametrize(
    ("words", "yearly", "lasting"),
    [
        ("tomorrow", False, "12 June 2025"),
        ("tomorrow", True, "12 June"),
        ("Friday", False, "13 June 2025"),
        ("下周三", False, "2025年6月18日"),
        ("next month", False, "next month (July 2025)"),
        ("8 May", False, "8 May"),
    ],
)
def test_a_relative_date_becomes_one_that_stays_true(words, yearly, lasting):
    assert lasting_date(words, NOW.date(), yearly) == lasting


WORDS = st.sampled_from(
    ["sister", "husband", "mum", "son", "Ines", "Ines Duarte", "我妈", "Ana", "grandma", "."]
)
ENDS = st.just(SPEAKER) | st.builds(person, WORDS, st.sampled_from(["", "my ", "her "]))
RELATIONS = st.sampled_from(
    ["has_sibling", "has_partner", "has_child", "reports_to", "same_as", "-has_partner"]
)


@given(st.lists(st.tuples(ENDS, RELATIONS, ENDS), max_size=5))
def test_any_tangle_of_relatives_resolves_to_facts_between_two_people(said):
    facts = resolved("my sister Ines and her husband", *said, known={"Ines": "Person"}, ties=[INES])
    assert all(source != target for source, _, target in facts)


def test_an_ending_is_not_about_someone_with_a_similar_name():
    left = (person("Mark"), "-works_at", End("Acme", "Organization"))
    assert resolved("Mark left Acme", left, ties=[tie("Mary", "works_at", "Acme")]) == {
        ("Mark", "-works_at", "Acme")
    }
