import re
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from notegrove.domain.indexing import index_parts
from notegrove.domain.records import StoredNote

NOW = datetime(2025, 1, 1, tzinfo=UTC)


@given(
    st.lists(st.sampled_from(["a", "?", "？", " ", "!", " [photo]", "\n"]), min_size=1, max_size=8).map(
        "".join
    )
)
def test_a_text_asks_if_no_word_follows_its_question_mark(text):
    [part] = index_parts(StoredNote(id="1", content=text, time=NOW, recorded_at=NOW, layer="event"))
    assert ("asks" in part.traits) == bool(re.search(r"[?？]\W*(?:\[[^\]]*\])?\s*$", text))
