"""The commands that bring memories in and take them away: import and export."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from notegrove.cli.options import Json, Namespace

app = typer.Typer()


@app.command("import")
def import_(
    path: Annotated[Path, Argument(help="A file, a folder or a zip: documents, chats, notes or an export.")],
    encoding: Annotated[str | None, Option(help="The file's encoding, if it is not recognised.")] = None,
    namespace: Annotated[
        str | None,
        Option(
            "--namespace",
            "-n",
            envvar="NOTEGROVE_NAMESPACE",
            help="Where to put it. Without this, an export goes back under its own name.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Import documents, chats, other memories or an export. Importing again adds only what is new."""
    from notegrove.cli.importing import import_path
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        complete = import_path(client, path, encoding, namespace, as_json)
    raise typer.Exit(0 if complete else 1)


@app.command()
def export(
    file: Annotated[Path, Argument(help="The JSON Lines file to write, or - for stdout.")],
    everything: Annotated[bool, Option("--all", help="Export every namespace.")] = False,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Write a namespace, or all of them, to a file. This is also the backup."""
    from notegrove.cli.backup import export_to
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        export_to(client, file, everything, as_json)
