"""Ordinary ways to ask."""

import pytest


@pytest.mark.parametrize(
    ("query", "wanted", "others"),
    [
        (
            "invoice header",
            "The crash is in parseInvoiceHeader",
            ["The invoice printer jams", "Crop the header image"],
        ),
        ("parseInvoiceHeader", "The crash is in parseInvoiceHeader", ["We parse the header of each invoice"]),
        ("2.4.1", "Release 2.4.1 broke the printer", ["Release 2.1.4 broke the scanner"]),
        (
            "config.yaml",
            "Before the next start, put the port and the host into config.yaml",
            ["The config is YAML"],
        ),
        (
            "Schlüssel",
            "Der Kellerschlüssel liegt bei Frau Obst",
            ["Das Schloss klemmt", "Die Schüssel ist kaputt"],
        ),
    ],
)
def test_a_word_is_found_whole_and_by_its_parts(memory, query, wanted, others):
    first, *_ = memory.add(wanted, *others)
    assert memory.ids(query)[0] == first
    assert first in memory.context(query)["note_ids"]


def test_a_vowel_sign_belongs_to_its_word(memory):
    _, delhi = memory.add("मेरा दिल खुश है", "वह दिल्ली में रहती है")
    assert not any("words" in hit["explain"]["found_by"] for hit in memory.search("दाल", explain=True))
    assert [
        hit["id"] for hit in memory.search("दिल्ली", explain=True) if "words" in hit["explain"]["found_by"]
    ] == [delhi]


def test_an_id_finds_its_note_in_its_own_namespace(memory, demo):
    kiln, _ = memory.add("The kiln cools overnight", "Order 4471 is late")
    assert memory.ids(kiln)[0] == memory.ids(f"What does note {kiln} say?")[0] == kiln
    assert memory.context(kiln)["note_ids"] == [kiln]
    assert kiln not in demo.ids(kiln)


def test_a_bare_end_date_includes_its_day(memory):
    lease = memory.add({"content": "Signed the lease", "time": "2025-03-31T14:00Z"})
    assert (
        memory.ids("lease", filters={"until": "2025-03-31"})
        == memory.ids("lease", as_of="2025-03-31")
        == lease
    )
    assert len(memory.get("/v1/notes", until="2025-03-31")["notes"]) == 1
    assert memory.ids("lease", filters={"until": "2025-03-31T00:00"}) == []


def test_a_bare_weekday_in_a_question_about_the_past_is_the_latest_one(memory):
    dishes = enumerate(["soup", "noodles", "curry", "salad"], 3)
    ids = memory.add(
        *({"content": f"Lunch was {dish}", "time": f"2025-03-0{day}T13:00Z"} for day, dish in dishes)
    )
    for query, day in [("What was lunch on Tuesday?", 1), ("周二午饭吃了什么？", 1), ("昨日的午饭", 3)]:
        assert memory.ids(query, now="2025-03-07T09:00Z")[0] == ids[day]


def test_supplied_tags_leaves_generated_ones_out(memory):
    _, tagged = memory.add("The garden pond pump is noisy", {"content": "Mow the lawn", "tags": ["Garden"]})
    memory.settle()
    assert len(memory.get("/v1/notes", tags="garden")["notes"]) == 2
    assert [note["id"] for note in memory.get("/v1/notes", supplied_tags="garden")["notes"]] == [tagged]
    assert memory.ids("pump", filters={"supplied_tags": "garden"}) == [tagged]
