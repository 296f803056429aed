import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.formats.markdown import file_source

TEXT = """---
title: x
---
# 2026-03-24
## Ana
- likes tea
  - green, never black
- 住在波尔图

Deploy with:
```sh
# not a heading
- make
```
"""


def read(path, cursor=None):
    return file_source(path, "n").read(json.loads(json.dumps(cursor or {})) | {"stamp": None})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "  \n\n"])
def test_passages_are_the_same_however_the_file_was_saved(tmp_path, encoding, ending):
    path = tmp_path / "2026-03-24.md"
    path.write_bytes(TEXT.replace("\n", ending).encode(encoding))
    notes = [line.note for line in read(path).lines]
    assert [note.content for note in notes] == [
        "Ana: likes tea\n  - green, never black",
        "Ana: 住在波尔图",
        "Ana: Deploy with:\n```sh\n# not a heading\n- make\n```",
    ]
    assert {note.time.isoformat() for note in notes} == {"2026-03-24T00:00:00+00:00"}


@given(st.lists(st.lists(st.sampled_from("abcde"), max_size=6), max_size=6))
def test_after_any_edits_exactly_the_present_text_is_current(tmp_path, versions):
    path, cursor, current, ids = tmp_path / "MEMORY.md", None, {}, set()
    for version in versions:
        path.write_text("".join(f"- {item}\n" for item in version))
        reading = read(path, cursor)
        for note in (line.note for line in reading.lines):
            assert note.id not in ids
            ids.add(note.id)
            current[note.id] = note.content
            for older in note.supersedes:
                del current[older]
        cursor = reading.cursor
        assert sorted(text for text in current.values() if len(text) == 1) == sorted(version)
        assert len(current) <= len(version) + 1


def test_an_edit_that_was_refused_is_offered_again(tmp_path):
    path = tmp_path / "MEMORY.md"
    path.write_text("- port 80\n- tea")
    first = read(path)
    path.write_text("- port 81\n- tea")
    second = read(path, first.cursor)
    [again] = read(path, second.despite({second.lines[0].note.id})).lines
    assert (again.note.content, again.note.supersedes) == ("port 81", [first.lines[0].note.id])


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (
            "Ana\n===\n\nLikes tea.\n\nWe moved in\n2024. It rained.",
            ["Ana: Likes tea.", "Ana: We moved in\n2024. It rained."],
        ),
        ("Ana\n---\nWe counted\n12. Odd.", ["Ana: We counted\n12. Odd."]),
        ("- Sold for\n350. Cheap", ["Sold for\n350. Cheap"]),
        ("Buy oats\n---\nCall Bo\n---\n", ["Buy oats", "Call Bo"]),
        ("Steps:\n1. wash\n2. dry\n---\nDone", ["Steps:", "wash", "dry", "Done"]),
        ("a\n<!-- openclaw:dreaming:rem:start -->\n- b\n<!-- openclaw:dreaming:rem:end -->\nc", ["a", "c"]),
    ],
)
def test_underlines_wrapped_numbers_and_dreams(tmp_path, text, notes):
    (path := tmp_path / "notes.md").write_text(text, encoding="utf-8")
    assert [line.note.content for line in read(path).lines] == notes
