"""Plain sentences, the real reader, and what becomes of the facts."""

import json

import pytest

from benchmarks import context
from benchmarks.datasets import read_story
from benchmarks.facts import STORIES, score
from benchmarks.service import Api
from harness import fact, triple, wait_for

LEEDS = {"content": "I live in Leeds.", "speaker": "Ana", "session": "a", "time": "2024-01-10T09:00:00Z"}
BRISTOL = LEEDS | {
    "content": "We've finally unpacked in Bristol.",
    "session": "b",
    "time": "2024-06-10T09:00:00Z",
}


def say(memory, *turns, speaker="Ana", session="chat"):
    """Returns the notes' ids once they are read."""
    ids = memory.add(
        *({"content": t, "speaker": speaker, "session": session} if isinstance(t, str) else t for t in turns)
    )
    memory.settle(900)  # the first reading waits for the base model
    return ids


def homes(memory, **options):
    return {target for _, _, target in memory.facts("Ana", rel="lives_in", **options)}


def test_a_move_ends_the_old_home_and_both_keep_their_evidence(memory):
    leeds, bristol = say(memory, LEEDS, BRISTOL)
    [edge] = memory.graph("Ana", rel="lives_in")["edges"]
    assert (edge["target"], edge["note_ids"], edge["quote"]) == ("Bristol", [bristol], BRISTOL["content"])
    assert edge["reader"].startswith("notegrove-reader") and 0.7 <= edge["confidence"] <= 1
    assert homes(memory, as_of="2024-03-01") == {"Leeds"}
    context = memory.context("Where do I live?")["text"]
    assert "lives in Bristol (since 2024-06-10; read from a note below)" in context
    assert BRISTOL["content"] in context
    assert leeds in memory.ids("Leeds") and memory.note(leeds)["superseded_by"] is None
    assert [triple(each) for each in memory.note(leeds)["read_facts"]] == [("Ana", "lives_in", "Leeds")]


def test_a_change_counts_from_the_time_that_the_text_gives(memory):
    say(memory, LEEDS, BRISTOL | {"content": "I moved to Bristol in March."})
    assert (homes(memory, as_of="2024-02-20"), homes(memory, as_of="2024-04-01")) == ({"Leeds"}, {"Bristol"})


def test_editing_or_erasing_a_note_brings_back_what_it_ended(memory):
    _, moved = say(memory, LEEDS, BRISTOL)
    memory.patch(f"/v1/notes/{moved}", content="We've finally unpacked in Cardiff.")
    assert "Bristol" not in homes(memory)
    memory.settle()
    assert homes(memory) == {"Cardiff"}
    memory.delete(f"/v1/notes/{moved}")
    assert homes(memory) == {"Leeds"} and "cardiff" not in memory.stored_text()


def test_an_old_note_that_arrives_late_is_ended_by_what_came_after(memory):
    say(memory, BRISTOL | {"content": "I quit my job today."})
    say(memory, LEEDS | {"content": "I work at Norvo."})
    assert memory.facts("Ana") == set()
    assert memory.facts("Ana", as_of="2024-03-01") == {("Ana", "works_at", "Norvo")}


@pytest.mark.parametrize(
    "second", ["I also work at Corner Books on Saturdays.", "I also work at Corner Books."]
)
def test_a_second_job_ends_nothing_and_a_new_one_does(memory, second):
    say(memory, "I work at Norvo.", second)
    assert {target for *_, target in memory.facts("Ana")} == {"Norvo", "Corner Books"}
    say(memory, "I started my new job at Halden Freight this morning.")
    assert {target for *_, target in memory.facts("Ana")} == {"Halden Freight", "Corner Books"}


def test_a_home_that_is_stated_again_in_the_same_words_holds_again(memory):
    say(memory, "I live in Leeds.", "I live in Bristol.", session=None)
    assert memory.write({"content": "I live in Leeds.", "speaker": "Ana"})[0]["status"] == "duplicate"
    memory.settle()
    assert homes(memory) == {"Leeds"}


@pytest.mark.parametrize("later", ["I live in Bristol now.", "I don't live in Leeds any more."])
def test_a_supplied_fact_stands_until_the_reading_is_accepted(memory, later):
    say(memory, fact("Ana", "lives_in", "Leeds", "2024-01-01"), later)
    [conflict] = memory.get("/v1/conflicts")["conflicts"]
    assert homes(memory) == {"Leeds"} and conflict["candidate"]["quote"] == later
    memory.post(f"/v1/conflicts/{conflict['id']}", action="accept")
    assert "Leeds" not in homes(memory)


def test_a_rejection_outlasts_edits_backups_and_later_notes_and_can_be_undone(memory):
    _, moved = say(memory, LEEDS, BRISTOL)
    [claim] = memory.post("/v1/facts/reject", source="ana", type="lives_in", target="bristol")["ids"]
    assert homes(memory) == {"Leeds"}
    memory.patch(f"/v1/notes/{moved}", content=f"{BRISTOL['content']} What a week.")
    say(memory, "I live in Bristol.")
    assert homes(memory) == homes(memory.restored(memory.exported())) == {"Leeds"}
    assert len(memory.get("/v1/conflicts")["conflicts"]) == 1
    memory.post(f"/v1/conflicts/{claim}", action="accept")
    assert homes(memory) == {"Bristol"}
    memory.post("/v1/facts/reject", expect=404, source="Leeds", type="lives_in", target="Ana")


def test_a_misread_ending_can_be_rejected(memory):
    say(memory, "I work at Norvo.", "I quit my job today.")
    memory.post("/v1/facts/reject", source="Ana", type="works_at", target="Norvo", ends=True)
    assert memory.facts("Ana") == {("Ana", "works_at", "Norvo")}


def test_three_notes_join_a_launch_to_its_blockers_owner_and_a_handover_changes_that(memory):
    def owner(**options):
        paths = {
            name: memory.graph("Atlas launch", path_to=name, **options)["path"] for name in ("Ines", "Marek")
        }
        return {name: [edge["type"] for edge in path] for name, path in paths.items() if path}

    texts = (
        "The Atlas launch depends on the billing migration.",
        "The tax rounding bug is blocking the billing migration.",
        "Ines owns the tax rounding bug.",
        "Ines has handed the tax rounding bug over to Marek.",
    )
    notes = [
        {"content": text, "session": f"s{at}", "time": f"2025-0{at}-01"} for at, text in enumerate(texts, 1)
    ]
    route = ["depends_on", "blocks", "owned_by"]
    say(memory, *notes[:3])
    assert owner() == {"Ines": route}
    say(memory, notes[3])
    assert (owner(), owner(as_of="2025-03-15")) == ({"Marek": route}, {"Ines": route})


def test_a_sister_a_given_name_and_a_full_name_are_one_until_unmerged(memory):
    say(memory, "My sister lives in Porto.", session="a")
    say(memory, "My sister Ines Duarte is a nurse.", session="b")
    say(memory, "Ines is allergic to walnuts.", session="c")
    walnuts, porto = ("Ines Duarte", "allergic_to", "walnuts"), ("Ines Duarte", "lives_in", "Porto")
    assert {walnuts, porto, ("Ana", "has_sibling", "Ines Duarte")} <= memory.facts("Ines")
    export = memory.exported()
    assert memory.restored(export).exported().split("\n")[2:] == export.split("\n")[2:]
    memory.post("/v1/entities/unmerge", entity="Ines")
    say(memory, "Ines is vegan.", session="d")
    assert {relation for _, relation, _ in memory.facts("Ines")} == {"allergic_to", "follows_diet"}


def test_a_name_from_an_earlier_turn_goes_when_that_turn_is_erased(memory):
    named, _ = say(
        memory, "Quillon is coming to dinner on Friday.", "He's allergic to shellfish, by the way."
    )
    assert memory.facts("shellfish") == {("Quillon", "allergic_to", "shellfish")}
    memory.delete(f"/v1/notes/{named}")
    assert "quillon" not in memory.stored_text()
    memory.settle()
    assert memory.facts("shellfish") == set()


def test_a_name_goes_with_the_only_note_that_gave_it(memory):
    texts = "My sister lives in York.", "My sister Quillon is a nurse.", "My sister works at Norvo."
    ids = [say(memory, text, session=text)[0] for text in texts]
    assert memory.facts("Norvo") == {("Quillon", "works_at", "Norvo")}
    memory.delete(f"/v1/notes/{ids[1]}")
    assert "quillon" not in memory.stored_text()
    memory.settle()
    assert memory.facts("Norvo") == {("sister", "works_at", "Norvo")}


def test_a_rejection_outlasts_an_edit_of_the_turn_that_gave_the_name(memory):
    named, _ = say(
        memory, "Quillon is coming to dinner on Friday.", "He's allergic to shellfish, by the way."
    )
    memory.post("/v1/facts/reject", source="Quillon", type="allergic_to", target="shellfish")
    memory.patch(f"/v1/notes/{named}", content="Quillon is coming to dinner on Sunday.")
    memory.settle()
    assert memory.facts("shellfish") == set()
    memory.delete(f"/v1/notes/{named}")
    assert "quillon" not in memory.stored_text()


def test_rejecting_a_partner_brings_back_the_one_before_and_holds_either_way(memory):
    say(memory, "My wife Ana is away this week.", speaker="Bob", session="a")
    say(memory, "My husband Carl is cooking tonight.", session="b")
    memory.post("/v1/facts/reject", source="Carl", type="has_partner", target="Ana")
    say(memory, "My wife Ana is asleep.", speaker="Carl", session="c")
    assert [{source, target} for source, _, target in memory.facts("Ana")] == [{"Ana", "Bob"}]


def test_a_merge_that_was_undone_stays_undone_when_its_note_is_read_again(memory):
    text = "Heron, our billing service, runs on Postgres."
    [note] = say(memory, text)

    def aliases():
        return [alias for entity in memory.get("/v1/entities")["entities"] for alias in entity["aliases"]]

    [alias] = aliases()
    memory.post("/v1/entities/unmerge", entity=alias)
    memory.patch(f"/v1/notes/{note}", content=f"{text} Just so you know.")
    memory.settle()
    assert aliases() == []


def test_erasing_a_person_spares_notes_that_only_have_the_short_name_as_a_word(memory):
    say(memory, "Mark Chen works at Norvo.", "Mark lives in Oslo.")
    [other] = say(memory, "Please mark the invoice as paid.", session="other")
    assert other not in memory.delete("/v1/entities/Mark Chen")["note_ids"]
    assert "oslo" not in memory.stored_text()


def test_erasing_a_sister_spares_what_others_say_of_theirs(memory):
    say(memory, "My sister lives in Porto.", "My sister Ines is a nurse.")
    [other] = say(memory, "I should ring my sister.", speaker="Ben", session="other")
    assert other not in memory.delete("/v1/entities/Ines")["note_ids"]
    assert "porto" not in memory.stored_text()


def test_what_asserts_nothing_gives_nothing(memory):
    say(memory, "I live in Paris and work at Norvo.", speaker="assistant")
    say(memory, "Ben lives in Oslo.", speaker="tool")
    for at, text in enumerate(
        (
            *("sushi", "Do you live in Leeds?", "I wish I lived in Lisbon.", "要是能住在大理就好了"),
            "Write a story in which Captain Orla lives in Galway and works as a smuggler.",
            "This came by mail:\n> I work at Halden Freight and live in Oslo.",
        )
    ):
        say(memory, text, session=str(at))
    assert memory.status()["relations"] == 0


def test_chinese_and_long_notes_are_read_and_i_is_the_user(memory):
    say(
        memory,
        "The weather was mild, and nothing much happened. " * 120 + "I am allergic to penicillin.",
        speaker=None,
    )
    say(memory, "我住在杭州，对花生过敏", speaker=None)
    assert {target for *_, target in memory.facts("user")} == {"penicillin", "杭州", "花生"}


def test_a_new_turn_is_read_before_an_imports_backlog(memory):
    memory.add(*({"content": f"Clerk {at} lives in Graz.", "session": str(at)} for at in range(250)))
    memory.add(LEEDS)
    wait_for(lambda: homes(memory), 900)
    assert any(job["kind"] == "read" for job in memory.get("/v1/jobs", limit=1000)["jobs"])
    memory.delete(f"/v1/namespaces/{memory.namespace}")


def test_the_profile_puts_rules_and_allergies_first_and_changes_only_with_them(memory):
    rule = {"content": "Give prices in euros.", "layer": "rule", "pinned": True}
    ids = say(
        memory,
        "I love jazz.",
        LEEDS,
        "I'm allergic to walnuts.",
        rule,
        {"content": "Be brief.", "layer": "rule"},
    )
    profile = memory.post("/v1/profile")
    assert profile["text"].split("\n")[1:-1] == [
        "[rule] Give prices in euros.",
        *("[fact] Ana allergic to walnuts", "[fact] Ana lives in Leeds", "[fact] Ana likes jazz"),
    ]
    assert profile["note_ids"] == ids[3::-1] and len(profile["facts"]) == 3
    say(memory, "Thanks!", "As I said, I live in Leeds.")
    assert memory.post("/v1/profile", subject="ana")["text"] == profile["text"]
    short = memory.post("/v1/profile", max_tokens=32)
    assert short["tokens"] <= 32 and "walnuts" in short["text"] and "jazz" not in short["text"]
    assert memory.post("/v1/profile", subject="Nobody")["subject"] is None


def test_the_profile_is_of_the_first_speaker_even_while_nothing_is_known_of_them(memory):
    say(memory, "hi")
    say(memory, "I'm allergic to walnuts.", speaker="Bob")
    assert memory.post("/v1/profile")["facts"] == []


def test_a_story_in_each_language_is_read_and_its_questions_get_their_context(service):
    for name in ("shop_owner", "zh_sales_rep"):
        api, path = Api(service.url), STORIES / f"{name}.json"
        namespace = api.load((story := read_story(path)).notes)
        scores = context.score(api, story, namespace)
        assert all(scores["none"]) and sum(scores["changed"]) >= 3 and sum(scores["implied"]) >= 1
        right, found = score(api, json.loads(path.read_text(encoding="utf-8")), namespace)
        assert sum(right) >= 0.75 * len(right) and sum(found) >= 0.6 * len(found)
