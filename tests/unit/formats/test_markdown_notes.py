from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.contract.ids import digest
from notegrove.formats.documents.markdown import as_first_released
from notegrove.formats.files import File
from notegrove.formats.reading import folder_sources
from notegrove.formats.sources import LeftOut, Source
from reading import contents, notes_in
from reading import delta_of as read
from samples import save

TEXT = """---
tags: x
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
        for note in (line.note for line in reading.lines if not isinstance(line, LeftOut)):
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


@pytest.mark.parametrize(
    ("name", "text", "content"),
    [
        ("Ines Varga.md", "# Ines Varga\nAllergic to sesame.", "Ines Varga: Allergic to sesame."),
        ("Ines_Varga.md", "## Diet\nNo sesame.\n## Work\n", "Ines Varga > Diet: No sesame."),
        ("Ines Varga.md", "Allergic to sesame.", "Ines Varga: Allergic to sesame."),
        ("p1.md", "---\ntitle: Ines\n---\n# Diet\nNo sesame.", "Ines > Diet: No sesame."),
        ("ines-varga.md", "# Ines Varga\nNo sesame.", "Ines Varga: No sesame."),
        ("Ines.md", "# Allergies\nSesame.", "Ines > Allergies: Sesame."),
        ("k.md", "---\ntitle: Kiln: a guide\n---\nCone six.", "Kiln: a guide: Cone six."),
        ("MEMORY.md", "# MEMORY.md - Long-term\nLikes tea.", "Likes tea."),
    ],
)
def test_a_passage_names_its_page(tmp_path, name, text, content):
    assert contents(save(tmp_path / name, text)) == [content]


@pytest.mark.parametrize(
    "matter",
    [
        "tags: [house, urgent]\naliases: [Operation Drip]\ndate: 2024-06-11\nrooms: 2",
        "Tags:\n  - house\n  - '#urgent'\nAliases: Operation Drip\ncreated: 11 June 2024\nrooms: 2",
        "tags: house, urgent\naliases:\n- Operation Drip\ndate: [[2024-06-11]]\nrooms: 2",
    ],
)
def test_front_matter_gives_tags_names_a_date_and_metadata(tmp_path, matter):
    properties, note = notes_in(save(tmp_path / "Bath.md", f"---\n{matter}\n---\nThe tiler wants 900 euros."))
    assert (properties.content, note.content) == ("Bath: rooms: 2", "Bath: The tiler wants 900 euros.")
    assert (note.tags, note.keywords, str(note.time.date())) == (
        ["house", "urgent"],
        ["Operation Drip"],
        "2024-06-11",
    )
    assert note.metadata == {"rooms": 2, "file": "Bath.md", "title": "Bath"}


def test_front_matter_that_is_no_yaml_is_kept_as_text(tmp_path):
    assert contents(save(tmp_path / "notes.md", "---\nowner: [Ana\n---\nText")) == ["owner: [Ana", "Text"]


def test_a_row_has_its_columns_names(tmp_path):
    table = "Rents:\n| Plot | Holder | Rent |\n|--:|---|:-:|\n| 59 | [[Tomas\\|Tom]] | |\n| 60 | Odile Marsh | 35 |"
    assert [(note.content, note.source) for note in notes_in(save(tmp_path / "notes.md", table))] == [
        ("Rents:", "notes.md"),
        ("Plot: 59; Holder: Tom", "notes.md, row 2"),
        ("Plot: 60; Holder: Odile Marsh; Rent: 35", "notes.md, row 3"),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "20250304",
        "standup-2025-03-04",
        "2025_03_04",
        "2025.03.04",
        "2025/03/04",
        "2025年3月4日",
        "2025-3-4 retro",
    ],
)
def test_a_date_in_a_files_name_dates_it(tmp_path, name):
    assert str(notes_in(save(tmp_path / f"{name}.md", "Text"))[0].time.date()) == "2025-03-04"


@pytest.mark.parametrize("name", ["20251304", "order 120250304", "2025-02-30"])
def test_a_number_that_is_no_date_dates_nothing(tmp_path, name):
    path = save(tmp_path / f"{name}.md", "Text")
    assert notes_in(path)[0].time.timestamp() == pytest.approx(path.stat().st_mtime, abs=1)


def test_links_read_as_words_and_comments_go(tmp_path):
    text = (
        "Ask [[People/Ines Varga|Ines]] about the [[Glaze order#March]]. ![[kiln.png]] ^b1\n\n"
        "%% draft,\n\nignore %%\n\n```dataview\nLIST\n```\n\nKeep `[[ -f x ]]` and `100%%` and `%%`."
    )
    first, second = notes_in(save(tmp_path / "notes.md", text))
    assert (first.content, first.keywords) == (
        "Ask Ines about the Glaze order, March.",
        ["Ines Varga", "Glaze order"],
    )
    assert second.content == "Keep `[[ -f x ]]` and `100%%` and `%%`."


def test_a_vaults_settings_say_what_is_left_out_and_how_days_are_named(tmp_path):
    save(tmp_path / ".obsidian/templates.json", {"folder": "Templates"})
    save(tmp_path / ".obsidian/app.json", {"userIgnoreFilters": ["Old/", "/draft\\d/"]})
    save(tmp_path / ".obsidian/daily-notes.json", {"format": "YYYY/Do [of] MMMM YYYY"})
    for name in ("Templates/Day", "Old/a", "draft1", "Plan.excalidraw", "2025/4th of March 2025"):
        save(tmp_path / f"{name}.md", "Text")
    found = folder_sources(File.at(tmp_path), "n")
    [day] = [item for item in found if isinstance(item, Source) and item.label]
    assert str(day.read({}).lines[0].note.time.date()) == "2025-03-04"
    assert sum(isinstance(item, LeftOut) for item in found) == 5


def test_passages_of_the_first_release_are_amended_and_not_stored_again(tmp_path):
    text = "---\ntags: [family]\n---\n# Ines\nAllergic to [[sesame]].\n## Work\n- Edits books"
    old = ["Allergic to [[sesame]].", "Work: Edits books"]
    assert list(as_first_released(text, PurePosixPath("Ines.md")).values()) == old
    cursor = {"revision": 1, "passages": [[digest(each), f"old{at}"] for at, each in enumerate(old)]}
    delta = read(save(tmp_path / "Ines.md", text), cursor)
    assert delta.lines == []
    assert [(each.note_id, each.fields["content"], each.fields["tags"]) for each in delta.amendments] == [
        ("old0", "Ines: Allergic to sesame.", ["family"]),
        ("old1", "Ines > Work: Edits books", ["family"]),
    ]
    assert not read(tmp_path / "Ines.md", delta.cursor).amendments
