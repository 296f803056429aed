import json
import re
import subprocess
import sys

import pytest

from harness import Service, emptied, environment, fact, stored_text, wait_for
from notegrove.app.worker import MOST_ATTEMPTS, MOST_CLAIMS
from scripted import error
from stand_in import (
    BOILER,
    INVOICE,
    REPAIR,
    VIOLIN,
    Memory,
    description,
    history,
    linked_ids,
    links,
    settled,
    stating,
)


@pytest.fixture(scope="module")
def served(spare_neo4j, llm, tmp_path_factory):
    """One call to the model at a time, which is the default."""
    settings = {"llm_base_url": llm.url, "llm_model": "stand-in", "job_lease_seconds": 2}
    settings |= {"llm_window_seconds": 0, "read_facts": False}
    with Service(tmp_path_factory.mktemp("modelled") / "data", emptied(spare_neo4j), **settings) as running:
        yield running


@pytest.fixture
def model(model, served):
    yield model
    model.release()
    served.cypher("MATCH (n:Namespace) SET n.name = n.name WITH count(n) AS locked MATCH (j:Job) DELETE j")


@pytest.fixture
def memory(served, model):
    return Memory(served)


def jobs(memory, **filters):
    return memory.get("/v1/jobs", **filters)["jobs"]


def drain(memory):
    """Returns once the worker is past the call that it was making, even if that job is gone."""
    settled(Memory(memory.service), VIOLIN)
    memory.settle()


def test_notes_are_described_linked_and_evolved_and_keep_what_was_supplied(memory, model):
    supplied = {"keywords": ["B-17"], "tags": ["Home"], "context": "Mine.", "entities": ["Haus"]}
    found = [{"name": "plumber", "entity_type": "Person"}, {"name": "Invented", "entity_type": "Person"}]
    model.describe = lambda call: description(call, entities=found)
    boiler, repair = settled(memory, BOILER | supplied, REPAIR)
    note = memory.note(boiler)
    assert (note["keywords"][0], note["tags"][0], note["context"]) == ("B-17", "Home", "Mine.")
    assert [entity["name"] for entity in note["entities"]] == ["Haus"]
    assert {"modelled", "heating"} <= set(note["tags"])
    later = memory.note(repair)
    assert later["context"].startswith("Described")
    assert later["entities"] == [{"name": "plumber", "type": "Person"}]


def test_a_write_returns_and_is_found_and_linked_while_the_model_is_held(memory, model):
    gate = model.hold("window")
    [boiler] = memory.add(BOILER)
    gate.reached()
    [repair] = memory.add(REPAIR)
    assert memory.ids("plumber")[0] == repair
    wait_for(lambda: linked_ids(memory, boiler) == {repair})
    assert "plumber" in memory.note(repair)["keywords"]
    assert len(model.calls) == 1
    gate.open()
    memory.settle()
    assert memory.note(boiler)["context"].startswith("Evolved")


@pytest.mark.parametrize("nonsense", ['{"facts":[{}]}', None, '{"links": ['])
def test_nonsense_gets_one_repair_and_then_the_keyless_result_stands(memory, model, nonsense):
    model.window = lambda call: nonsense
    boiler, repair = settled(memory, BOILER, REPAIR)
    assert [call.step for call in model.calls] == ["window"] * 2
    note = memory.note(boiler)
    assert note["content"] == BOILER["content"] and "boiler" in note["keywords"] and note["context"]
    assert linked_ids(memory, boiler) == {repair}


def test_attributes_that_the_note_does_not_bear_out_are_dropped(memory, model):
    model.describe = lambda call: {"context": "Lorem ipsum.", "keywords": ["dolor"], "tags": ["amet"]}
    [boiler] = settled(memory, BOILER)
    assert not re.search("Lorem|dolor|amet", str(memory.note(boiler)))


@pytest.mark.parametrize("outage", [error(429, Retry_After="0"), error(503)], ids=["429", "503"])
def test_an_outage_postpones_the_models_part(memory, model, outage):
    model.window = lambda call: outage
    [boiler] = memory.add(BOILER)
    [job] = wait_for(lambda: [job for job in jobs(memory, status="pending") if job["error"]])
    assert str(outage.status) in job["error"] and job["attempts"] == 0
    assert "boiler" in memory.note(boiler)["keywords"]
    del model.window
    memory.settle()
    assert memory.note(boiler)["context"].startswith("Described")


def test_handles_that_were_not_shown_link_nothing(memory, model):
    model.link = lambda call: [{"number": n, "reason": "Bogus"} for n in (0, 99, -1)]
    violin, boiler, repair = settled(memory, VIOLIN, BOILER, REPAIR)
    assert not memory.note(boiler)["context"].startswith("Evolved")
    assert linked_ids(memory, repair) == {boiler} and not linked_ids(memory, violin)
    assert "Bogus" not in str(memory.note(repair))


def test_a_model_that_always_says_contradiction_retires_nothing(memory, model):
    model.link = lambda call: links(call, link_type="contradicts")
    works = fact("Pia", "works_at", "Norvo") | {"content": "Pia works at Norvo."}
    ids = settled(memory, works, "Pia runs Norvo's book club.")
    assert "contradicts" in {link["type"] for link in memory.note(ids[0])["links"]}
    assert set(memory.ids("Pia Norvo")) == set(ids)
    assert [memory.note(note_id)["superseded_by"] for note_id in ids] == [None, None]
    assert memory.facts("Pia") == {("Pia", "works_at", "Norvo")}


def test_a_models_relation_needs_its_quote_and_a_type_of_the_schema(memory, model):
    model.read = stating(
        ("Pia", "works_at", "Norvo", "Pia works at Norvo"),
        ("Pia", "lives_in", "Graz", "Pia works at home in Graz"),
        ("Pia", "tours`]", "Graz", "Pia works at Norvo and visits Graz"),
    )
    settled(memory, "Pia works at Norvo and visits Graz.")
    assert memory.facts("Pia") == {("Pia", "works_at", "Norvo")}


@pytest.mark.parametrize(
    ("stated", "proposed"),
    [
        (("Pia", "lives_in", "Oslo"), ("Pia", "lives_in", "Graz")),
        (("Timeout", "blocks", "Launch"), ("Retries", "resolves", "Timeout")),
    ],
    ids=["single-valued", "ending rule"],
)
def test_a_models_relation_cannot_close_a_users_fact(memory, model, stated, proposed):
    rumour = "Perhaps {} {} {}".format(*proposed)
    model.read = stating((*proposed, rumour))
    settled(memory, fact(*stated, time="2021-01-01T00:00:00Z"), rumour)
    assert stated in memory.facts(stated[0])


def test_a_model_sees_the_known_facts_and_may_end_one_and_state_many(memory, model):
    tastes = ["tea", "jazz", "chess", "olives", "rowing"]
    model.read = stating(
        ("Pia", "works_at", "Norvo", "I work at Norvo"),
        ("Pia", "works_at", "Norvo", "Handed in my badge", "ended"),
        *(("Pia", "likes", taste, f"I love {', '.join(tastes)}") for taste in tastes),
    )
    settled(memory, {"content": "I work at Norvo.", "speaker": "Pia", "time": "2024-01-01"})
    later = f"Handed in my badge. I love {', '.join(tastes)}."
    settled(
        memory, {"content": later, "speaker": "Pia"}, {"content": "I work at Norvo.", "speaker": "assistant"}
    )
    assert model.calls[1].material["known"] == [["Pia", "works_at", "Norvo"]]
    assert memory.facts("Pia") == {("Pia", "likes", taste) for taste in tastes}
    [edge] = memory.graph("Norvo", rel="works_at", as_of="2024-06-01")["edges"]
    assert (edge["quote"], edge["reader"]) == ("I work at Norvo", "stand-in")


def test_a_window_of_eight_notes_costs_one_call(memory, model):
    ids = settled(memory, *({"content": f"Crate {at} holds apples.", "session": "s"} for at in range(24)))
    assert [len(call.texts) for call in model.calls] == [8, 8, 8]
    assert all(memory.note(note_id)["context"].startswith(("Described", "Evolved")) for note_id in ids)


def test_calls_and_prompts_do_not_grow_with_the_note_or_the_graph(memory, model):
    people = [
        f"{first} {last}"
        for first in ("Ana", "Ben", "Cy", "Di", "Eli")
        for last in ("Holt", "Lund", "Moss", "Nagy", "Orr", "Pike", "Ruiz", "Soto")
    ]
    crowd = f"The budget meeting was attended by {', '.join(people)}. " + "The budget was discussed. " * 150
    settled(memory, *(f"{name} attended the budget meeting." for name in people[::2]))
    model.describe = lambda call: description(call, entities=[{"name": name} for name in people])
    for graph in (Memory(memory.service), memory):
        model.calls.clear()
        [note_id] = settled(graph, crowd)
        assert len(model.calls) == 1
        assert max(len(call.shown) for call in model.calls) < 4_000
        assert len(graph.note(note_id)["entities"]) <= 8


def test_namespaces_take_turns_stay_apart_and_count_their_own_tokens(memory, model):
    other = Memory(memory.service)
    gate = model.hold("window")
    backlog = memory.add(*({"content": f"Crate {at} holds apples.", "session": "s"} for at in range(20)))
    gate.reached()
    boiler, repair = other.add(BOILER, REPAIR)
    wait_for(lambda: linked_ids(other, boiler))
    gate.open()
    memory.settle()
    other.settle()
    theirs = ["boiler" in call.shown for call in model.calls]
    assert theirs == [False, True, False, False]
    assert not any("boiler" in call.shown and "apples" in call.shown for call in model.calls)
    assert all("apples" in memory.note(note_id)["context"] for note_id in backlog)
    assert linked_ids(other, boiler) == {repair}
    for each, calls in ((other, theirs.count(True)), (memory, theirs.count(False))):
        usage = {"calls": calls, "prompt_tokens": 100 * calls, "completion_tokens": 10 * calls}
        assert each.status()["usage"] == usage


@pytest.mark.parametrize("step", ["window", None])
def test_a_note_erased_during_or_after_a_step_leaves_no_trace(memory, model, step):
    word = f"quill{step}wright".lower()
    [boiler] = settled(memory, BOILER)
    gate = model.hold(step, word)
    [secret] = memory.add(REPAIR | {"content": f"The {word} repaired the leaking boiler in the cellar."})
    if step:
        gate.reached()
    else:
        memory.settle()
        assert word in memory.note(boiler)["context"]
    memory.delete(f"/v1/notes/{secret}")
    gate.open()
    drain(memory)
    assert word not in stored_text(memory.service)
    note = memory.note(boiler)
    assert note["context"].startswith("Described") and note["links"] == []


def test_an_erased_turn_leaves_the_description_of_the_next(memory, model):
    model.describe = lambda call: description(call, context=f"{call.text} {[n['text'] for n in call.others]}")
    turns = ("Did you meet the thimblemaker?", "Yes, at the market.")
    question, answer = settled(memory, *({"content": turn, "session": "s"} for turn in turns))
    assert "thimblemaker" in memory.note(answer)["context"]
    memory.delete(f"/v1/notes/{question}")
    memory.settle()
    assert "thimblemak" not in stored_text(memory.service)


def test_a_namespace_erased_mid_job_stays_erased(memory, model):
    gate = model.hold("window")
    memory.add(BOILER)
    gate.reached()
    memory.delete(f"/v1/namespaces/{memory.namespace}")
    gate.open()
    drain(memory)
    assert memory.namespace not in stored_text(memory.service)
    assert "NotFound" not in memory.service.output()


def test_an_edit_mid_job_wins(memory, model):
    gate = model.hold("window")
    [note_id] = memory.add(BOILER)
    gate.reached()
    memory.patch(f"/v1/notes/{note_id}", content=VIOLIN["content"])
    gate.open()
    memory.settle()
    note = memory.note(note_id)
    assert note["context"].startswith("Described: Violin") and "boiler" not in str(note)


def test_a_job_whose_workers_kept_dying_is_listed_and_can_be_retried(memory, model):
    gate = model.hold("window")
    memory.add(VIOLIN)
    gate.reached()
    [boiler] = memory.add(BOILER)
    worn = "MATCH (j:Job {namespace: $namespace, id: $id}) SET j.attempts = $claims RETURN j.id"
    wait_for(lambda: memory.cypher(worn, id=f"describe:{boiler}", claims=MOST_CLAIMS))
    gate.open()
    [job] = wait_for(lambda: jobs(memory, status="failed"))
    assert (job["kind"], job["subject"]) == ("describe", boiler) and job["error"]
    assert Memory(memory.service).post("/v1/jobs/retry") == {"jobs": 0}
    assert memory.post("/v1/jobs/retry", ids=[job["id"]]) == {"jobs": 1}
    memory.settle()
    assert memory.note(boiler)["context"].startswith("Described")


def test_a_job_that_keeps_raising_ends_as_failed(memory):
    [boiler] = settled(memory, BOILER)
    memory.cypher(
        "CREATE (:Job {namespace: $namespace, id: 'odd', kind: 'odd', subject: $subject, lane: 'quick', "
        "state: 'pending', attempts: $attempts, postponed: 0, run_at: datetime()})",
        subject=boiler,
        attempts=MOST_ATTEMPTS - 1,
    )
    [job] = wait_for(lambda: jobs(memory, status="failed"))
    assert (job["attempts"], job["run_at"]) == (MOST_ATTEMPTS, None) and "KeyError" in job["error"]


def test_enrich_says_the_cost_and_then_applies_the_model(memory, model):
    def enrich(*flags, typed=""):
        command = [sys.executable, "-m", "notegrove", "enrich", "--namespace", memory.namespace, *flags]
        settings = environment(url=memory.service.url)
        return subprocess.run(command, env=settings, input=typed, capture_output=True, text=True)

    model.window = lambda call: "no"
    ids = settled(memory, BOILER, VIOLIN)
    del model.window
    model.calls.clear()
    declined = enrich(typed="n\n")
    assert "2 notes" in declined.stderr and "tokens" in declined.stderr
    assert not jobs(memory) and not model.calls
    assert json.loads(enrich("--yes", "--json").stdout)["queued"]
    memory.settle()
    assert all(memory.note(note_id)["context"].startswith("Described") for note_id in ids)
    assert memory.post("/v1/enrich", dry_run=True)["notes"] == 0


def test_an_answer_cites_only_what_was_shown_or_abstains(memory, model):
    _, repair = settled(memory, VIOLIN, REPAIR)

    def answer(text, *numbers):
        model.answer = lambda call: {"short_answer": text, "memories": numbers}
        reply = memory.post("/v1/answer", query="Who repaired the boiler?")
        assert reply["usage"]["calls"] == 1
        return reply["abstained"], reply["note_ids"], reply["answer"] == text

    assert answer("A plumber", 1) == answer("A plumber", 0, 99) == (False, [repair], True)
    assert answer("unknown", 1) == answer("Napoleon", 1) == (True, [], False)
    empty = Memory(memory.service).post("/v1/answer", query="Who repaired the boiler?")
    assert empty["abstained"] and empty["usage"]["calls"] == 0
    model.answer = lambda call: "[]"
    memory.post("/v1/answer", expect=502, query="Who repaired the boiler?")
    model.answer = lambda call: error(503)
    memory.post("/v1/answer", expect=503, query="Who repaired the boiler?")


def test_an_answer_that_only_echoes_the_question_is_asked_for_again(memory, model):
    settled(memory, {"content": "The boiler was repaired by a plumber."})
    answers = iter(["the boiler", "The boiler was repaired by a plumber."])
    model.answer = lambda call: {"short_answer": next(answers), "memories": [1]}
    reply = memory.post("/v1/answer", query="Who repaired the boiler?")
    assert (reply["answer"], reply["usage"]["calls"]) == ("plumber", 2)


def test_an_answer_that_copies_a_relative_date_gets_the_real_one(memory, model):
    settled(memory, {"content": "The boiler was repaired last Tuesday.", "time": "2025-03-06"})
    model.answer = lambda call: {"short_answer": "Last Tuesday, at noon", "memories": [1]}
    assert (
        memory.post("/v1/answer", query="When was the boiler repaired?")["answer"] == "4 March 2025, at noon"
    )


# The five defects of the original A-Mem.


def test_evolution_rewrites_the_near_note_and_not_the_oldest(memory, model):
    oldest = settled(memory, VIOLIN, "Tomatoes need more sun.", "The passport expires in June.")
    boiler, repair = settled(memory, BOILER, REPAIR)
    assert not any(memory.note(note_id)["context"].startswith("Evolved") for note_id in oldest)
    assert memory.note(boiler)["context"].startswith("Evolved")
    assert linked_ids(memory, repair) == {boiler}
    assert not any(linked_ids(memory, note_id) for note_id in oldest)


def test_a_context_that_tells_only_the_later_news_is_added_to_the_old_one(memory, model):
    model.evolve = lambda call: {"context": "A plumber repaired the boiler.", "tags": []}
    boiler, _ = settled(memory, BOILER, REPAIR)
    assert (
        memory.note(boiler)["context"]
        == f"Described: {BOILER['content']} Later: A plumber repaired the boiler."
    )


def test_a_rewritten_note_is_indexed_anew_at_once(memory, model):
    def vectors():
        return memory.cypher(
            "MATCH (:Note {namespace: $namespace, id: $id})-[:HAS_PASSAGE]->(p) RETURN p.embedding_a AS v",
            id=boiler,
        )

    [boiler] = settled(memory, BOILER)
    [before], version = vectors(), memory.note(boiler)["version"]
    model.evolve = lambda call: {"context": "The boiler's thermocouple was at fault.", "tags": []}
    settled(memory, REPAIR)
    [after] = vectors()
    assert after != before
    hits = memory.search("thermocouple", explain=True)
    assert [hit["id"] for hit in hits if "words" in hit["explain"]["found_by"]] == [boiler]
    memory.post(f"/v1/notes/{boiler}/revert", version=version)
    assert vectors() == [before]


def test_linked_notes_are_scored_once_and_within_the_budget(memory):
    boiler, repair, _ = settled(memory, BOILER, REPAIR, INVOICE)
    hits = memory.search("who repaired the leaking boiler?", explain=True)
    assert len({hit["id"] for hit in hits}) == len(hits)
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    assert any(hit["explain"]["signals"].get("bridge", 0) > 0 for hit in hits)
    assert hits[0]["id"] == repair and boiler in {hit["id"] for hit in hits}
    assert memory.ids("who repaired the leaking boiler?", top_k=2) == [hit["id"] for hit in hits[:2]]
    assert 0 < memory.context("who repaired the leaking boiler?", max_tokens=90)["tokens"] <= 90


def test_links_are_typed_checked_seen_from_both_ends_and_never_dangle(memory, model):
    model.link = lambda call: links(call, link_type="x`]->() DELETE")
    boiler, repair = settled(memory, BOILER, REPAIR)
    [outgoing], [incoming] = memory.note(repair)["links"], memory.note(boiler)["links"]
    reason = f"Picked from: {BOILER['content']}"
    assert outgoing == {"id": boiler, "type": "related_to", "direction": "outgoing", "reason": reason}
    assert incoming == outgoing | {"id": repair, "direction": "incoming"}
    memory.delete(f"/v1/notes/{boiler}")
    assert memory.note(repair)["links"] == []


def test_there_is_history_and_describing_sees_the_date_and_earlier_turns(memory, model):
    turns = ("Which instrument do you play?", "The cello.")
    settled(memory, *({"content": turn, "session": "s", "time": "2024-07-05T10:00:00Z"} for turn in turns))
    [call] = [call for call in model.asked("window") if turns[1] in call.texts]
    assert turns[0] in call.shown and "2024" in call.shown

    boiler, repair = settled(memory, BOILER, REPAIR)
    latest = history(memory, boiler)[0]
    assert (latest["cause"], latest["actor"], latest["evidence"]) == ("evolve", "stand-in", [repair])
    assert (
        memory.post(f"/v1/notes/{boiler}/revert", version=latest["version"])["context"] == latest["context"]
    )
    assert latest["context"].startswith("Described")


def test_a_long_note_gets_its_vectors_while_the_model_is_busy(memory, model):
    model.hold("window")
    memory.add(BOILER)
    wait_for(lambda: model.asked("window"))
    memory.add("Crates hold spare gaskets. " * 250)
    bare = (
        "MATCH (:Note {namespace: $namespace})-[:HAS_PASSAGE]->(p) WHERE p.embedding_a IS NULL RETURN p.start"
    )
    wait_for(lambda: not memory.cypher(bare), 30, "the vectors")
