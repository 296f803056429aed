import json

import pytest

from notegrove.contract.errors import StartupError
from notegrove.local.homes import prepare_home
from notegrove.local.jars import NEO4J_VERSION


def home(folder, **versions):
    folder.mkdir()
    (folder / "versions.json").write_text(
        json.dumps({"format": 1, "neo4j": NEO4J_VERSION} | versions), encoding="utf-8"
    )
    (folder / "store").write_text(folder.name, encoding="utf-8")


@pytest.mark.parametrize("newer", [{"format": 2}, {"neo4j": "2099.01.0"}])
def test_a_newer_store_is_refused_untouched(tmp_path, newer):
    home(tmp_path / "neo4j", **newer)
    before = (tmp_path / "neo4j" / "versions.json").read_bytes()
    with pytest.raises(StartupError, match="upgrade notegrove"):
        prepare_home(tmp_path, 1)
    assert (tmp_path / "neo4j" / "versions.json").read_bytes() == before


def test_a_new_format_makes_one_copy_that_the_old_program_can_open(tmp_path):
    home(tmp_path / "neo4j")
    prepare_home(tmp_path, 1)
    assert not (tmp_path / "before-upgrade").exists()
    prepare_home(tmp_path, 2)
    (tmp_path / "neo4j" / "store").write_text("migrated", encoding="utf-8")
    prepare_home(tmp_path, 2)
    [copy] = (tmp_path / "before-upgrade").iterdir()
    assert (copy / "store").read_text(encoding="utf-8") == "neo4j"
    assert json.loads((copy / "versions.json").read_bytes())["format"] == 1


@pytest.mark.parametrize(
    ("left", "stands"), [(["neo4j.replaced"], "neo4j.replaced"), (["neo4j.replaced", "neo4j"], "neo4j")]
)
def test_a_crash_while_stores_are_swapped_leaves_a_whole_one(tmp_path, left, stands):
    for name in left:
        home(tmp_path / name)
    prepare_home(tmp_path, 1)
    assert [path.name for path in tmp_path.iterdir()] == ["neo4j"]
    assert (tmp_path / "neo4j" / "store").read_text(encoding="utf-8") == stands
