"""The commands that run the service and look after it."""

from typing import Annotated

import typer
from typer import Argument, Option

from notegrove.cli import terminal
from notegrove.cli.options import Config, DataDir, Json, Namespace, Yes

app = typer.Typer()


@app.command()
def status(namespace: Namespace = "default", as_json: Json = False) -> None:
    """Show what the memory holds, and the address of the explorer."""
    from notegrove.cli.tables import show_status
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        reply = client.status()
    if as_json:
        terminal.print_reply(reply)
    else:
        show_status(reply, client.url)


@app.command()
def serve(
    host: Annotated[str | None, Option(help="The address to listen on.  [default: 127.0.0.1]")] = None,
    port: Annotated[int | None, Option(help="The port to listen on.  [default: 8765]")] = None,
    data_dir: DataDir = None,
    config: Config = None,
    demo: Annotated[bool, Option("--demo", help="Load a small story into the namespace demo.")] = False,
) -> None:
    """Run the service. It brings its own Neo4j unless one is configured."""
    from notegrove.config.settings import load_settings

    settings = load_settings(config, host=host, port=port, data_dir=data_dir)

    from notegrove.app.serve import serve as run

    run(settings, demo)


@app.command()
def stop(data_dir: DataDir = None, config: Config = None) -> None:
    """Stop the service of a data directory, such as one that an MCP host started."""
    from notegrove.config.settings import load_settings
    from notegrove.local.pid_file import stop_service

    folder = load_settings(config, data_dir=data_dir).data_dir
    terminal.remark("The service has stopped." if stop_service(folder) else f"No service runs in {folder}.")


@app.command()
def mcp(namespace: Namespace = "default", data_dir: DataDir = None, config: Config = None) -> None:
    """Serve MCP over stdio, for an agent host. It starts the service if none runs."""
    import asyncio

    from notegrove.config.settings import load_settings
    from notegrove.launcher import Launcher
    from notegrove.mcp.stdio import serve_stdio

    settings = load_settings(config, data_dir=data_dir)
    asyncio.run(serve_stdio(settings, Launcher(settings, config), namespace))


@app.command()
def worker(data_dir: DataDir = None, config: Config = None) -> None:
    """Run background jobs only, beside a service."""
    from notegrove.app.running import work
    from notegrove.config.settings import load_settings

    work(load_settings(config, data_dir=data_dir))


@app.command()
def enrich(
    yes: Yes = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what it would cost.")] = False,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Read facts from stored notes, and apply the configured LLM after saying what that will cost."""
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        plan = client.enrich(dry_run=True)
        if plan.notes_to_read or not plan.estimated_calls:
            terminal.remark(f"{plan.notes_to_read:,} notes for the local fact reader, which costs nothing.")
        if plan.estimated_calls:
            terminal.remark(
                f"{plan.notes:,} notes for {plan.model}: about {plan.estimated_calls:,} calls, "
                f"{plan.estimated_prompt_tokens:,} prompt tokens and {plan.estimated_completion_tokens:,} reply tokens."
            )
        wanted = (plan.notes or plan.notes_to_read) and not dry_run
        if wanted and (yes or not plan.estimated_calls or typer.confirm("Go ahead?", abort=True, err=True)):
            plan = client.enrich()
            terminal.remark("Queued. The service works through them in the background.")
    if as_json:
        terminal.print_reply(plan)


@app.command()
def doctor(config: Config = None, namespace: Namespace = "default", as_json: Json = False) -> None:
    """Check the database, indexes, models, queue and sources, and say what to do about each failure."""
    from notegrove.cli.doctor import run_doctor

    raise typer.Exit(0 if run_doctor(namespace, config, as_json) else 1)


@app.command()
def browser(
    query: Annotated[str, Argument(help="The prepared query to open; see --list.")] = "facts",
    list_: Annotated[bool, Option("--list", help="List the prepared queries.")] = False,
    open_: Annotated[bool, Option("--open/--no-open", help="Open a web browser, or only print.")] = True,
    data_dir: DataDir = None,
    config: Config = None,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Open Neo4j Browser on a prepared query, and show the login."""
    from notegrove.cli.browser import list_queries, open_browser
    from notegrove.config.settings import load_settings

    if list_:
        list_queries(as_json)
    else:
        open_browser(load_settings(config, data_dir=data_dir), query, namespace, open_, as_json)
