"""Writes the source files that follow from others. Run it after a change to a note's fields or to the async client."""

import re
import subprocess
import sys
import types
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Union, get_args, get_origin

import unasync

from notegrove.contract.fields import NoteAttributes

PACKAGE = Path(__file__).parents[1] / "service" / "notegrove"
NOTICE = "Written by scripts/generate.py from {}. Do not edit."
# A reply of that release lacks any other, and the client must still read it.
FIRST_RELEASE = ("speaker", "type", "keywords", "tags", "context", "outcome", "metadata", "pinned")
BLOCKING_NAMES = {
    "AsyncClient": "Client",
    "AsyncBaseTransport": "BaseTransport",
    "aclose": "close",
    "aread": "read",
    "aiter_bytes": "iter_bytes",
    "asyncio": "time",
}


def plain(annotation: object) -> str:
    """The type as source text, without its limits and validators."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return plain(arguments[0])
    if origin in (Union, types.UnionType):
        return " | ".join(map(plain, arguments))
    if origin:
        return f"{origin.__name__}[{', '.join(map(plain, arguments))}]"
    if isinstance(annotation, str):
        return repr(annotation)
    return "None" if annotation is types.NoneType else getattr(annotation, "__name__", repr(annotation))


def attributes() -> str:
    shown, stored, given = [], [], []
    for name, field in NoteAttributes.model_fields.items():
        kind = plain(field.annotation)
        container = re.match(r"list|dict", kind)
        held = kind.removesuffix(" | None") if container else kind
        default = f"Field(default_factory={container[0]})" if container else repr(field.default)
        shown.append(f"    {name}: {held}{'' if name in FIRST_RELEASE else f' = {default}'}\n")
        stored.append(f"    {name}: {held} = {default}\n")
        taken = held.replace("list[", "Sequence[").replace("datetime", "datetime | str")
        given.append(f"    {name}: {taken}{' | None' * bool(container)}\n")
    about = "A note's attributes in replies, in the store and in the clients' calls."
    return (
        f'"""{about}\n\n{NOTICE.format("fields.py")}\n"""\n'
        "from collections.abc import Sequence\n"
        "from datetime import datetime\n"
        "from typing import Any, Literal, TypedDict\n"
        "from pydantic import BaseModel, Field\n"
        "from notegrove.contract.base import Reply\n"
        f"class ShownAttributes(Reply):\n{''.join(shown)}"
        f"class StoredAttributes(BaseModel):\n{''.join(stored)}"
        f"class GivenAttributes(TypedDict, total=False):\n{''.join(given)}"
    )


def blocking_client() -> str:
    source = PACKAGE / "client" / "asynchronous.py"
    with TemporaryDirectory() as folder:
        unasync.unasync_files([str(source)], [unasync.Rule(str(source.parent), folder, BLOCKING_NAMES)])
        _, _, code = Path(folder, source.name).read_text(encoding="utf-8").split('"""', 2)
    return f'"""The client for code that is not async. {NOTICE.format(source.name)}"""{code}'


def tidied(path: Path, text: str) -> str:
    for command in (["check", "--fix-only", "--quiet"], ["format"]):
        arguments = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(path), "-"]
        text = subprocess.run(arguments, input=text, capture_output=True, encoding="utf-8", check=True).stdout
    return text


def generated() -> dict[Path, str]:
    texts = {
        PACKAGE / "contract/generated.py": attributes(),
        PACKAGE / "client/blocking.py": blocking_client(),
    }
    return {path: tidied(path, text) for path, text in texts.items()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
