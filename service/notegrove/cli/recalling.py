"""The commands that read the memory."""

from typing import Annotated

import typer
from typer import Argument, Option

from notegrove.cli import terminal
from notegrove.cli.options import AsOf, Json, Namespace, NoteId, Where
from notegrove.contract.errors import NotConfigured

app = typer.Typer()

Query = Annotated[str, Argument(help="A question or some words, in any language.")]
Deep = Annotated[bool, Option("--deep", help="Add the reranker.")]
MaxTokens = Annotated[int | None, Option(help="The most tokens that the memories may take.")]
Layers = Annotated[list[str] | None, Option(help="Only message, event or rule. Repeatable.")]
Types = Annotated[list[str] | None, Option("--type", help="Only this event type. Repeatable.")]
Tags = Annotated[list[str] | None, Option("--tag", help="Only notes with this tag. Repeatable.")]
SuppliedTags = Annotated[
    list[str] | None, Option("--supplied-tag", help="The same, but not a generated tag.")
]
Speakers = Annotated[list[str] | None, Option(help="Only this speaker. Repeatable.")]
Sessions = Annotated[list[str] | None, Option(help="Only this conversation. Repeatable.")]
ExcludeSession = Annotated[str | None, Option(help="Leave this conversation out.")]
Since = Annotated[str | None, Option(metavar="TIME", help="Only notes from this time on.")]
Until = Annotated[str | None, Option(metavar="TIME", help="Only notes up to this time.")]
IncludeSuperseded = Annotated[bool, Option("--include-superseded", help="Also notes that were replaced.")]


@app.command()
def search(
    invocation: typer.Context,
    query: Query,
    top_k: Annotated[int, Option("--top-k", "-k", help="The most notes to show.")] = 10,
    layer: Layers = None,
    type: Types = None,
    tags: Tags = None,
    supplied_tags: SuppliedTags = None,
    speaker: Speakers = None,
    session: Sessions = None,
    metadata: Where = None,
    exclude_session: ExcludeSession = None,
    since: Since = None,
    until: Until = None,
    include_superseded: IncludeSuperseded = False,
    as_of: AsOf = None,
    explain: Annotated[bool, Option("--explain", help="Show what each score is made of.")] = False,
    deep: Deep = False,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Find notes by meaning, by keyword and through the graph."""
    from notegrove.cli.views import show_hits
    from notegrove.client import Client

    filters = _filters(invocation)
    with Client(namespace=namespace) as client:
        reply = client.search(
            query, top_k=top_k, mode="deep" if deep else "fast", as_of=as_of, filters=filters, explain=explain
        )
    if as_json:
        terminal.print_reply(reply)
    else:
        show_hits(reply, namespace)


@app.command()
def ask(
    query: Query,
    max_tokens: MaxTokens = None,
    as_of: AsOf = None,
    deep: Deep = False,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Have the configured LLM answer a question from the memory."""
    from notegrove.cli.views import show_answer
    from notegrove.client import Client

    try:
        with Client(namespace=namespace) as client:
            reply = client.answer(query, max_tokens=max_tokens, mode="deep" if deep else "fast", as_of=as_of)
    except NotConfigured as error:
        advice = "`notegrove context` needs no LLM, and shows the memories that an answer would rest on."
        raise NotConfigured(f"{str(error).rstrip('.')}. {advice}") from None
    if as_json:
        terminal.print_reply(reply)
    else:
        show_answer(reply, namespace)


@app.command()
def context(
    query: Query,
    max_tokens: MaxTokens = None,
    as_of: AsOf = None,
    deep: Deep = False,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Print the relevant memories as text for a prompt."""
    from notegrove.cli.views import show_context
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        reply = client.context(query, max_tokens=max_tokens, mode="deep" if deep else "fast", as_of=as_of)
    if as_json:
        terminal.print_reply(reply)
    else:
        show_context(reply, namespace)


@app.command()
def profile(
    subject: Annotated[str | None, Argument(help="A person or project. The default is the user.")] = None,
    max_tokens: MaxTokens = None,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """Print the pinned rules and the current facts about a person or project."""
    from notegrove.cli.views import show_profile
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        reply = client.profile(subject, max_tokens=max_tokens)
    if as_json:
        terminal.print_reply(reply)
    else:
        show_profile(reply, subject, namespace)


@app.command("list")
def list_(
    invocation: typer.Context,
    limit: Annotated[int, Option(help="The most notes to show.")] = 20,
    cursor: Annotated[str | None, Option(help="Go on where the page before ended.")] = None,
    layer: Layers = None,
    type: Types = None,
    tags: Tags = None,
    supplied_tags: SuppliedTags = None,
    speaker: Speakers = None,
    session: Sessions = None,
    metadata: Where = None,
    exclude_session: ExcludeSession = None,
    since: Since = None,
    until: Until = None,
    include_superseded: IncludeSuperseded = False,
    as_of: AsOf = None,
    namespace: Namespace = "default",
    as_json: Json = False,
) -> None:
    """List notes, newest first."""
    from notegrove.cli.tables import show_page
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        page = client.list_notes(limit=limit, cursor=cursor, as_of=as_of, filters=_filters(invocation))
    if as_json:
        terminal.print_reply(page)
    else:
        show_page(page, namespace)


@app.command()
def show(note_id: NoteId, namespace: Namespace = "default", as_json: Json = False) -> None:
    """Show one note in full, with its entities, facts and links."""
    from notegrove.cli.tables import show_note
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        note = client.get(note_id)
    if as_json:
        terminal.print_reply(note)
    else:
        show_note(note)


@app.command()
def history(note_id: NoteId, namespace: Namespace = "default", as_json: Json = False) -> None:
    """Show what each change did to a note, newest first."""
    from notegrove.cli.tables import show_history
    from notegrove.client import Client

    with Client(namespace=namespace) as client:
        if as_json:
            terminal.print_reply(client.history(note_id))
        else:
            show_history(client.get(note_id), client.history(note_id))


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
        terminal.print_reply(reply)
    else:
        show_graph(reply, entity, to, namespace)


def _filters(invocation: typer.Context) -> dict[str, object]:
    """The command's parameters that are named as the service's filters are."""
    from notegrove.client.models import Filters

    return {name: value for name, value in invocation.params.items() if name in Filters.model_fields}
