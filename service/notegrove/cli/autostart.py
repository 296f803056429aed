"""The `notegrove autostart` commands: the service as a login item of this user."""

import os
import plistlib
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from notegrove.cli import terminal
from notegrove.contract.errors import InvalidRequest, Unavailable
from notegrove.integrations.files import write_private

app = typer.Typer(help="Run the service at login.", no_args_is_help=True, rich_markup_mode=None)

_UNIT = "notegrove.service"
_LABEL = "org.notegrove.service"


@dataclass(frozen=True)
class LoginItem:
    file: Path
    content: bytes
    start: list[list[str]] = field(default_factory=list)
    stop: list[str] | None = None


def login_item(platform: str, command: list[str]) -> LoginItem:
    if any(character in "\r\n" for character in "".join(command)):
        raise InvalidRequest("A path with a line break in it cannot be started at login.")
    return {"darwin": _launchd, "win32": _windows}.get(platform, _systemd)(command)


def _systemd(command: list[str]) -> LoginItem:
    quoted = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%"})
    # systemd expands variables in the arguments, but not in the program's name.
    parts = [command[0], *(part.replace("$", "$$") for part in command[1:])]
    lines = [
        "[Unit]",
        "Description=notegrove memory service",
        "[Service]",
        "ExecStart=" + " ".join(f'"{part.translate(quoted)}"' for part in parts),
        "Restart=on-failure",
        "RestartSec=30",
        # The service shuts its Neo4j down by itself, after the last write.
        "KillMode=mixed",
        "[Install]",
        "WantedBy=default.target",
    ]
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    systemctl = ["systemctl", "--user"]
    return LoginItem(
        folder / "systemd" / "user" / _UNIT,
        os.fsencode("\n".join(lines) + "\n"),
        [[*systemctl, "daemon-reload"], [*systemctl, "enable", _UNIT], [*systemctl, "restart", _UNIT]],
        [*systemctl, "disable", "--now", _UNIT],
    )


def _launchd(command: list[str]) -> LoginItem:
    library = Path.home() / "Library"
    file = library / "LaunchAgents" / f"{_LABEL}.plist"
    log = str(library / "Logs" / "notegrove.log")
    agent = {
        "Label": _LABEL,
        "ProgramArguments": command,
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "ExitTimeOut": 90,
        "StandardOutPath": log,
        "StandardErrorPath": log,
    }
    # `load` and `unload` exit with 0 even when they fail.
    domain = f"gui/{os.getuid()}"
    start, stop = (
        ["launchctl", "bootstrap", domain, str(file)],
        ["launchctl", "bootout", f"{domain}/{_LABEL}"],
    )
    return LoginItem(file, plistlib.dumps(agent), [start], stop)


def _windows(command: list[str]) -> LoginItem:
    roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming")
    quoted = " ".join(f'"{part.replace("%", "%%")}"' for part in command)
    # Code page 65001 is UTF-8, for paths in any script.
    script = f'@echo off\r\nchcp 65001 >nul\r\nstart "notegrove" /min {quoted}\r\n'
    return LoginItem(roaming / "Microsoft/Windows/Start Menu/Programs/Startup/notegrove.cmd", script.encode())


@app.command()
def enable(
    config: Annotated[Path | None, Option(metavar="FILE", help="A YAML file of settings.")] = None,
) -> None:
    """Start the service at each login, and now."""
    from notegrove.config.settings import default_config_file, load_settings

    # A mistake in the file is easier to read here than in the system's log.
    load_settings(config)
    file = config or default_config_file()
    flags = ["--config", str(file.absolute())] if file.is_file() else []
    item = login_item(sys.platform, [sys.executable, "-m", "notegrove", "serve", *flags])
    if item.file.exists() and item.stop:
        _failure(item.stop)
    write_private(item.file, item.content)
    for command in item.start:
        if failure := _failure(command):
            item.file.unlink()
            raise Unavailable(f"{failure} Have your own service manager run `notegrove serve`.")
    when = "now and at each login" if item.start else "at each login"
    print(terminal.plain(f"The service starts {when}: {item.file}"))
    unseen = {name for name in os.environ if name.startswith("NOTEGROVE_")}
    if unseen := unseen - {"NOTEGROVE_CONFIG", "NOTEGROVE_URL", "NOTEGROVE_NAMESPACE"}:
        terminal.remark(f"It does not see this shell's {', '.join(sorted(unseen))}. Put them in {file}.")


@app.command()
def disable() -> None:
    """No longer start the service at login. Memories are kept."""
    item = _this_system()
    if item.file.exists() and item.stop and (failure := _failure(item.stop)):
        terminal.remark(failure)
    item.file.unlink(missing_ok=True)
    print("The service does not start at login.")


@app.command()
def status() -> None:
    """Say whether the service starts at login. The exit code is 1 if it does not."""
    file = _this_system().file
    if not file.exists():
        print("The service does not start at login.")
        raise typer.Exit(1)
    print(terminal.plain(f"The service starts at login: {file}"))


def _this_system() -> LoginItem:
    return login_item(sys.platform, [sys.executable])


def _failure(command: list[str]) -> str | None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    except FileNotFoundError:
        return f"This system has no {command[0]}."
    return f"`{' '.join(command)}` failed: {done.stderr.strip()}" if done.returncode else None
