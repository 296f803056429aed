"""Reads files as an import does, with no service."""

import json

from notegrove.formats.files import File
from notegrove.formats.jsonl import Entry
from notegrove.formats.reading import file_source


def delta_of(path, cursor=None):
    return file_source(File.at(path), "n").read(json.loads(json.dumps(cursor or {})) | {"stamp": None})


def notes_in(path):
    lines = list(delta_of(path).lines)
    assert all(isinstance(line, Entry) for line in lines), lines
    return [line.note for line in lines]


def contents(path):
    return [note.content for note in notes_in(path)]
