import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.contract.backup import ExportEnd, ExportHeader, NamespaceRecord, NoteRecord
from notegrove.contract.characters import is_blank
from notegrove.contract.errors import InvalidRequest
from notegrove.formats.export_file import as_line, is_export, read_export

THEN = "2025-03-01T23:30:00-08:00"


def lines_of(text):
    return [
        ExportHeader(scope="namespace"),
        NamespaceRecord(name="ana", created_at=THEN),
        NoteRecord(id="n1", content=text, layer="event", time=THEN, recorded_at=THEN),
        ExportEnd(records=2),
    ]


def saved(lines):
    return b"".join(map(as_line, lines))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "memory.jsonl"

    def read(data):
        path.write_bytes(data)
        return [line for _, line in read_export(path)]

    read.path = path
    return read


@given(st.text().filter(lambda text: not is_blank(text)), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_any_text_comes_back_however_the_file_is_saved(read, text, encoding):
    lines = lines_of(text)
    written = saved(lines).decode()
    assert len(written.splitlines()) == len(lines)
    assert read(written.replace("\n", "\r\n\r\n").encode(encoding)) == lines[:-1]
    assert is_export(read.path)


def test_a_cut_at_any_byte_is_reported(read):
    data = saved(lines_of("我的猫叫团子"))
    for end in range(20, len(data) - 1):
        with pytest.raises(InvalidRequest, match="cut short"):
            read(data[:end])
        assert is_export(read.path)


@given(st.data())
def test_damage_is_reported_or_harmless_and_never_a_crash(read, data):
    whole = saved(lines_of("tea"))
    at = data.draw(st.integers(0, len(whole)))
    try:
        lines = read(
            whole[:at] + data.draw(st.binary(max_size=8)) + whole[at + data.draw(st.integers(0, 8)) :]
        )
    except InvalidRequest as error:
        assert "memory.jsonl" in str(error)
    else:
        assert [line.kind for line in lines] == ["export", "namespace", "note"]


def test_a_lost_line_and_a_newer_version_are_named(read):
    header, opening, note, end = lines_of("tea")
    with pytest.raises(InvalidRequest, match="had 2 records, and the file holds 1"):
        read(saved([header, opening, end]))
    with pytest.raises(InvalidRequest, match="names the namespace"):
        read(saved([header, note, end]))
    with pytest.raises(InvalidRequest, match=r"version 99.*Upgrade"):
        read(saved([header.model_copy(update={"version": 99}), opening, note, end]))


def test_notes_that_speak_of_exports_are_no_export(read):
    read.path.write_text(
        '{"content": "\\"kind\\": \\"export\\"", "metadata": {"kind": "export"}}', encoding="utf-8"
    )
    assert not is_export(read.path)
