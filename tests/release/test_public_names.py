"""What users' programs rely on. Each release pins what it adds in files of its own, and no line may go.

After adding something on purpose, run these tests with PIN=1. That adds it to the next release's files.
"""

import inspect
import os
from pathlib import Path

import typer

import notegrove
from notegrove.cli.main import app
from notegrove.client import models
from notegrove.config.settings import Settings
from notegrove.mcp.tools import TOOLS

HERE = Path(__file__).parent
NEXT_RELEASE = 2
PROSE = ("description", "summary", "title", "info", "tags")


def check(stem, lines):
    lines = set(lines)
    pinned = {
        line for path in HERE.glob(f"{stem}*.txt") for line in path.read_text(encoding="utf-8").splitlines()
    }
    assert sorted(pinned - lines) == [], "released, so programs may rely on these"
    if os.environ.get("PIN"):
        with (HERE / f"{stem}_{NEXT_RELEASE}.txt").open("a", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in sorted(lines - pinned))
    else:
        assert sorted(lines - pinned) == [], "new, and not pinned yet"


def brief(part):
    """A part of the OpenAPI document on one line, without its prose."""
    if isinstance(part, dict):
        return " ".join(f"{key}={brief(value)}" for key, value in sorted(part.items()) if key not in PROSE)
    if isinstance(part, list):
        return f"[{', '.join(map(brief, part))}]"
    return str(part).removeprefix("#/components/schemas/")


def contract(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield f"{route} takes {brief(operation.get('requestBody', 'no body'))}"
            yield f"{route} gives {brief(operation['responses']['200'])}"
            yield from (f"{route} has {brief(parameter)}" for parameter in operation.get("parameters", ()))
    for name, shape in document["components"]["schemas"].items():
        for field, kind in shape.get("properties", {}).items():
            yield f"{name}.{field}{' required' * (field in shape.get('required', ()))} {brief(kind)}".strip()


def flags(command, name):
    yield name
    yield from (f"{name} {flag}" for each in command.params for flag in (*each.opts, *each.secondary_opts))
    for child, subcommand in getattr(command, "commands", {}).items():
        yield from flags(subcommand, f"{name} {child}")


def settings(model, prefix):
    for name, field in model.model_fields.items():
        yield prefix + name
        if hasattr(field.annotation, "model_fields"):
            yield from settings(field.annotation, f"{prefix}{name}.")


def names():
    yield from (f"notegrove.{name}" for name in notegrove.__all__)
    for name in models.__all__:
        yield f"notegrove.client.models.{name}"
        keys = getattr(getattr(models, name), "__optional_keys__", ())
        yield from (f"notegrove.client.models.{name}[{key}]" for key in keys)
    for name, member in inspect.getmembers(notegrove.Client):
        if name == "__init__" or not name.startswith("_"):
            yield f"Client.{name}"
            for at, given in enumerate(
                inspect.signature(member).parameters.values() if callable(member) else ()
            ):
                place = f" at {at}" if given.kind is given.POSITIONAL_OR_KEYWORD else ""
                yield from [f"Client.{name}({given.name}{place})"] * (at > 0)
    yield from settings(Settings, "setting ")
    yield from (
        f"MCP {name}({field})" for name, tool in TOOLS.items() for field in tool.arguments.model_fields
    )
    yield from flags(typer.main.get_command(app), "notegrove")


def test_the_openapi_document_is_the_pinned_one(service):
    check("openapi", contract(service.http.get("/openapi.json").json()))


def test_the_names_of_the_client_commands_settings_and_tools_are_the_pinned_ones():
    check("names", names())
