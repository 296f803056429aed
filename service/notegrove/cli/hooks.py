"""The commands that give a coding agent a memory."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from notegrove.cli import terminal
from notegrove.cli.options import Config, Json
from notegrove.contract.errors import InvalidRequest, NotegroveError

if TYPE_CHECKING:
    from notegrove.integrations.hooks.installing import Host

app = typer.Typer()

PROBE_SECONDS = 5
# The rest of a namespace's length is for the project's name.
LONGEST_PERSON = 190


class HostName(StrEnum):
    claude_code = "claude-code"
    codex = "codex"


Chosen = Annotated[HostName, Argument(metavar="HOST", case_sensitive=False, help="claude-code or codex.")]


@app.command()
def install(
    host_name: Chosen,
    url: Annotated[str | None, Option(help="Where the hooks find the service.")] = None,
    namespace: Annotated[
        str | None,
        Option(
            "--namespace", "-n", envvar="NOTEGROVE_NAMESPACE", help="Your own, which every project reads."
        ),
    ] = None,
    config: Config = None,
) -> None:
    """Have Claude Code or Codex remember by itself, through hooks."""
    from dataclasses import replace

    from notegrove.client.wire import service_url
    from notegrove.config.settings import default_config_file, load_settings
    from notegrove.integrations.hooks.connection import Connection
    from notegrove.integrations.hooks.installing import HOSTS

    host, settings = HOSTS[host_name], load_settings(config)
    earlier = host.connection() or Connection(
        host.folder, host.name, f"http://127.0.0.1:{settings.port}", "default"
    )
    if namespace is not None and not 0 < len(namespace.strip()) <= LONGEST_PERSON:
        raise InvalidRequest(f"--namespace must have 1 to {LONGEST_PERSON} characters.")
    address = service_url(url or os.environ.get("NOTEGROVE_URL") or earlier.url)
    file = Path(config or earlier.config_file or default_config_file())
    connection = replace(
        earlier,
        url=address,
        namespace=namespace or earlier.namespace,
        api_key=settings.api_key or (earlier.api_key if address == earlier.url else ""),
        config_file=str(file.absolute()) if file.is_file() else None,
    )
    backup = host.install(connection)
    terminal.say(
        f"The hooks are in {host.file}." + (f" The earlier file is {backup}." if backup else ""),
        f"They use the service at {address}, and start it if it belongs on this machine and does not run.",
        f"Each project gets a namespace of its own, and also reads {connection.namespace}.",
        f"All hooks are turned off by disableAllHooks in {host.file}."
        if host.hooks_are_off()
        else host.next_step,
        f"To undo this: notegrove uninstall {host.name}",
    )


@app.command()
def uninstall(host_name: Chosen) -> None:
    """Take the hooks out of Claude Code or Codex. Memories are kept."""
    from notegrove.integrations.hooks.installing import HOSTS
    from notegrove.integrations.spool import Spool

    host = HOSTS[host_name]
    backup = host.uninstall()
    terminal.say(
        f"The hooks are removed, and the memories are kept. The earlier file is {backup}."
        if backup
        else f"{host.file} has no hooks of notegrove."
    )
    if (spool := Spool(host.folder / "spool")).waiting() or spool.refused():
        terminal.say(f"Turns that were not stored yet are still in {spool.folder}.")


@app.command()
def hooks(as_json: Json = False) -> None:
    """Say whether the coding agents' hooks can work, and name this folder's namespace."""
    from notegrove.integrations.hooks.installing import HOSTS

    states = {host.name: _state(host) for host in HOSTS.values() if host.is_installed()}
    if as_json:
        terminal.print_json(states)
    elif not states:
        terminal.say(
            "No hooks are installed. Run `notegrove install claude-code` or `notegrove install codex`."
        )
    else:
        for name, state in states.items():
            facts = (f"  {label:<10} {value}" for label, value in state.items() if label != "problems")
            terminal.say(name, *facts, *state["problems"])
    raise typer.Exit(0 if states and not any(state["problems"] for state in states.values()) else 1)


def _state(host: "Host") -> dict[str, Any]:
    from notegrove.client import Client
    from notegrove.integrations.hooks.connection import Connection
    from notegrove.integrations.hooks.delivery import LOG_FILE, spool_of
    from notegrove.integrations.hooks.projects import project_namespace

    if not host.connection():
        return {"problems": [f"Its settings are gone. Run `notegrove install {host.name}`."]}
    connection = Connection.load(host.folder)
    project, spool, log = (
        project_namespace(Path.cwd(), connection.namespace),
        spool_of(connection),
        host.folder / LOG_FILE,
    )
    problems = [f"All hooks are turned off in {host.file}."] * host.hooks_are_off()
    try:
        with Client(connection.url, connection.api_key, timeout=PROBE_SECONDS, retries=0) as client:
            for name in (project, connection.namespace):
                client.in_namespace(name).status()
    except NotegroveError as error:
        problems.append(str(error))
    if spool.refused():
        problems.append(f"Refused turns are kept in {spool.folder}. Delete them once you have seen to them.")
    if (
        problems
        and log.is_file()
        and (lines := log.read_text(encoding="utf-8", errors="replace").splitlines())
    ):
        problems.append(f"{log} ends: {lines[-1]}")
    counts = {"waiting": len(spool.waiting()), "refused": len(spool.refused())}
    return {
        "url": connection.url,
        "person": connection.namespace,
        "project": project,
        **counts,
        "problems": problems,
    }
