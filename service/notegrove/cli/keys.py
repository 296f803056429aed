"""The commands for API keys. They need the service's own key in NOTEGROVE_API_KEY."""

from typing import Annotated

import typer
from typer import Argument, Option

from notegrove.cli import terminal
from notegrove.cli.options import Json

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def create(
    name: Annotated[str, Argument(help="What the key is for.")],
    namespaces: Annotated[
        list[str] | None,
        Option("--namespace", "-n", metavar="NAME", help="A namespace to cover. Repeatable."),
    ] = None,
    prefixes: Annotated[
        list[str] | None, Option("--prefix", help="Cover every namespace that starts with this. Repeatable.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="Cover every namespace.")] = False,
    read_only: Annotated[bool, Option("--read-only", help="It may neither write nor erase.")] = False,
    as_json: Json = False,
) -> None:
    """Make a key, and print it this once."""
    from notegrove.client import Client

    if bool(namespaces or prefixes) == everything:
        raise typer.BadParameter("say what it covers, with either --namespace or --prefix, or else --all")
    with Client() as client:
        key = client.create_key(
            name,
            access="read" if read_only else "write",
            namespaces=namespaces or (),
            prefixes=prefixes or (),
            all_namespaces=everything,
        )
    if as_json:
        terminal.print_reply(key)
    else:
        print(key.secret)
        terminal.remark(f"Keep it now: it is not shown again. Its id is {key.id}.")


@app.command("list")
def list_(as_json: Json = False) -> None:
    """List the keys, without their secrets."""
    from notegrove.cli.tables import show_keys
    from notegrove.client import Client

    with Client() as client:
        page = client.keys()
        while page.next_cursor:
            following = client.keys(cursor=page.next_cursor)
            page.keys, page.next_cursor = page.keys + following.keys, following.next_cursor
    if as_json:
        terminal.print_reply(page)
    else:
        show_keys(page.keys)


@app.command()
def revoke(
    key_id: Annotated[str, Argument(metavar="ID", help="As `keys list` shows it.")], as_json: Json = False
) -> None:
    """Make a key stop working."""
    from notegrove.client import Client

    with Client() as client:
        key = client.revoke_key(key_id)
    if as_json:
        terminal.print_reply(key)
    else:
        terminal.remark(f"Revoked {key.name}.")
