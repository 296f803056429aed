"""Recognises what a path holds, and finds its sources."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import json5

from notegrove.contract.errors import InvalidRequest
from notegrove.domain.policies import RULES_FILE
from notegrove.formats import markdown
from notegrove.formats.decoding import read_text
from notegrove.formats.jsonl import Skipped
from notegrove.formats.openclaw.chats import MAIN_AGENT, namespace_of, under
from notegrove.formats.openclaw.cortex_folder import cortex_source, is_cortex_folder
from notegrove.formats.openclaw.transcripts import DATABASE, Agent
from notegrove.formats.sources import Record, Source, items, mapping

_CORTEX_IN_STATE = ("extensions/*cortex*/data/memory", "plugins/*cortex*/data/memory")


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in markdown.SUFFIXES


def find_sources(
    path: Path, namespace: str, resources: ExitStack, encoding: str | None = None
) -> list[Source | Skipped]:
    """The sources can be read until `resources` is closed."""
    if not path.exists():
        raise InvalidRequest(f"cannot read {path}: there is no such file or folder")
    if path.is_file() and is_markdown(path):
        return _chosen([markdown.file_source(path, namespace, encoding)])
    if not path.is_dir():
        raise InvalidRequest(f"{path} is neither a folder nor a Markdown file")
    if is_cortex_folder(path):
        return [cortex_source(path, namespace)]
    if (path / "openclaw.json").is_file() or any(map(_is_agent, path.glob("agents/*"))):
        return list(_state_folder(path, namespace, resources, encoding))
    if _is_agent(path):
        return Agent(path.resolve(), namespace, resources).sources()
    return _chosen(_notes(path, [path], namespace, encoding))


def _chosen(found: list[Source | Skipped]) -> list[Source | Skipped]:
    """Markdown that a user names is stored as it is."""
    return [
        replace(item, captured=False) if isinstance(item, Source) and item.markdown else item
        for item in found
    ]


def _is_agent(folder: Path) -> bool:
    return (folder / DATABASE).is_file() or any(folder.glob("sessions/*.jsonl*"))


def _state_folder(
    state: Path, base: str, resources: ExitStack, encoding: str | None
) -> Iterator[Source | Skipped]:
    agents = sorted(folder for folder in state.glob("agents/*") if folder.is_dir())
    zone = None
    try:
        path = state / "openclaw.json"
        settings = mapping(mapping(json5.loads(read_text(path)) if path.is_file() else {}).get("agents"))
        zone = str(mapping(settings.get("defaults")).get("userTimezone") or "")
        configured = _configured_workspaces(state, settings)
    except (InvalidRequest, ValueError, RuntimeError) as error:
        configured = {}
        yield Skipped(str(state / "openclaw.json"), f"only the default workspaces are read: {error}")
    for folder in agents:
        yield from Agent(folder, base, resources, zone).sources()
    for agent in sorted({MAIN_AGENT, *configured, *(folder.name for folder in agents)}):
        workspace = configured.get(agent) or state / (
            "workspace" if agent == MAIN_AGENT else f"workspace-{agent}"
        )
        if workspace.is_dir():
            places = [
                *(path for path in workspace.iterdir() if path.name.lower() == "memory.md"),
                workspace / "memory",
            ]
            yield from _notes(workspace / "memory", places, under(base, namespace_of(agent, None)), encoding)
    for pattern in _CORTEX_IN_STATE:
        for folder in filter(is_cortex_folder, sorted(state.glob(pattern))):
            yield cortex_source(folder, base, with_daily_notes=False)


def _configured_workspaces(state: Path, agents: Record) -> dict[str, Path]:
    listed = {str(mapping(agent).get("id")): agent for agent in items(agents.get("list"))}
    blocks = [(MAIN_AGENT, agents.get("defaults")), *listed.items(), *mapping(agents.get("entries")).items()]
    written = {agent.lower(): named for agent, block in blocks if (named := mapping(block).get("workspace"))}
    folders = {agent: state / Path(str(named)).expanduser() for agent, named in written.items()}
    # A state folder that was copied from another machine names places that are not here.
    return {agent: folder for agent, folder in folders.items() if folder.is_dir()}


def _notes(folder: Path, places: list[Path], namespace: str, encoding: str | None) -> list[Source | Skipped]:
    files = [place for place in places if place.is_file()]
    others: list[Source | Skipped] = []
    unreadable: list[OSError] = []
    for place in filter(Path.is_dir, places):
        for parent, children, names in os.walk(place, onerror=unreadable.append):
            children[:] = sorted(name for name in children if name[0] != "." and name != "node_modules")
            if Path(parent).absolute().name == "memory" and "dreaming" in children:
                # OpenClaw's reports on what the other files say.
                children.remove("dreaming")
            if is_cortex_folder(Path(parent)):
                others.append(cortex_source(Path(parent), namespace, with_daily_notes=False))
                children.clear()
                continue
            # The rules file is what notegrove itself writes.
            paths = (Path(parent, name) for name in sorted(names) if name[0] != "." and name != RULES_FILE)
            files += [path for path in paths if is_markdown(path) and path.is_file()]
    *sources, listing = markdown.folder_sources(folder, files, namespace, encoding)
    failures = [Skipped(str(error.filename), error.strerror or "cannot be read") for error in unreadable]
    # Files that cannot be listed just now have not gone.
    return [*others, *sources, *failures] if failures else [*others, *sources, listing]
