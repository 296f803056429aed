"""Puts the commands together. Each imports what it needs when it runs, so that --help is instant."""

import sys
from typing import Any

import typer
from typer.core import TyperGroup

from notegrove.cli import (
    autostart,
    hooks,
    import_export,
    keys,
    openclaw,
    operating,
    rebuilding,
    recalling,
    remembering,
    terminal,
)
from notegrove.contract.errors import NotegroveError

_DAILY = (
    "add",
    "search",
    "ask",
    "context",
    "profile",
    "list",
    "show",
    "history",
    "graph",
    "edit",
    "reject",
    "forget",
    "status",
)


class _DailyFirst(TyperGroup):
    # Whose classes the arguments are depends on the version of Typer.
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        others = sorted(self.commands.keys() - _DAILY, key=lambda name: (name != "serve", name))
        width = max(map(len, self.commands))
        for heading, names in (("Daily work", _DAILY), ("Setup and upkeep", others)):
            shown = [(name, self.commands[name]) for name in names if not self.commands[name].hidden]
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), each.get_short_help_str(200)) for name, each in shown]
                )


app = typer.Typer(
    cls=_DailyFirst,
    help="Long-term memory for LLM agents, on Neo4j. Commands reach the service at NOTEGROVE_URL.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(remembering.app)
app.add_typer(recalling.app)
app.add_typer(import_export.app)
app.add_typer(operating.app)
app.add_typer(rebuilding.app)
app.add_typer(hooks.app)
app.add_typer(keys.app, name="keys")
app.add_typer(openclaw.app, name="openclaw")
app.add_typer(autostart.app, name="autostart")


def main() -> None:
    terminal.use_utf8()
    # httpx loads its own command line unless that import fails, which would slow every command.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    try:
        # On Windows, a query such as "what?" or "~" would otherwise be expanded like a file name.
        app(prog_name="notegrove", windows_expand_args=False)
    except (NotegroveError, OSError) as error:
        terminal.remark(f"error: {error}")
        sys.exit(1)
