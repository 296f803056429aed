"""Recognises what a path holds, and finds its sources."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import json5

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.decoding import read_text
from notegrove.formats.files import File
from notegrove.formats.json_kinds import JsonKind
from notegrove.formats.jsonl import Skipped
from notegrove.formats.openclaw.chats import MAIN_AGENT, namespace_of, under
from notegrove.formats.openclaw.cortex_folder import cortex_source, is_cortex_folder
from notegrove.formats.openclaw.transcripts import DATABASE, Agent
from notegrove.formats.reading import file_source, folder_sources
from notegrove.formats.recognising import recognise
from notegrove.formats.sources import Record, Source, items, mapping

_CORTEX_IN_STATE = ("extensions/*cortex*/data/memory", "plugins/*cortex*/data/memory")


def find_sources(
    path: Path, namespace: str, resources: ExitStack, encoding: str | None = None
) -> list[Source | Skipped]:
    """The sources can be read until `resources` is closed."""
    if not path.exists():
        raise InvalidRequest(f"cannot read {path}: there is no such file or folder")
    if path.is_file():
        return [file_source(File.at(path, encoding), namespace)]
    if not path.is_dir():
        raise InvalidRequest(f"{path} is neither a folder nor a regular file")
    if is_cortex_folder(path):
        return [cortex_source(path, namespace)]
    if (path / "openclaw.json").is_file() or any(map(_is_agent, path.glob("agents/*"))):
        return list(_state_folder(path, namespace, resources, encoding))
    if _is_agent(path):
        return Agent(path.resolve(), namespace, resources).sources()
    return folder_sources(File.at(path, encoding), namespace)


def _is_agent(folder: Path) -> bool:
    return (folder / DATABASE).is_file() or any(map(_may_be_openclaws, folder.glob("sessions/*.jsonl*")))


def _may_be_openclaws(path: Path) -> bool:
    """Other programs keep their files in a folder of the same name."""
    with suppress(InvalidRequest, OSError):
        kind = recognise(replace(File.at(path), is_named=False))
        return not (isinstance(kind, JsonKind) or path.name.startswith("rollout-"))
    return True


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
            notes = replace(File.at(workspace, encoding), identity=str((workspace / "memory").resolve()))
            for item in folder_sources(
                notes, under(base, namespace_of(agent, None)), places, markdown_only=True
            ):
                # The agent wrote these, so nobody chose what they hold.
                yield replace(item, captured=True) if isinstance(item, Source) else item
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
