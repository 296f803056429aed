import json
import tracemalloc
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.contract.errors import InvalidRequest
from notegrove.formats import jsonl
from notegrove.formats.jsonl import Entry, Skipped, read_notes

MOMENT = datetime(2023, 5, 8, 13, 56, tzinfo=UTC)
MIDNIGHT = datetime(2023, 5, 8, tzinfo=UTC)

words = st.text(st.sampled_from('ab é中😀"\\\n\u2028'), max_size=8).map(lambda text: f"x{text}")
some_notes = st.lists(
    st.fixed_dictionaries({"content": words}, optional={"session": st.sampled_from("st")}), max_size=8
)


def lines(*notes):
    return "".join(json.dumps(note, ensure_ascii=False) + "\n" for note in notes)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("jsonl") / "notes.jsonl"

    def read(data, encoding=None):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_notes(path, encoding))

    return read


def notes_of(entries):
    return [entry.note for entry in entries if isinstance(entry, Entry)]


@given(
    some_notes,
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n\t\n"]),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_how_a_file_was_saved_changes_nothing(read, notes, encoding, line_end, case):
    clean = notes_of(read(lines(*notes)))
    saved = lines(*({case(key): value for key, value in note.items()} for note in notes))
    assert [note.content for note in clean] == [note["content"] for note in notes]
    assert [entry.note for entry in read(saved.replace("\n", line_end).encode(encoding))] == clean


@pytest.mark.parametrize(
    ("encoding", "content"), [("cp1252", "Zoë’s café in São Paulo"), ("gb18030", "林伟春节要回成都两周")]
)
def test_legacy_encodings_are_recognised(read, encoding, content):
    assert read(lines({"content": content}).encode(encoding))[0].note.content == content


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(read, encoding):
    data = lines({"content": "plain " * 100_000}, {"content": "Zoë’s café"}).encode(encoding)
    assert read(data)[1].note.content == "Zoë’s café"


def test_an_encoding_can_be_named(read):
    data = lines({"content": "Привет, как дела? Встречаемся завтра утром."}).encode("cp1251")
    assert read(data, "cp1251")[0].note.content.startswith("Привет")
    for wrong in ("no-such-encoding", "utf-16"):
        with pytest.raises(InvalidRequest):
            read(data, wrong)


@given(some_notes, st.data())
def test_every_note_has_its_own_key_which_other_lines_do_not_change(read, notes, data):
    keys = [note.key for note in notes_of(read(lines(*notes, *notes)))]
    assert len(set(keys)) == 2 * len(notes)
    place = data.draw(st.integers(0, len(notes)))
    mended = notes_of(read(lines(*notes[:place], {"content": "mended", "session": "s"}, *notes[place:])))
    assert [note.key for note in mended if note.content != "mended"] == keys[: len(notes)]


def test_a_given_key_or_id_is_kept(read):
    keyed, named = notes_of(read(lines({"content": "a", "key": "k"}, {"content": "a", "id": 7})))
    assert (keyed.key, named.key, named.id) == ("k", None, "7")


def test_keys_are_tidied_everywhere_but_in_metadata(read):
    relation = {"Source": "a", "TYPE": "blocks", "target": "b", "validTo": "8 May 2023"}
    written = {"content": "a", "Relations": [relation], "speaker": "", "metadata": {"Time": "", "ID": None}}
    [note] = notes_of(read(lines(written)))
    assert (note.relations[0].valid_to, note.speaker, note.metadata) == (MIDNIGHT, None, written["metadata"])


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("8 May 2023 1:56 pm", MOMENT),
        ("1:56 pm on 8 May, 2023", MOMENT),
        ("Mon, 08 May 2023 13:56:00 GMT", MOMENT),
        ("Mon May 08 2023 21:56:00 GMT+0800 (China Standard Time)", MOMENT),
        ("2023-05-08 21:56 UTC+8", MOMENT),
        ("2023年5月8日 下午1点56分", MOMENT),
        ("20230508135600", MOMENT),
        (1683554160, MOMENT),
        ("1683554160000", MOMENT),
        ("2023/05/08", MIDNIGHT),
        ("2023年5月8日", MIDNIGHT),
        ("May 8th, 2023", MIDNIGHT),
        (20230508, MIDNIGHT),
        ("18.05.2023", MIDNIGHT + timedelta(days=10)),
        ("5/18/2023", MIDNIGHT + timedelta(days=10)),
    ],
)
def test_a_time_gives_the_same_note_however_it_is_spelt(read, written, moment):
    [note] = notes_of(read(lines({"content": "a", "time": written})))
    assert [note] == notes_of(read(lines({"content": "a", "time": moment.isoformat()})))


@given(
    st.integers(0, 4 * 10**9).map(lambda s: datetime.fromtimestamp(s, timezone(timedelta(hours=-3)))),
    st.sampled_from(["%Y/%m/%d %H:%M:%S %z", "%d %B %Y %I:%M:%S %p %z", "%b %d, %Y %H:%M:%S %z"]),
)
def test_any_moment_survives_its_spelling(read, moment, spelling):
    [entry] = read(lines({"content": "a", "time": moment.strftime(spelling)}))
    assert entry.note.time == moment


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"content": "a", "time": "01/02/2024"}', "write 2024-01-02 or 2024-02-01"),
        (b'{"content": "a", "time": "8 May"}', "year"),
        (b'{"content": "a", "time": "May 2023"}', "day"),
        (b'{"content": "a", "time": "23/05/08"}', "four digits"),
        (b'{"content": "a", "time": "2023-05-08 09:00 CST"}', "CST is ambiguous"),
        (b'{"content": "a", "time": 45054}', "time: "),
        (b'{"content": "a", "speeker": "b"}', "speeker: unknown field"),
        (b'{"content": "a", "Content": "b"}', "twice"),
        (b'{"content": " "}', "content: must not be blank"),
        (b'{"content": "\\ud83d"}', "content"),
        (b'{"content": "a\xff"}', "encoding"),
        (b'{"content": "half wri', "not valid JSON"),
        (b'["a"]', "one object on each line"),
        pytest.param(b"[" * 500_000, "", id="deep"),
    ],
)
def test_a_bad_line_is_named_and_stops_no_other(read, line, cause):
    good = lines({"content": "很好的一天"}).encode()
    before, bad, after = read(good + b"\n" + line + b"\n" + good, "utf-8")
    assert isinstance(bad, Skipped)
    assert (before.where, bad.where, after.where) == ("notes.jsonl:1", "notes.jsonl:3", "notes.jsonl:4")
    assert cause in bad.reason
    assert len(notes_of([before, after])) == 2


@given(
    st.binary(max_size=60)
    | st.text("0123456789 -/:.+TZe年月日点apm").map(lambda t: lines({"content": "a", "time": t}).encode())
)
def test_no_line_breaks_the_reader(read, line):
    assert read(line + b'\n{"content": "last"}', "utf-8")[-1].note.content == "last"


@given(st.data())
def test_a_file_cut_anywhere_keeps_its_whole_lines(read, data):
    whole = lines({"content": "第一行"}, {"content": "第二行"}).encode()
    cut = data.draw(st.integers(whole.index(b"\n") + 2, len(whole) - 2))
    first, second = read(whole[:cut])
    assert (first.note.content, type(second)) == ("第一行", Skipped)


def test_an_overlong_line_is_skipped_without_being_held(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "LINE_CHARACTERS", 1000)
    path = tmp_path / "long.jsonl"
    path.write_text(lines({"content": "x" * 30_000_000}, {"content": "next"}), encoding="utf-8")
    tracemalloc.start()
    try:
        long, following = read_notes(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "longer than" in long.reason
    assert (following.where, following.note.content) == ("long.jsonl:2", "next")
    assert peak < 10_000_000
