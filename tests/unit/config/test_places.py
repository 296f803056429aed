import sys
import tomllib

import pytest
import yaml

from notegrove.bundled import bundled
from notegrove.cli.autostart import login_item
from notegrove.cli.browser import plan_visit
from notegrove.config.settings import Settings, load_settings
from notegrove.contract.errors import StartupError


def test_on_windows_a_new_store_lies_outside_appdata_and_a_released_one_stays(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_: tmp_path / "AppData")
    monkeypatch.setattr(sys, "platform", "win32")
    assert Settings(cache_dir=tmp_path).data_dir == tmp_path / ".notegrove"
    (tmp_path / "AppData" / "neo4j").mkdir(parents=True)
    assert Settings(cache_dir=tmp_path).data_dir == tmp_path / "AppData"


def test_an_address_with_an_api_version_is_refused_with_the_form_that_works(tmp_path):
    (path := tmp_path / "c.yaml").write_text("llm_model: m\nllm_base_url: https://a.example/x?api-version=1")
    with pytest.raises(StartupError, match="/openai/v1/"):
        load_settings(path)


def test_browser_is_given_a_database_only_if_one_is_set():
    assert "db=" not in plan_visit(Settings(neo4j_uri="bolt://db"), "RETURN 1").url
    assert "db=mine" in plan_visit(Settings(neo4j_uri="bolt://db", neo4j_database="mine"), "RETURN 1").url


def test_launchd_is_given_commands_that_can_fail():
    item = login_item("darwin", ["python"])
    assert (item.start[0][1], item.stop[1]) == ("bootstrap", "bootout")


def test_compose_passes_every_setting_on():
    compose = yaml.safe_load(bundled("docker-compose.yml").read_text(encoding="utf-8"))
    assert compose["services"]["notegrove"]["env_file"] == [{"path": ".env", "required": False}]


def test_pytorch_is_capped_while_the_conversion_needs_its_old_exporter():
    needs = tomllib.loads(bundled("pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    assert any(need.startswith("torch<") for need in needs)
