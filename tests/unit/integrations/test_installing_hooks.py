import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notegrove.integrations.hooks.connection import Connection
from notegrove.integrations.hooks.events import EVENTS
from notegrove.integrations.hooks.installing import HOSTS
from notegrove.integrations.hooks.projects import project_namespace

HANDLERS = st.lists(
    st.sampled_from([{"type": "command", "command": "say 好"}, {"type": "prompt"}]), max_size=2
)
GROUPS = st.lists(
    st.fixed_dictionaries({"hooks": HANDLERS}, optional={"matcher": st.just("*")}), min_size=1, max_size=2
)
HOOKS = st.dictionaries(st.sampled_from([*EVENTS, "PreToolUse"]), GROUPS, min_size=1)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "NOTEGROVE_URL", "NOTEGROVE_NAMESPACE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("NOTEGROVE_CONFIG", "/dev/null")


@given(st.fixed_dictionaries({"model": st.just("m")}, optional={"hooks": HOOKS}))
def test_the_users_own_settings_keep_their_places_and_outlast_the_hooks(settings):
    host = HOSTS["codex"]
    host.home.mkdir(exist_ok=True)
    host.file.write_text(json.dumps(settings), encoding="utf-8")
    connection = Connection(host.folder, host.name, "http://127.0.0.1:1", "default")
    assert json.loads(host.install(connection).read_bytes()) == settings
    assert host.install(connection) is None
    installed = json.loads(host.file.read_bytes())["hooks"]
    assert all(installed[event][:-1] == settings.get("hooks", {}).get(event, []) for event in EVENTS)
    host.uninstall()
    assert json.loads(host.file.read_bytes()) == settings and not host.folder.exists()


@pytest.mark.parametrize("text", ['{"model": "m",}', "[]", '{"hooks": []}', '{"hooks": {"Stop": ["x"]}}'])
def test_settings_that_cannot_be_read_are_left_alone(run_anywhere, text):
    host = HOSTS["claude-code"]
    host.home.mkdir()
    host.file.write_text(text, encoding="utf-8")
    assert "left as it is" in run_anywhere("install", "claude-code", expect=1).err
    assert host.file.read_text(encoding="utf-8") == text and not host.folder.exists()


def test_trust_is_left_to_the_user_and_the_key_stays_private(run_anywhere, monkeypatch):
    monkeypatch.setenv("NOTEGROVE_API_KEY", "sesame")
    assert "/hooks" in run_anywhere("install", "codex", "-n", "ana").out
    host = HOSTS["codex"]
    assert sorted(path.name for path in host.home.iterdir()) == ["hooks.json", "notegrove"]
    assert "sesame" not in host.file.read_text(encoding="utf-8")
    assert (host.folder / "settings.json").stat().st_mode & 0o077 == 0
    monkeypatch.delenv("NOTEGROVE_API_KEY")
    run_anywhere("install", "codex")
    assert (host.connection().namespace, host.connection().api_key) == ("ana", "sesame")
    monkeypatch.setenv("NOTEGROVE_URL", "http://127.0.0.1:1")
    assert Connection.load(host.folder).api_key == ""


def test_a_project_is_its_repository_with_its_worktrees(tmp_path):
    def git(*arguments):
        person = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *person, *arguments], cwd=tmp_path, check=True, capture_output=True)

    for folder in (".", "work/shop", "play/shop"):
        git("init", folder)
    git("-C", "work/shop", "commit", "--allow-empty", "-m", "first")
    git("-C", "work/shop", "worktree", "add", "../../branch")
    names = {
        folder: project_namespace(tmp_path / folder, "default")
        for folder in ("work/shop", "work/shop/src", "branch", "play/shop", "loose", "other")
    }
    assert names["work/shop"] == names["work/shop/src"] == names["branch"]
    assert len(set(names.values())) == 4 and names["branch"].startswith("project:shop-")
    assert project_namespace(tmp_path / "branch", "ana") == f"ana:{names['branch']}"


def test_a_hook_imports_only_the_standard_library():
    hook = "notegrove.integrations.hooks.__main__"
    code = f"import sys; old = set(sys.modules); import {hook}; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {name.split(".")[0] for name in loaded.split()} - sys.stdlib_module_names == {"notegrove"}
