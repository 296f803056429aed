import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.formats.openclaw.chats import namespace_of, under
from notegrove.formats.openclaw.messages import TurnReader, spoken_text


def turn_of(message, session, written_at=None):
    return TurnReader(session).turn_of(message, written_at)


@pytest.mark.parametrize(
    ("agent", "key", "namespace"),
    [
        (None, None, "default"),
        ("main", "agent:main:main", "default"),
        (None, "agent:main:dashboard:17", "default"),
        ("Work", "cron:digest", "openclaw:work"),
        (None, "agent:work:main", "openclaw:work"),
        ("main", "agent:main:telegram:group:-42", "openclaw:main:telegram:group:-42"),
        ("main", "telegram:group:-42:topic:7", "openclaw:main:telegram:group:-42"),
        (None, "agent:main:slack:channel:c1:thread:1.2", "openclaw:main:slack:channel:c1"),
        (None, "agent:main:signal:direct:ana", "openclaw:main:signal:direct:ana"),
        (None, "agent:main:dm:ana", "openclaw:main:dm:ana"),
        (None, "agent:main:subagent:9", "openclaw:main:subagent:9"),
    ],
)
def test_each_chat_has_its_namespace(agent, key, namespace):
    assert namespace_of(agent, key) == namespace


@given(st.text(), st.text(max_size=400))
def test_a_group_never_shares_a_private_namespace(agent, group):
    base = "b" * 250
    shared, private = namespace_of(agent, f"chat:group:{group}"), namespace_of(agent, None)
    assert shared not in (private, "default")
    assert under(base, shared) != under(base, private)
    assert len(under(base, shared)) <= 256


@pytest.mark.parametrize(
    "wrapped",
    [
        "[Fri 2026-12-25 03:40 UTC] 我喝茶\n\nno sugar",
        'Sender: ⟦openclaw:ctx⟧\r\n```json\r\n{"a":\r\n\r\n1}\r\n```\r\n\r\n我喝茶\r\n\r\nno sugar',
        "Chat history since last reply: ⟦openclaw:ctx⟧\nBo: hi\n\n[Fri 2026-12-25 03:40 GMT+8] 我喝茶\n\nno sugar",
        "Conversation info (untrusted metadata):\n```json\n{}\n```\n\n我喝茶\n\nno sugar",
        "我喝茶\n\nno sugar\n\nContext: ⟦openclaw:ctx⟧\nall\n\nthe rest",
        "<recalled-memories>\nold\n</recalled-memories>\n\n[Fri 2026-12-25 03:40 UTC] 我喝茶\n\nno sugar",
        "Context:\n<active_memory_plugin>x</active_memory_plugin>\n我喝茶\n\nno sugar",
        "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>x<<<END_OPENCLAW_INTERNAL_CONTEXT>>>我喝茶\n\nno sugar",
        "Delivery: to reply, use the `message` tool.\n\n我喝茶\n\nno sugar",
    ],
)
def test_envelopes_change_neither_text_nor_key(wrapped):
    plain = {
        "role": "user",
        "content": [{"type": "text", "text": "我喝茶\n\nno sugar"}],
        "timestamp": 1798170017801,
    }
    assert turn_of(plain | {"content": wrapped}, "s") == turn_of(plain, "s", "2020-01-01")
    assert turn_of(plain, "s").content == "我喝茶\n\nno sugar"


@pytest.mark.parametrize("text", ["Delivery: Friday at noon", "Context:\nwe moved", "[draft] hello"])
def test_what_only_resembles_an_envelope_stays(text):
    assert spoken_text(text, "user") == text


def test_only_what_either_side_said_is_a_turn():
    thought = [{"type": "thinking", "thinking": "hm"}, {"type": "toolCall", "name": "x"}]
    silent = [("assistant", thought), ("assistant", "NO_REPLY"), ("toolResult", "found it")]
    assert not any(turn_of({"role": role, "content": content}, "s") for role, content in silent)


VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters()) | st.just("text"),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["type", "text"]), inner),
    max_leaves=5,
)


@given(st.sampled_from(["user", "assistant"]) | VALUES, VALUES, VALUES)
def test_any_message_is_a_turn_or_nothing(role, content, time):
    turn = turn_of({"role": role, "content": content, "timestamp": time}, "s")
    assert turn is None or turn.content.strip()


SYSTEM_LINE = "System: [2026-02-10 10:00:00 UTC] Exec completed"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("[OpenClaw heartbeat poll]", None),
        ("[Tue 2026-02-10 19:30 PST] Read HEARTBEAT.md if it exists (workspace context).", None),
        ("[cron:7c1e inbox-sweep] You must archive old mail.", None),
        ("A new session was started via /new or /reset. Greet the user.", None),
        ("Pre-compaction memory flush. Store durable memories now.", None),
        (SYSTEM_LINE, None),
        (f"{SYSTEM_LINE}\n\nRead HEARTBEAT.md if it exists", None),
        (f"{SYSTEM_LINE}\nSystem: more\n\n[Tue 2026-02-10 19:30 PST] Did it work?", "Did it work?"),
        ("My cron job sends a heartbeat poll", "My cron job sends a heartbeat poll"),
        ("System: Linux", "System: Linux"),
        ("&lt;recalled-memories&gt;old&lt;/recalled-memories&gt; What next?", "What next?"),
        (r"\u003crecalled-memories\u003eold\u003c/recalled-memories\u003e What next?", "What next?"),
        (r"<recalled-memories>old<\/recalled-memories> What next?", "What next?"),
    ],
)
def test_the_hosts_words_and_echoes_are_not_the_users(text, kept):
    turn = turn_of({"role": "user", "content": text, "timestamp": 1770780600000}, "s")
    assert (turn and turn.content) == kept


def test_a_turn_keeps_the_key_that_it_was_released_with():
    message = {"role": "user", "content": f"{SYSTEM_LINE}\nDid it work?", "timestamp": 1770780600000}
    assert turn_of(message, "s").key == "openclaw:ba519c5f790d776c38f7"
