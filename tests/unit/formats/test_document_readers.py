import csv
import io
import textwrap
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samples
from notegrove.contract.errors import InvalidRequest
from notegrove.formats.documents import html, markdown, plain
from notegrove.formats.documents.document import unwrapped
from reading import contents, delta_of, notes_in
from samples import save

ROWS = [
    "plots: Plot: 1; Holder: Odile Marsh; Rent: 35",
    "plots: Plot: 2; Holder: Reed, Tomas; Rent: 40",
    "plots: Plot: 3; Holder: Ines Varga; Rent: 45",
]


def test_a_pdfs_passages_know_their_page_and_section_and_lose_running_lines(tmp_path):
    notes = notes_in(samples.kiln_manual(tmp_path / "k.bin"))
    assert [(note.content, note.source) for note in notes] == [
        (
            "Kiln manual: Ember Kilns Ltd\nStand the kiln on a concrete floor, well away from anything that can burn.",
            "Kiln manual (k.bin), page 1",
        ),
        ("Kiln manual > Firing: Stoneware matures at 1240 degrees.", "Kiln manual (k.bin), page 2"),
        ("Kiln manual > Care: Replace the thermocouple every two years.", "Kiln manual (k.bin), page 3"),
    ]
    assert notes[1].metadata == {"file": "k.bin", "title": "Kiln manual", "headings": ["Firing"], "page": 2}


def test_lines_that_differ_only_in_a_number_are_no_running_lines(tmp_path):
    lines = [f"Valve {at} opens at {10 * at} bar." for at in range(1, 6)]
    assert contents(samples.pdf(tmp_path / "valves.pdf", [[line] for line in lines])) == [
        f"valves: {each}" for each in lines
    ]


def test_an_amount_at_a_pages_edge_is_no_page_number(tmp_path):
    pages = [["Rent", rent, str(at)] for at, rent in enumerate(["950", "1200", "950", "700"], 1)]
    assert contents(samples.pdf(tmp_path / "notes.pdf", [*pages, ["Rent", "80", "5"]]))[:2] == [
        "Rent\n950",
        "1200",
    ]


def test_a_page_with_no_text_is_named(tmp_path):
    *_, remark = delta_of(samples.pdf(tmp_path / "a.pdf", [["Text"], []])).lines
    assert "no text on page 2" in remark.reason


def test_word_keeps_headings_words_and_tables(tmp_path):
    assert contents(samples.lease(tmp_path / "lease.docx")) == [
        "Studio lease > Notice: Either side may end the tenancy with three months' notice.",
        "Studio lease > Charges: Item: Water; Amount: 18; Due: monthly",
        "Studio lease > Charges: Item: Insurance; Amount: 240; Due: yearly",
    ]


@pytest.mark.parametrize("name", ["ferries.html", "ferries.txt"])
def test_html_loses_menus_and_keeps_words_whole_and_blocks_apart(tmp_path, name):
    assert contents(save(tmp_path / name, samples.FERRY_PAGE)) == [
        "Island ferries > Bicycles: Bicycles travel free, except on Saturdays.",
        "Island ferries > Bicycles: Tandems count as two.",
        "Island ferries > Fares: Route: Skerry; Class: Adult; Fare: 9",
        "Island ferries > Fares: Route: Skerry; Class: Child; Fare: 4",
    ]


@given(
    st.lists(
        st.sampled_from(
            ["<p>", "</p>", "<h2>", "</h2>", "<li>", "<div>", "</div>", "<br>", "<pre>", "<b>", "word"]
        )
    )
)
def test_no_markup_loses_a_word(pieces):
    words = [f" w{at} " if piece == "word" else piece for at, piece in enumerate(pieces)]
    passages = list(html.html_document("<body>" + "".join(words)).passages)
    kept = " ".join(" ".join([*each.headings, each.text]) for each in passages).split()
    assert set(kept) == {word.strip() for word in words if word[0] == " "}


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "above", [[], [["Allotments 2025"], []], [["Allotments 2025", "", ""], ["", "", ""]]]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_is_the_same_however_it_was_saved(tmp_path, separator, above, encoding):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(
        [*above, *csv.reader(io.StringIO(samples.PLOTS))]
    )
    notes = notes_in(save(tmp_path / "plots.csv", text.getvalue().encode(encoding)))
    assert [note.content for note in notes] == ["plots: Allotments 2025"] * bool(above) + ROWS
    assert notes[-1].source == f"plots.csv, row {4 + len(above)}"


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("plots.dat", samples.PLOTS, ROWS),
        ("notes.csv", "Item;Price\nTea;3,50\nJam;4,20", ["Item: Tea; Price: 3,50", "Item: Jam; Price: 4,20"]),
        ("notes.csv", 'sep=;\nItem;Note\nTea;"hot,\nstrong"', ["Item: Tea; Note: hot, strong"]),
        (
            "notes.csv",
            "Account,123\nDay,Payee,Sum\n1,Ines,5\n2,Bo,6",
            ["Account; 123", "Day: 1; Payee: Ines; Sum: 5", "Day: 2; Payee: Bo; Sum: 6"],
        ),
        ("notes.csv", ",Item,Price\n0,Tea,3\n1,Jam,4", ["0; Item: Tea; Price: 3", "1; Item: Jam; Price: 4"]),
        ("notes.tsv", 'Song\tYear\n"Heroes" live\t1977', ['Song: "Heroes" live; Year: 1977']),
        ("notes.txt", "[ ] olive oil\nrice\ncream", ["[ ] olive oil\nrice\ncream"]),
        ("notes.csv", "Guest\nAna\nBen", ["Guest: Ana", "Guest: Ben"]),
        ("notes.txt", "Yes, we do\nNo, not yet\nWell, maybe", ["Yes, we do\nNo, not yet\nWell, maybe"]),
    ],
)
def test_tables_are_told_from_prose(tmp_path, name, text, rows):
    assert contents(save(tmp_path / name, text)) == rows


@given(st.lists(st.sampled_from(["kiln", "the", "Glaze", "1240", "burns."]), min_size=1, max_size=80))
def test_wrapping_changes_no_paragraph(words):
    assert unwrapped(textwrap.wrap(" ".join(words), 60)) == " ".join(words)


def test_wrapped_chinese_and_hyphens_are_joined():
    assert unwrapped(["窑炉" * 15, "降温"]) == "窑炉" * 15 + "降温"
    assert unwrapped(["Replace the thermo-", "couple."]) == "Replace the thermocouple."


@given(st.text(st.sampled_from("ab \n#-|`%[]^:*=~!\\"), max_size=80))
def test_no_text_breaks_a_reader(text):
    for passages in (markdown.markdown_document(text).passages, plain.paragraphs(text)):
        assert all(passage.text.strip() for passage in passages)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: samples.pdf(path / "a.pdf", [[], []]), "probably a scan"),
        (lambda path: samples.pdf(path / "a.pdf", [["Text"]], password="x"), "needs a password"),
        (lambda path: save(path / "a.pdf", b"%PDF-1.4\nnothing more"), "damaged"),
        (lambda path: save(path / "a.docx", samples.lease(path / "b").read_bytes()[:5000]), "damaged"),
        (lambda path: save(path / "a.docx", b"\xd0\xcf\x11\xe0" + bytes(99)), "password"),
        (lambda path: save(path / "a.csv", 'a,b\n1,"open\n2,3\n'), "starts in line 2"),
        (lambda path: save(path / "a.png", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"), "no kind"),
        (lambda path: save(path / "a.json", {"theme": "dark"}), "JSON, but of no kind"),
        (lambda path: save(path / "a.txt", b"word " * 7_000_000), "over 32 MB"),
    ],
)
def test_a_file_that_cannot_be_read_names_its_cause(tmp_path, make, cause):
    with pytest.raises(InvalidRequest, match=cause):
        delta_of(make(tmp_path))


@settings(max_examples=30)
@given(st.sampled_from([samples.kiln_manual, samples.lease]), st.floats(0, 1), st.binary(max_size=40))
def test_damage_anywhere_gives_passages_or_a_cause(tmp_path, make, share, junk):
    whole = make(tmp_path / "whole").read_bytes()
    at = int(share * len(whole))
    with suppress(InvalidRequest):
        assert delta_of(save(tmp_path / "damaged", whole[:at] + junk + whole[at + 40 :])).kind


def test_a_row_that_moves_keeps_its_note_and_gets_its_new_number(tmp_path):
    first = delta_of(save(tmp_path / "plots.csv", samples.PLOTS))
    second = delta_of(
        save(tmp_path / "plots.csv", samples.PLOTS.replace("\n3,", "\n9,Bo Lin,1\n3,")), first.cursor
    )
    assert [line.note.content for line in second.lines] == ["plots: Plot: 9; Holder: Bo Lin; Rent: 1"]
    assert [(each.note_id, each.fields["source"]) for each in second.amendments] == [
        (first.lines[2].note.id, "plots.csv, row 5")
    ]
