import csv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import fact

TEA = "Ana takes her tea without sugar."


def statuses(results):
    return [result["status"] for result in results]


def test_labelled_pairs_through_the_indexes(memory):
    """The pairs are model-written and model-labelled. Metadata keeps each pair apart from the others."""
    with (Path(__file__).parents[1] / "data" / "pairs_second.tsv").open(encoding="utf-8") as file:
        pairs = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    memory.add(*({"content": pair["first"], "metadata": {"pair": at}} for at, pair in enumerate(pairs)))
    results = memory.write(
        *({"content": pair["second"], "metadata": {"pair": at}} for at, pair in enumerate(pairs))
    )
    dropped = [pair for pair, result in zip(pairs, results, strict=True) if result["status"] == "duplicate"]
    assert [pair for pair in dropped if pair["label"] == "correction"] == []
    assert len(dropped) >= 0.9 * sum(pair["label"] == "repeat" for pair in pairs) >= 90


def test_twenty_racing_writes_store_one_note(memory):
    with ThreadPoolExecutor(20) as pool:
        results = [result for batch in pool.map(lambda _: memory.write(TEA), range(20)) for result in batch]
    assert sorted(statuses(results)) == ["duplicate"] * 19 + ["stored"]
    [note_id] = {result["id"] for result in results}
    assert memory.note(note_id)["hits"] == 19


def test_repeats_within_a_batch_store_one_note(memory):
    results = memory.write("I like olives", "i like olives!", "I can't stand olives")
    assert statuses(results) == ["stored", "duplicate", "stored"]
    assert results[0]["id"] == results[1]["id"]


@pytest.mark.parametrize(
    "stated",
    [
        {"time": "2020-01-02"},
        {"speaker": "Ben"},
        {"session": "s", "layer": "event"},
        {"type": "plan"},
        {"metadata": {"a": 2}},
        {"layer": "rule"},
    ],
)
def test_a_repeat_in_other_circumstances_is_a_new_note(memory, stated):
    first = {
        "content": TEA,
        "time": "2020-01-01",
        "speaker": "Ana",
        "type": "preference",
        "metadata": {"a": 1},
    }
    memory.add(first)
    assert statuses(memory.write(first, TEA, first | stated)) == ["duplicate", "duplicate", "stored"]


def test_the_right_original_is_found_among_many_with_one_text(memory):
    sent = [{"content": TEA, "time": f"20{year}-01-01"} for year in range(10, 50)]
    ids = memory.add(*sent)
    assert [result["id"] for result in memory.write(*sent)] == ids


def test_turns_and_relative_dates_are_not_repeats(memory):
    memory.add(*[{"content": "Yes.", "session": "s"}] * 2)
    memory.add({"content": "I saw the dentist yesterday.", "time": "2020-01-01"})
    memory.add("I saw the dentist yesterday.")


def test_a_duplicates_relations_count_at_its_own_time_and_its_tags_are_kept(memory):
    [oslo] = memory.add(fact("Pia", "lives_in", "Oslo", "2020-01-01", tags=["home"]))
    memory.add(fact("Pia", "lives_in", "Graz", "2022-01-01"))
    assert [(r["id"], r["status"]) for r in memory.write(fact("Pia", "lives_in", "Oslo", tags=["move"]))] == [
        (oslo, "duplicate")
    ]
    assert memory.facts("Pia") == {("Pia", "lives_in", "Oslo")}
    assert memory.facts("Pia", as_of="2023-01-01") == {("Pia", "lives_in", "Graz")}
    assert memory.note(oslo)["tags"][:2] == ["home", "move"]
    assert memory.ids("Where does Pia live?")[0] == oslo
    memory.patch(f"/v1/notes/{oslo}", entities=["Norway"])
    assert memory.facts("Pia") == {("Pia", "lives_in", "Oslo")}


def test_a_correction_back_to_an_earlier_text_is_a_new_note(memory):
    _, graz = memory.add(
        {"content": "Pia lives in Oslo", "time": "2021-01-01"},
        {"content": "Pia lives in Graz", "time": "2023-01-01"},
    )
    memory.add({"content": "Pia lives in Oslo", "supersedes": graz})
    assert graz in memory.ids("Pia", as_of="2024-01-01")
