"""The commands that rebuild a whole store: reembed and compact."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from typer import Argument, Option

from notegrove.cli import terminal
from notegrove.cli.options import Config, DataDir, Json
from notegrove.contract import limits

app = typer.Typer()


@app.command()
def reembed(
    model: Annotated[
        str | None, Argument(help="The new embedder. Leave it out to finish a move that was begun.")
    ] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="Its endpoint, if it is hosted.")] = None,
    dimensions: Annotated[
        int | None, Option(min=1, max=limits.DIMENSIONS, help="The size to ask the endpoint for.")
    ] = None,
    query_prefix: Annotated[str | None, Option(metavar="TEXT", help="What it needs before a query.")] = None,
    document_prefix: Annotated[
        str | None, Option(metavar="TEXT", help="What it needs before a note.")
    ] = None,
    skip_refused: Annotated[bool, Option("--skip-refused", help="Go on if it refuses some notes.")] = False,
    data_dir: DataDir = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Move the store to another embedder, while the service runs."""
    from notegrove.app import upkeep
    from notegrove.config.settings import load_settings
    from notegrove.domain.scale import NO_PREFIXES, Prefixes

    if model is None and (base_url or dimensions):
        raise typer.BadParameter("--base-url and --dimensions need the model's name too")
    if base_url and not base_url.startswith(("http://", "https://")):
        raise typer.BadParameter("--base-url must start with http:// or https://")
    settings = load_settings(config, data_dir=data_dir)
    usual = settings.prefixes if model == settings.embedding_model else NO_PREFIXES
    prefixes = Prefixes(
        usual.query if query_prefix is None else query_prefix,
        usual.document if document_prefix is None else document_prefix,
    )
    target = upkeep.Target(model, base_url, dimensions, prefixes) if model else None
    with _working("Embedding") as on_progress:
        record, tally = upkeep.reembed(settings, target, skip_refused, on_progress)
    if as_json:
        moved = {"model": record.model, "dimensions": record.dimensions}
        terminal.print_json(moved | {"vectors": tally.vectors, "refused": sorted(tally.refused)})
    else:
        print(f"The store uses {record.model}, with {record.dimensions} dimensions.")
        print(f"{tally.vectors:,} vectors were made.")
    terminal.remark(
        "Running services follow by themselves. Name the model in their settings when convenient."
    )
    if tally.refused:
        terminal.remark(f"It refused {len(tally.refused):,} notes, which are found by their words alone.")
        raise typer.Exit(0 if skip_refused else 1)


@app.command()
def compact(data_dir: DataDir = None, config: Config = None, as_json: Json = False) -> None:
    """Rebuild the built-in store, so that its files hold no erased text. Stop the service first."""
    from notegrove.app import upkeep
    from notegrove.config.settings import load_settings

    with _working("Copying") as on_progress:
        before, after = upkeep.compact(load_settings(config, data_dir=data_dir), on_progress)
    if as_json:
        terminal.print_json({"megabytes_before": round(before, 1), "megabytes_after": round(after, 1)})
    else:
        print(f"The store is rebuilt and checked. It took {before:,.0f} MB, and takes {after:,.0f} MB.")


@contextmanager
def _working(description: str) -> Iterator[Callable[[int, int], None]]:
    from notegrove.app.process import prepare_process
    from notegrove.cli.progress import progress_bar

    prepare_process("text", "info")
    with progress_bar() as show:
        yield lambda done, total: show(done / max(1, total), description)
