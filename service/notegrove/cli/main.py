"""The commands and their options. Each imports what it needs when it runs, so that --help is instant."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from notegrove.cli import autostart, openclaw, terminal
from notegrove.core.errors import NotegroveError

app = typer.Typer(
    help="Long-term memory for LLM agents, on Neo4j. Commands reach the service at NOTEGROVE_URL.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(openclaw.app, name="openclaw")
app.add_typer(autostart.app, name="autostart")

Namespace = Annotated[
    str, Option("--namespace", "-n", envvar="NOTEGROVE_NAMESPACE", help="Whose memory to use.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, for programs.")]
DataDir = Annotated[Path | None, Option(metavar="DIR", help="Where the service keeps its Neo4j.")]
Config = Annotated[Path | None, Option(metavar="FILE", help="A YAML file of settings.")]
AsOf = Annotated[str | None, Option(metavar="TIME", help="Look at the memory as of this ISO 8601 time.")]


@app.command()
def serve(
    host: Annotated[str | None, Option(help="The address to listen on.  [default: 127.0.0.1]")] = None,
    port: Annotated[int | None, Option(help="The port to listen on.  [default: 8765]")] = None,
    data_dir: DataDir = None,
    config: Config = None,
    demo: Annotated[bool, Option("--demo", help="Load a small story into the namespace demo.")] = False,
) -> None:
    """Run the service. It brings its own Neo4j unless one is configured."""
    from notegrove.config import load_settings

    settings = load_settings(config, host=host, port=port, data_dir=data_dir)

    from notegrove.serve import serve as run

    run(settings, demo)


@app.command()
def worker(data_dir: DataDir = None, config: Config = None) -> None:
    """Run background jobs only, beside a service."""
    from notegrove.config import load_settings
    from notegrove.serve import work

    work(load_settings(config, data_dir=data_dir))


@app.command()
def enrich(
    yes: Annotated[bool, Option("--yes", "-y", help="Go ahead without asking.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what it would cost.")] = False,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Apply the configured LLM to stored notes, after saying what that will cost."""
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        plan = client.enrich(dry_run=True)
        terminal.remark(
            f"{plan.notes:,} notes for {plan.model}: about {plan.estimated_calls:,} calls, "
            f"{plan.estimated_prompt_tokens:,} prompt tokens and {plan.estimated_completion_tokens:,} reply tokens."
        )
        if plan.notes and not dry_run and (yes or typer.confirm("Go ahead?", abort=True, err=True)):
            plan = client.enrich()
            terminal.remark("Queued. The service works through them in the background.")
    if as_json:
        terminal.print_json(plan.model_dump(mode="json"))


@app.command("import")
def import_(
    path: Annotated[Path, Argument(help="An OpenClaw or Cortex folder, Markdown, or a JSON Lines file.")],
    encoding: Annotated[str | None, Option(help="The file's encoding, if it is not recognised.")] = None,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Import transcripts, memories or notes. Importing again adds only what is new."""
    from notegrove.cli.importing import import_path
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        complete = import_path(client, path, encoding, as_json)
    raise typer.Exit(0 if complete else 1)


@app.command()
def search(
    query: Annotated[str, Argument(help="A question or some words, in any language.")],
    top_k: Annotated[int, Option("--top-k", "-k", help="The most notes to show.")] = 10,
    layer: Annotated[list[str] | None, Option(help="Only message, event or rule. Repeatable.")] = None,
    type_: Annotated[list[str] | None, Option("--type", help="Only this event type. Repeatable.")] = None,
    tag: Annotated[list[str] | None, Option(help="Only notes with this tag. Repeatable.")] = None,
    speaker: Annotated[list[str] | None, Option(help="Only this speaker. Repeatable.")] = None,
    session: Annotated[list[str] | None, Option(help="Only this conversation. Repeatable.")] = None,
    exclude_session: Annotated[str | None, Option(help="Leave this conversation out.")] = None,
    since: Annotated[str | None, Option(metavar="TIME", help="Only notes from this time on.")] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="Only notes up to this time.")] = None,
    as_of: AsOf = None,
    explain: Annotated[bool, Option("--explain", help="Show what each score is made of.")] = False,
    deep: Annotated[bool, Option("--deep", help="Add the reranker.")] = False,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Find notes by meaning, by keyword and through the graph."""
    from notegrove.cli.views import show_hits
    from notegrove.client import Client

    filters = {
        "layer": layer,
        "type": type_,
        "tags": tag,
        "speaker": speaker,
        "session": session,
        "exclude_session": exclude_session,
        "since": since,
        "until": until,
    }
    with Client(namespace=namespace) as client:
        reply = client.search(
            query, top_k=top_k, mode="deep" if deep else "fast", as_of=as_of, filters=filters, explain=explain
        )
    if as_json:
        terminal.print_json(reply.model_dump(mode="json"))
    else:
        show_hits(reply, namespace)


@app.command()
def graph(
    entity: Annotated[str, Argument(help="A name, in any letter case.")],
    rel: Annotated[list[str] | None, Option(help="Only this relation type. Repeatable.")] = None,
    direction: Annotated[str, Option("--dir", help="outgoing, incoming or both.")] = "both",
    depth: Annotated[int, Option(help="How many hops of neighbours to show.")] = 1,
    to: Annotated[str | None, Option(metavar="ENTITY", help="Show a shortest path to this entity.")] = None,
    max_depth: Annotated[int, Option(help="The most hops that the path may have.")] = 3,
    as_of: AsOf = None,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Show the facts around an entity, with the notes behind them."""
    from notegrove.cli.views import show_graph
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        reply = client.graph(
            entity, rel=rel, dir=direction, depth=depth, path_to=to, max_depth=max_depth, as_of=as_of
        )
    if as_json:
        terminal.print_json(reply.model_dump(mode="json"))
    else:
        show_graph(reply, entity, to, namespace)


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
    from notegrove.config import load_settings

    if list_:
        list_queries(as_json)
    else:
        open_browser(load_settings(config, data_dir=data_dir), query, namespace, open_, as_json)


def main() -> None:
    terminal.use_utf8()
    try:
        # On Windows, a query such as "what?" or "~" would otherwise be expanded like a file name.
        app(prog_name="notegrove", windows_expand_args=False)
    except (NotegroveError, OSError) as error:
        terminal.remark(f"error: {error}")
        sys.exit(1)
