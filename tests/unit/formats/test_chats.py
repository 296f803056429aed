import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samples
from notegrove.contract.errors import InvalidRequest
from notegrove.formats.jsonl import Entry, Skipped
from reading import contents, delta_of, notes_in
from samples import as_lines, save

TORTOISE = [("user", "My tortoise hibernates in the fridge"), ("assistant", "Keep it at five degrees.")]


def turns(path):
    return [(note.role, note.content) for note in notes_in(path)]


def test_chatgpt_keeps_the_current_branch_and_only_speech(tmp_path):
    asked, answer = notes_in(save(tmp_path / "x", [samples.chatgpt()]))
    assert (asked.content, answer.content) == (
        "My sourdough starter is called Bubbles \ufffd",
        "Feed it rye flour daily.",
    )
    assert (asked.role, asked.session, asked.source) == ("user", "chatgpt:c1", "Sourdough help")
    assert asked.time.isoformat() == "2024-05-01T08:00:09.500000+00:00"


def test_with_no_current_node_the_newest_branch_is_kept(tmp_path):
    assert len(notes_in(save(tmp_path / "x", [samples.chatgpt() | {"current_node": None}]))) == 2


def test_claude_keeps_the_newest_branch_without_thinking(tmp_path):
    assert turns(save(tmp_path / "x", [samples.claude()])) == [
        ("user", "My cello has gut strings"),
        ("assistant", "Keep them away from damp."),
    ]


def test_claudes_memories_and_projects_are_passages(tmp_path):
    project = {
        "name": "Thesis",
        "prompt_template": "",
        "docs": [{"filename": "a.md", "content": "# Aim\nMap it."}],
    }
    notes = notes_in(save(tmp_path / "x", [{"conversations_memory": "Plays the cello."}, project]))
    assert [(note.content, note.source) for note in notes] == [
        ("Plays the cello.", "Claude's memory"),
        ("Aim: Map it.", "Thesis, a.md"),
    ]


def test_claude_code_keeps_what_was_typed_and_answered(tmp_path):
    path = save(tmp_path / "x.jsonl", samples.claude_code())
    assert turns(path) == [
        ("user", "We deploy with Fabric on Tuesdays"),
        ("assistant", "Noted.\n\nI will wait."),
        ("user", "And tag it"),
    ]
    assert {note.source for note in notes_in(path)} == {"Deploy day"}


@pytest.mark.parametrize("newer", [False, True])
def test_codex_keeps_each_turn_once_and_a_fork_adds_only_its_own(tmp_path, newer):
    parent = notes_in(save(tmp_path / "a.jsonl", samples.codex(newer=newer)))
    assert [note.content for note in parent] == ["The linter we use is Biome", "Understood."]
    fork = notes_in(save(tmp_path / "b.jsonl", samples.codex("x2", newer, "x1", ["Go on"])))
    assert [note.content for note in fork if note.key not in {each.key for each in parent}] == ["Go on"]


def test_codex_without_events_is_read_from_its_items(tmp_path):
    lines = [
        line
        for line in samples.codex().splitlines(keepends=True)
        if "event_msg" not in line and "Looking" not in line
    ]
    assert contents(save(tmp_path / "a.jsonl", "".join(lines))) == [
        "The linter we use is Biome",
        "Understood.",
    ]


@pytest.mark.parametrize(
    "held",
    [
        samples.MESSAGES,
        {"model": "m", "messages": samples.MESSAGES},
        json.dumps({"messages": samples.MESSAGES}),
        as_lines(*samples.MESSAGES),
        '{"messages": [\n' + ",\n".join(map(json.dumps, samples.MESSAGES)) + "]}",
        [{"messages": samples.MESSAGES}],
        json.dumps(samples.MESSAGES).encode("utf-16"),
        [{"Role": role.title(), "Content": text} for role, text in TORTOISE],
        [
            {
                "id": 1,
                "conversations": [
                    {"from": "human", "value": TORTOISE[0][1]},
                    {"from": "gpt", "value": TORTOISE[1][1]},
                ],
            }
        ],
    ],
)
def test_a_message_list_is_the_same_in_any_wrapping(tmp_path, held):
    assert turns(path := save(tmp_path / "chat", held)) == TORTOISE
    assert [note.key for note in notes_in(path)] == [
        note.key for note in notes_in(save(tmp_path / "plain", samples.MESSAGES))
    ]


def test_each_line_may_be_a_conversation(tmp_path):
    lists = [
        {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": text}]}
        for text in "ab"
    ]
    assert len({note.session for note in notes_in(save(tmp_path / "x.jsonl", as_lines(*lists)))}) == 2


def test_an_array_of_notes_reads_like_lines(tmp_path):
    notes = [
        {"content": "Hi", "role": "user", "session": "s"},
        {"Content": "Tea", "time": "8 May 2023"},
        {"content": "Hi"},
    ]
    assert notes_in(save(tmp_path / "a.json", notes)) == notes_in(
        save(tmp_path / "b.jsonl", as_lines(*notes))
    )


def test_notes_may_have_a_role_and_a_role_that_is_unknown_is_a_speaker(tmp_path):
    [note] = notes_in(
        save(tmp_path / "a.jsonl", as_lines({"role": "system", "content": "Hi", "source": "x"}))
    )
    [turn] = notes_in(save(tmp_path / "b.jsonl", as_lines({"role": "Customer", "content": "Hi"})))
    assert (note.role, note.source, turn.role, turn.speaker) == ("system", "x", "user", "Customer")


def test_mem0s_users_stay_apart(tmp_path):
    ana, ben = notes_in(save(tmp_path / "x", samples.MEM0))
    assert (ana.speaker, ana.time.isoformat(), ben.metadata) == (
        "ana",
        "2024-09-01T10:00:00-07:00",
        {"app": "shop", "user_id": "ben"},
    )


def test_an_export_that_is_cut_short_gives_what_came_before(tmp_path):
    text = json.dumps([samples.chatgpt("c1"), samples.chatgpt("c2")])
    lines = iter(delta_of(save(tmp_path / "x.json", text[:-200])).lines)
    assert [next(lines).note.session for _ in range(2)] == ["chatgpt:c1"] * 2
    with pytest.raises(InvalidRequest, match="cut short after 1 items"):
        next(lines)


def places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    return [place for key, child in children for place in [(*path, key), *places(child, (*path, key))]]


RECORDS = [
    [samples.chatgpt()],
    [samples.claude()],
    samples.MESSAGES,
    samples.MEM0["results"],
    *(
        [json.loads(line) for line in text.splitlines()]
        for text in (samples.claude_code(), samples.codex(newer=True), samples.MCP_MEMORY)
    ),
]


@pytest.mark.parametrize("records", RECORDS)
@given(data=st.data())
def test_any_field_may_be_null_or_of_another_type(tmp_path, records, data):
    changed = holder = json.loads(json.dumps(records))
    *path, last = data.draw(st.sampled_from(places(changed)))
    for key in path:
        holder = holder[key]
    holder[last] = data.draw(st.sampled_from([None, 7, "", "x", [], [[]], {}, {"a": {}}, True]))
    with suppress(InvalidRequest):
        assert all(
            isinstance(line, Entry | Skipped) for line in delta_of(save(tmp_path / "x", changed)).lines
        )
