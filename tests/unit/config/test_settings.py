import os
from pathlib import Path

import pytest

from notegrove.config.settings import load_settings
from notegrove.contract.errors import StartupError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_override_variables_which_override_the_file(tmp_path, monkeypatch, encoding):
    path = tmp_path / "config.yaml"
    path.write_text(
        "Port: 1\r\nhost: file\r\nneo4j-user: 团子\r\ndata_dir: here\r\ndecay: {min_floor: 0.3}\r\n",
        encoding=encoding,
    )
    monkeypatch.setenv("NOTEGROVE_PORT", "2")
    monkeypatch.setenv("NOTEGROVE_HOST", "variable")
    monkeypatch.setenv("NOTEGROVE_DECAY__ENABLED", "false")
    settings = load_settings(path, port=3, host=None)
    assert (settings.port, settings.host, settings.neo4j_user, settings.data_dir) == (
        3,
        "variable",
        "团子",
        tmp_path / "here",
    )
    assert (settings.decay.enabled, settings.decay.min_floor) == (False, 0.3)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("prot: 1", "prot: unknown"),
        ("port: many", "port"),
        ("a: b\n c: d", "line 2"),
        ("- 1", "port: 8765"),
        ("embedding_base_url: http://x", "EMBEDDING_MODEL"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, named):
    (tmp_path / "config.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(StartupError, match=named):
        load_settings(tmp_path / "config.yaml")


def test_a_blank_key_is_no_key(monkeypatch):
    for given, key in ((" \r\n", None), (" sesame\n", "sesame")):
        monkeypatch.setenv("NOTEGROVE_API_KEY", given)
        assert load_settings(Path(os.devnull)).api_key == key
