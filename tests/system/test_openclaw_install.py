import json
import os

import pytest
import yaml
from typer.testing import CliRunner

from harness import free_port
from notegrove.cli.main import app
from notegrove.config.settings import load_settings
from notegrove.contract.errors import NotegroveError
from openclaw_tools import at_home, notegrove

CORTEX = """\ufeff// written by hand\r
{
  env: {vars: {CHAT_KEY: 'from-the-block'}},
  gateway: {auth: {token: '${GATEWAY_TOKEN}'}},
  ui: {name: '小爪 \\ud83e\\udd9e'},
  plugins: {
    allow: ['other', 'ID'],
    slots: {memory: 'SLOT'},
    entries: {'ID': {enabled: true, config: {
      dbPath: '${HOME}/cortex', autoReflect: true, writePolicy: {}, memoryDecay: {minFloor: 0.3},
      embedding: {provider: 'x', model: 'e', apiKey: '${VECTOR_KEY}', baseURL: 'https://e.example/v1'},
      llm: {provider: 'x', model: 'l', apiKey: '${CHAT_KEY}', baseUrl: 'https://l.example/v1'},
      reranker: {provider: 'x', model: 'r', apiKey: '${NO_SUCH_KEY}', baseURL: 'https://r.example/v1'},
    }}},
  },
}"""


class Home:
    def __init__(self, folder):
        self.state = folder / ".openclaw"
        self.state.mkdir()
        self.file = self.state / "openclaw.json"
        self.own = folder / "config.yaml"
        (self.state / ".env").write_text('export VECTOR_KEY="from-dotenv"\n', encoding="utf-8")
        (folder / "cortex").mkdir()

    def write(self, text="{}"):
        self.file.write_bytes(text.encode())

    def with_cortex(self, name="openclaw-cortex-memory", slot=None):
        self.write(CORTEX.replace("ID", name).replace("SLOT", slot or name))

    def read(self):
        return json.loads(self.file.read_text(encoding="utf-8"))

    def run(self, *arguments, expect=0):
        result = CliRunner().invoke(app, ["openclaw", *arguments], catch_exceptions=False)
        assert result.exit_code == expect, result.output
        return result.stdout


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("NOTEGROVE_", "OPENCLAW_", "XDG_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("NOTEGROVE_CONFIG", str(tmp_path / "config.yaml"))
    monkeypatch.setenv("NOTEGROVE_URL", f"http://127.0.0.1:{free_port()}")
    return Home(tmp_path)


@pytest.mark.parametrize(("name", "slot"), [("openclaw-cortex-memory", None), ("cortex-memory-pro", "none")])
def test_a_cortex_user_switches_and_switches_back(home, name, slot):
    home.with_cortex(name, slot)
    before = home.file.read_bytes()
    said = home.run("install")
    assert [backup.read_bytes() for backup in home.state.glob("*.bak")] == [before]
    config = home.read()
    assert (config["gateway"]["auth"]["token"], config["ui"]["name"]) == ("${GATEWAY_TOKEN}", "小爪 🦞")
    plugins = config["plugins"]
    assert (plugins["slots"], plugins["allow"]) == ({"memory": "notegrove"}, ["other", name, "notegrove"])
    assert plugins["entries"][name]["enabled"] is False
    settings = load_settings()
    assert (settings.embedding_api_key, settings.llm_api_key) == ("from-dotenv", "from-the-block")
    assert (settings.auto_reflect, settings.decay.min_floor, settings.reranker_model) == (True, 0.3, None)
    assert settings.sync_folders == [home.state]
    assert home.own.stat().st_mode & 0o077 == 0
    assert "NO_SUCH_KEY" in said and "writePolicy" in said and "from-" not in said
    assert f'notegrove import "{home.state.parent / "cortex"}"' in said

    home.run("install")
    assert home.read() == config and len(list(home.state.glob("*.bak"))) == 1

    home.run("disable")
    plugins = home.read()["plugins"]
    assert (plugins["slots"]["memory"], plugins["entries"][name]["enabled"]) == (slot or name, True)
    assert plugins["entries"]["notegrove"]["enabled"] is False
    assert load_settings().sync_folders == []
    home.run("enable")
    assert home.read() == config

    waiting = home.state / "notegrove" / "spool" / "1.json"
    waiting.parent.mkdir()
    waiting.touch()
    home.run("uninstall")
    assert "notegrove" not in json.dumps(home.read()["plugins"])
    assert home.read()["plugins"]["slots"]["memory"] == (slot or name)
    assert waiting.exists() and not (home.state / "notegrove" / "plugin").exists()


def test_a_plain_host_gets_no_allow_list_and_its_default_slot_back(home):
    home.write("{tools: {profile: 'coding'}}")
    assert "tools.alsoAllow" in home.run("install")
    assert "allow" not in home.read()["plugins"]
    home.run("disable")
    assert home.read()["plugins"]["slots"] == {}


def test_own_settings_and_comments_stay(home):
    home.with_cortex()
    mine = "# mine\nllm_model: mine\nllm_base_url: https://mine.example\napi_key: ours\n"
    home.own.write_text(mine, encoding="utf-8")
    assert "llm was not carried over" in home.run("install")
    assert home.own.read_text(encoding="utf-8").startswith(mine)
    assert (load_settings().llm_model, load_settings().llm_api_key) == ("mine", None)
    assert home.read()["plugins"]["entries"]["notegrove"]["config"]["apiKey"] == "ours"


def test_a_store_with_notes_keeps_its_embedder(service, home):
    home.with_cortex()
    assert "keeps its embedder" in home.run("install", "--url", service.url)
    assert (load_settings().embedding_model, load_settings().llm_model) == (None, "l")
    assert json.loads(home.run("status", "--json"))["problems"] == []


def test_a_store_that_cannot_be_asked_keeps_its_embedder(home, tmp_path):
    home.with_cortex()
    (tmp_path / "data" / "neo4j").mkdir(parents=True)
    home.own.write_text("{data_dir: data, sync_folders: [notes]}", encoding="utf-8")
    assert "keeps its embedder" in home.run("install")
    assert load_settings().embedding_model is None
    assert load_settings().sync_folders == [tmp_path / "notes", home.state]
    assert "notegrove serve" in home.run("status", expect=1)


def test_plugins_in_a_file_of_their_own_are_changed_there(home):
    home.write("{plugins: {$include: './plugins.json5'}}")
    (home.state / "plugins.json5").write_text("{}", encoding="utf-8")
    home.run("install")
    assert home.file.read_bytes() == b"{plugins: {$include: './plugins.json5'}}"
    assert yaml.safe_load((home.state / "plugins.json5").read_bytes())["slots"] == {"memory": "notegrove"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{plugins: ", "not JSON5"),
        ("", "not JSON5"),
        ("[]", "must hold an object"),
        ("{plugins: 3}", "plugins must be an object"),
        ("{plugins: {load: {paths: 'x'}}}", "plugins.load.paths must be a list"),
        ("{plugins: {entries: {$include: 'x'}}}", "by hand"),
    ],
)
def test_a_file_that_is_not_understood_is_left_alone(home, text, cause):
    home.write(text)
    with pytest.raises(NotegroveError, match=cause):
        home.run("install")
    assert home.file.read_bytes() == text.encode() and not home.own.exists()


def test_without_openclaw_the_error_says_what_to_do(tmp_path):
    assert "--state-dir" in notegrove(at_home(tmp_path), "openclaw", "install", expect=1).stderr
