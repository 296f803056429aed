"""The `notegrove openclaw` commands."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from notegrove.cli import terminal
from notegrove.contract.errors import NotegroveError, NotFound

if TYPE_CHECKING:
    from notegrove.integrations.openclaw.host import Host
    from notegrove.integrations.openclaw.settings import OwnSettings

app = typer.Typer(help="Manage the OpenClaw plugin.", no_args_is_help=True, rich_markup_mode=None)

StateDir = Annotated[Path | None, Option(metavar="DIR", help="OpenClaw's folder.  [default: ~/.openclaw]")]
Config = Annotated[Path | None, Option(metavar="FILE", help="notegrove's YAML file of settings.")]


@app.command()
def install(
    url: Annotated[str | None, Option(help="Where the plugin finds the service.")] = None,
    state_dir: StateDir = None,
    config: Config = None,
) -> None:
    """Install or update the plugin, make it OpenClaw's memory, and carry over Cortex's settings."""
    from notegrove.client.wire import service_url

    host, own = _open(state_dir, config)
    url = service_url(url or os.environ.get("NOTEGROVE_URL") or host.plugin_config.get("url") or own.url)
    cortex = host.cortex()
    remarks = own.carry(cortex[1], host.variables(), url) if cortex and not host.installed else []
    needs_key = own.current.api_key and "${" not in str(host.plugin_config.get("apiKey"))
    host.install({"url": url} | ({"apiKey": own.current.api_key} if needs_key else {}))
    host.enable()
    own.set_sync(host.state, True)
    terminal.say(f"Installed the plugin in {host.plugin_dir}. It uses the service at {url}.", *remarks)
    _save(host, own)
    terminal.say(*host.obstacles())
    if cortex:
        folder = host.cortex_data(*cortex) or "CORTEX_DATA_FOLDER"
        terminal.say(
            f'Once the service has these settings, bring Cortex\'s memories: notegrove import "{folder}"'
        )


@app.command()
def enable(state_dir: StateDir = None, config: Config = None) -> None:
    """Make the installed plugin OpenClaw's memory again."""
    host, own = _open(state_dir, config)
    if not host.installed:
        raise NotFound("The plugin is not installed. Run `notegrove openclaw install`.")
    host.enable()
    own.set_sync(host.state, True)
    terminal.say("Enabled the plugin.", *host.obstacles())
    _save(host, own)


@app.command()
def disable(state_dir: StateDir = None, config: Config = None) -> None:
    """Turn the plugin and sync off, and give the memory slot back to its earlier holder."""
    host, own = _open(state_dir, config)
    host.disable()
    own.set_sync(host.state, False)
    terminal.say(f"The plugin is off. OpenClaw's memory slot: {host.slot or 'its default'}.")
    _save(host, own)


@app.command()
def uninstall(state_dir: StateDir = None, config: Config = None) -> None:
    """Remove the plugin. Memories are kept."""
    host, own = _open(state_dir, config)
    host.uninstall()
    own.set_sync(host.state, False)
    _save(host, own)
    host.remove_files()
    terminal.say(
        f"The plugin is removed, and the memories are kept. Memory slot: {host.slot or 'its default'}."
    )


@app.command()
def status(
    state_dir: StateDir = None,
    config: Config = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, for programs.")] = False,
) -> None:
    """Say whether the plugin can work. The exit code is 1 if it cannot."""
    from notegrove.client import Client
    from notegrove.config.cortex import expand
    from notegrove.integrations.openclaw.settings import PROBE_SECONDS
    from notegrove.integrations.spool import Spool

    host, own = _open(state_dir, config)
    url = str(host.plugin_config.get("url") or own.url)
    problems = host.obstacles()
    if not host.installed:
        problems.append("The plugin is not installed. Run `notegrove openclaw install`.")
    elif not host.enabled:
        problems.append("The plugin is off. Run `notegrove openclaw enable`.")
    try:
        key = expand(str(host.plugin_config.get("apiKey", "")), host.variables(), "apiKey")
        address = expand(url, host.variables(), "url")
        with Client(address, key or None, timeout=PROBE_SECONDS, retries=0) as client:
            client.status()
    except NotegroveError as error:
        problems.append(str(error))
    facts = {
        "installed": host.installed,
        "enabled": host.enabled,
        "memory_slot": host.slot or "memory-core",
        "url": url,
        "synced": own.syncs(host.state),
        "waiting": len(Spool(host.spool_dir).waiting()),
        "refused": len(Spool(host.spool_dir).refused()),
    }
    if as_json:
        terminal.print_json(facts | {"problems": problems})
    else:
        words = {name: ("no", "yes")[value] for name, value in facts.items() if isinstance(value, bool)}
        terminal.say(
            *(f"{name.replace('_', ' '):<12} {value}" for name, value in (facts | words).items()), *problems
        )
    raise typer.Exit(1 if problems else 0)


def _open(state_dir: Path | None, config: Path | None) -> tuple["Host", "OwnSettings"]:
    from notegrove.integrations.openclaw.host import Host
    from notegrove.integrations.openclaw.settings import OwnSettings

    return Host(state_dir), OwnSettings(config)


def _save(host: "Host", own: "OwnSettings") -> None:
    if own.save():
        terminal.say(f"Changed {own.file}. Start or restart the notegrove service.")
    for backup in host.save():
        terminal.say(f"Changed OpenClaw's configuration; the earlier one is {backup}. Restart the gateway.")
