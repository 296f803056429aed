from notegrove.contract import fields
from notegrove.contract.backup import NoteRecord, RevisionRecord
from notegrove.domain.records import StoredNote
from scripts.generate import generated


def test_the_generated_files_are_up_to_date():
    stale = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `uv run python scripts/generate.py`"


def test_an_export_holds_every_field_of_a_note():
    rebuilt_from_links = {"superseded_by", "until"}
    assert StoredNote.model_fields.keys() - NoteRecord.model_fields.keys() == rebuilt_from_links
    assert set(fields.ATTRIBUTES) <= RevisionRecord.model_fields.keys()
