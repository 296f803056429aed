from harness import stored_text
from stand_in import BOILER, REPAIR, VIOLIN, history, linked_ids, settled


def conversation(session, day, *turns):
    return [
        {"session": session, "time": f"2025-05-{day:02}T10:0{at}:00Z", "speaker": speaker, "content": content}
        for at, (speaker, content) in enumerate(turns)
    ]


def names(note):
    return {entity["name"] for entity in note["entities"]}


def test_an_english_conversation_is_described_and_linked(memory):
    first = conversation(
        "one",
        1,
        ("Ana", "Hey Ben! I adopted a greyhound puppy from the shelter in Lisbon."),
        ("Ben", "Wow! Which instrument are you learning these days?"),
        ("Ana", "The cello."),
    )
    second = conversation(
        "two", 9, ("Ben", "Your greyhound puppy from the Lisbon shelter needs a vaccination.")
    )
    puppy, _, cello, vaccination = settled(memory, *first, *second)
    note = memory.note(puppy)
    assert {"greyhound", "shelter", "Lisbon"} <= set(note["keywords"])
    assert names(note) == {"Lisbon"}
    assert "Ana" in note["context"] and "2025" in note["context"]
    assert linked_ids(memory, puppy) == {vaccination}
    assert {"cello", "instrument"} <= set(memory.note(cello)["keywords"])
    assert not linked_ids(memory, cello)


def test_a_chinese_conversation_is_described_and_linked(memory):
    first = conversation(
        "一", 1, ("小林", "我在杭州领养了一只小猫，它叫团子。"), ("小周", "周末的足球比赛取消了。")
    )
    second = conversation("二", 9, ("小周", "你在杭州领养的小猫团子需要打疫苗。"))
    cat, football, vaccination = settled(memory, *first, *second)
    note = memory.note(cat)
    assert {"团子", "杭州"} <= set(note["keywords"]) & names(note)
    assert "2025年5月1日" in note["context"]
    [link] = [link for link in note["links"] if link["reason"]]
    assert link["id"] == vaccination and "都提到" in link["reason"]
    assert not linked_ids(memory, football)


def test_a_later_note_changes_an_earlier_ones_tags_until_that_is_reverted(memory):
    violin, boiler = settled(memory, VIOLIN, BOILER)
    before = memory.note(boiler)
    assert before["version"] == 1
    [repair] = settled(memory, REPAIR)
    after = memory.note(boiler)
    assert "plumber" in set(after["tags"]) - set(before["tags"])
    assert after["content"] == before["content"]
    assert boiler in memory.ids("boiler", filters={"tags": "plumber"})
    assert [(r["cause"], r["evidence"], r["tags"]) for r in history(memory, boiler)] == [
        ("evolve", [repair], before["tags"])
    ]
    assert (memory.note(violin)["links"], history(memory, violin)) == ([], [])

    reverted = memory.post(f"/v1/notes/{boiler}/revert", version=1)
    assert (reverted["tags"], reverted["version"]) == (before["tags"], 3)
    assert boiler not in memory.ids("boiler", filters={"tags": "plumber"})
    assert memory.post(f"/v1/notes/{boiler}/revert", version=2)["tags"] == after["tags"]
    memory.post(f"/v1/notes/{boiler}/revert", expect=404, version=99)


def test_an_edit_is_described_anew_and_can_be_reverted(memory):
    boiler, repair = settled(memory, BOILER, REPAIR)
    memory.patch(f"/v1/notes/{repair}", content=VIOLIN["content"])
    memory.settle()
    assert "violin" in memory.note(repair)["keywords"]
    assert "plumber" not in str([memory.note(repair), memory.note(boiler)])
    assert not linked_ids(memory, boiler)

    memory.post(f"/v1/notes/{repair}/revert", version=1)
    memory.settle()
    note = memory.note(repair)
    assert note["content"] == REPAIR["content"] and "plumber" in note["keywords"]
    assert linked_ids(memory, boiler) == {repair}


def test_a_note_erased_after_evolution_leaves_no_trace(memory):
    secret = REPAIR | {"content": "The quillwright repaired the leaking boiler in the cellar."}
    boiler, repair = settled(memory, BOILER, secret)
    assert "quillwright" in memory.note(boiler)["tags"]
    memory.patch(f"/v1/notes/{boiler}", pinned=True)
    memory.delete(f"/v1/notes/{repair}")
    assert "quillwright" not in stored_text(memory.service)
    memory.settle()
    assert "boiler" in memory.note(boiler)["keywords"]

    # That revision has lost its generated attributes, and going back to it keeps the current ones.
    memory.post(f"/v1/notes/{boiler}/revert", version=history(memory, boiler)[0]["version"])
    memory.settle()
    note = memory.note(boiler)
    assert not note["pinned"] and "boiler" in note["keywords"]


def test_the_rest_of_a_long_note_gets_its_vectors(memory):
    paragraphs = (
        f"Section {at}. " + "The committee reviewed the harbour budget again. " * 20 for at in range(12)
    )
    settled(memory, {"content": "\n\n".join(paragraphs), "role": "tool"})
    [row] = memory.cypher(
        "MATCH (:Note {namespace: $namespace})-[:HAS_PASSAGE]->(p) "
        "RETURN count(p) AS parts, count(coalesce(p.embedding_a, p.embedding_b)) AS vectors"
    )
    assert row["vectors"] == row["parts"] > 8


def test_what_needs_an_llm_says_what_to_configure(memory):
    assert "NOTEGROVE_LLM_BASE_URL" in memory.post("/v1/answer", expect=409, query="who?")["error"]["message"]
