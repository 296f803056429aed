"""An agent gets what is true now and bears on the task, and nothing else."""

import pytest

from harness import Memory, fact
from toolbox import data

DIARY = {
    "leeds": "I live in Leeds.",
    "nuts": "Ended up in hospital after a satay, turns out I'm allergic to peanuts.",
    "euros": "Always give me costs in euros.",
    "boss": "My manager is Helen Cho.",
    "printer": "The printer on the second floor is out of toner again.",
    "oslo": "Just got back from a week in Oslo.",
    "rent": "The rent is 900 a month.",
    "polite": "Thanks, that helps!",
    "helen": "Helen Cho lives in Ghent.",
    "report": "Sent off the quarterly report this morning.",
    "lima": "We spent Easter in Lima and loved it.",
    "bike": "My bike had a puncture on the way in.",
    "bristol": "We've finally unpacked in Bristol.",
    "dearer": "The landlord has put the rent up to 980 from this month.",
    "film": "Watched a dull film about submarines last night.",
}


@pytest.fixture(scope="module")
def ana(service):
    memory = Memory(service)
    memory.add(
        *(
            {
                "id": name,
                "content": text,
                "speaker": "Ana",
                "session": name,
                "time": f"2025-{1 + at // 2:02}-{5 + at:02}",
            }
            for at, (name, text) in enumerate(DIARY.items())
        )
    )
    memory.settle(900)
    return memory


def shown(memory, query, **options):
    return memory.context(query, track_hits=False, **options)["note_ids"]


@pytest.mark.parametrize(
    ("query", "new", "old"),
    [("Where do I live?", "bristol", "leeds"), ("How much is my rent?", "dearer", "rent")],
)
def test_what_holds_now_comes_before_what_it_replaced(ana, query, new, old):
    assert ana.ids(query)[0] == new
    assert next(note for note in shown(ana, query) if note in (new, old)) == new


def test_an_outdated_note_is_marked_and_brings_its_successor_with_no_shared_word(ana):
    text = ana.context("Leeds")["text"]
    assert text.index("Bristol") < text.index("I live in Leeds. (no longer true: Leeds)")
    [explained] = [hit["explain"] for hit in ana.search("Leeds", explain=True) if hit["id"] == "bristol"]
    assert explained["path"][1:] == ["note leeds", "REPLACES Leeds"]


def test_a_question_about_the_past_gets_the_past(ana):
    assert ana.ids("Where did I live before I moved?")[0] == "leeds"
    assert ana.ids("Where do I live?", as_of="2025-03-01")[0] == "leeds"


def test_a_superseded_note_leads_to_the_last_of_its_successors(memory):
    [first] = memory.add({"content": "The gate code is 4471", "time": "2025-01-01"})
    [second] = memory.add({"content": "It is 9020 now", "time": "2025-02-01", "supersedes": first})
    [third] = memory.add({"content": "Changed again: 1188", "time": "2025-03-01", "supersedes": second})
    memory.add("The gate squeaks", "The code review is on Friday")
    assert memory.ids("gate code")[0] == third and first not in memory.ids("gate code")
    assert third in shown(memory, "gate code")


def test_a_link_that_says_a_later_note_updates_a_hit_puts_that_first(service, memory):
    old, new, _ = memory.add(
        {"content": "The spare key is under the blue pot.", "time": "2025-01-01"},
        {"content": "Mrs Adeyemi next door holds on to it for us.", "time": "2025-03-01"},
        {"content": "Bought a pot of basil.", "time": "2025-04-01"},
    )
    memory.settle()
    assert memory.ids("spare key")[0] == old
    service.cypher(
        "MATCH (a:Note {id: $new}), (b:Note {id: $old}) CREATE (a)-[:UPDATES]->(b)", new=new, old=old
    )
    [first, second, *_] = memory.search("spare key", explain=True)
    assert (first["id"], first["explain"]["path"][-1], second["id"]) == (new, "UPDATES", old)


def test_a_chain_of_facts_is_followed_and_explained(ana):
    hits = {hit["id"]: hit["explain"] for hit in ana.search("Which city is my manager in?", explain=True)}
    assert hits["helen"]["path"] == ["Ana -reports_to-> Helen Cho", "Helen Cho -lives_in-> Ghent"]
    assert {"boss", "helen"} <= set(shown(ana, "Which city is my manager in?"))


def test_a_filter_holds_for_what_the_graph_leads_to(ana):
    assert set(ana.ids("Where do I live?", filters={"session": ["leeds", "bike"]})) == {"leeds", "bike"}


def test_a_list_is_gathered_from_several_sessions(ana):
    assert {"oslo", "lima"} <= set(shown(ana, "Where have I travelled?"))


@pytest.mark.parametrize(
    ("request_", "standing"),
    [("Book me a restaurant for Friday", "nuts"), ("Work out a budget for a weekend in Rome", "euros")],
)
def test_a_request_brings_the_lasting_things_that_bear_on_it(ana, request_, standing):
    notes = shown(ana, request_)
    assert standing in notes and "printer" not in notes


@pytest.mark.parametrize(
    "query", ["thanks!", "Thanks, that helps!", "好的，谢谢", "What is the capital of Peru?"]
)
def test_small_talk_and_common_knowledge_get_nothing(ana, query):
    assert ana.context(query)["text"] == ""


def test_a_passage_leads_through_a_rare_name_to_the_rest_of_the_answer(memory):
    novels = [f"Tale {at}\nTale {at} is a novel whose author was born in a small town." for at in range(40)]
    passages = [
        "The Salt Orchard\nThe Salt Orchard is a novel by Imre Dovan about beekeepers.",
        "Imre Dovan\nDovan grew up in Szeged and taught chemistry.",
        *novels,
    ]
    novel, author, *_ = memory.add(
        *({"content": text, "role": "tool", "time": "2025-01-01"} for text in passages)
    )
    memory.settle(900)
    hits = memory.search("In which town was the author of The Salt Orchard born?", top_k=6, explain=True)
    assert hits[0]["id"] == novel
    assert [hit["explain"]["via"]["note_id"] for hit in hits if hit["id"] == author] == [novel]


def test_no_number_of_tastes_hides_an_allergy(memory):
    memory.add(*(fact("Ana", "likes", f"dish {at}", speaker="Ana") for at in range(80)))
    memory.add(fact("Ana", "allergic_to", "sesame", speaker="Ana", content="Noted at the clinic"))
    assert "allergic to sesame" in memory.context("Order dinner for me", max_tokens=400)["text"]


def test_a_long_turn_is_quoted_by_the_sentences_that_matter(memory):
    chatter = "The weather has been grim all week and the trains were late every single morning. " * 3
    memory.add({"content": f"{chatter}The locker code is 5813. {chatter}", "speaker": "Ana", "session": "s"})
    text = memory.context("What is the locker code?")["text"]
    assert "… The locker code is 5813." in text and text.count("grim") <= 1


def test_keyword_summaries_and_filler_stay_out(memory):
    said = ["We ordered the walnut desk for the studio.", "Great, thanks!", "The walnut desk comes in May."]
    ids = memory.add(*({"content": text, "speaker": "Ana", "session": "s"} for text in said))
    data(memory, "reflect_memory")
    memory.settle()
    assert any(hit["type"] == "conversation_summary" for hit in memory.search("walnut desk"))
    assert shown(memory, "walnut desk") == [ids[0], ids[2]]
