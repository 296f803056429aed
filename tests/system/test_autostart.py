"""Nothing is registered: the only systemctl on the PATH is a script that takes notes."""

import plistlib
import sys

import pytest

from notegrove.cli.autostart import login_item
from openclaw_tools import at_home, notegrove

COMMAND = ["/我的 apps/python", "--config", "/100% $HOME & co.yaml"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.delenv("APPDATA", raising=False)
    return tmp_path


def test_each_system_gets_its_own_file(home):
    unit = login_item("linux", COMMAND).content.decode()
    assert 'ExecStart="/我的 apps/python" "--config" "/100%% $$HOME & co.yaml"\n' in unit
    agent = login_item("darwin", COMMAND)
    assert agent.file.parent == home / "Library" / "LaunchAgents"
    assert plistlib.loads(agent.content)["ProgramArguments"] == COMMAND
    script = login_item("win32", COMMAND)
    assert script.file.is_relative_to(home) and script.file.parent.name == "Startup"
    assert script.content.decode().endswith(
        '/min "/我的 apps/python" "--config" "/100%% $HOME & co.yaml"\r\n'
    )


def test_enable_status_and_disable(home):
    env = at_home(home, PATH=str(home), NOTEGROVE_PORT="9")
    file = login_item(sys.platform, COMMAND).file
    assert "This system has no" in notegrove(env, "autostart", "enable", expect=1).stderr
    assert not file.exists()

    for name in ("systemctl", "launchctl"):
        (home / name).write_text('#!/bin/sh\necho "$@" >> "$HOME/calls"\n', encoding="utf-8")
        (home / name).chmod(0o755)
    (home / "own.yaml").touch()
    assert "NOTEGROVE_PORT" in notegrove(env, "autostart", "enable", "--config", home / "own.yaml").stderr
    assert all(part in file.read_text(encoding="utf-8") for part in (sys.executable, "serve", "own.yaml"))
    assert str(file) in notegrove(env, "autostart", "status").stdout
    notegrove(env, "autostart", "disable")
    notegrove(env, "autostart", "status", expect=1)
    item = login_item(sys.platform, COMMAND)
    calls = (home / "calls").read_text(encoding="utf-8").splitlines()
    assert calls == [" ".join(command[1:]) for command in (*item.start, item.stop)]
