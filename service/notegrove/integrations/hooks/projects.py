"""Which project a folder belongs to, and that project's namespace."""

import os
import re
from pathlib import Path

from notegrove.contract.ids import digest


def project_namespace(folder: Path, person: str) -> str:
    """The name is for people. The digest keeps two projects of one name apart."""
    if chosen := os.environ.get("NOTEGROVE_PROJECT_NAMESPACE"):
        return chosen
    root = _root(folder.resolve())
    name = re.sub(r"[^\w.-]+", "-", root.name)[:40]
    return f"{'' if person == 'default' else f'{person}:'}project:{name}-{digest(os.path.normcase(root))[:8]}"


def _root(folder: Path) -> Path:
    for place in (folder, *folder.parents):
        # A repository of dotfiles must not make one project of everything in the home folder.
        if place == Path.home().resolve() and place != folder:
            break
        marker = place / ".git"
        if marker.is_dir():
            return place
        if marker.is_file():
            return _main_checkout(marker) or place
    return folder


def _main_checkout(marker: Path) -> Path | None:
    """Of a worktree. A submodule has no `commondir`, and is a project of its own."""
    private = marker.parent / os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()
    if not (pointer := private / "commondir").is_file():
        return None
    common = (private / os.fsdecode(pointer.read_bytes()).strip()).resolve()
    return common.parent if common.name == ".git" else common
