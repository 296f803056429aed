"""The peers' software, installed on demand in the user's cache."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from benchmarks.peers.processes import run

EMBEDDING_PACKAGES = ("torch==2.16.0", "sentence-transformers==6.3.0")


def cache_dir() -> Path:
    chosen = os.environ.get("NOTEGROVE_CACHE_DIR")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_cache_path("notegrove", False)


def python_with(name: str, packages: Sequence[str]) -> Path:
    """The interpreter of a virtual environment that holds these packages."""
    folder, packages = cache_dir() / "peers" / name, [*packages, *EMBEDDING_PACKAGES]
    python = folder / "bin" / "python"
    _build(
        folder,
        packages,
        ["uv", "venv", "--quiet", "--no-project", "--python", "3.11", folder],
        ["uv", "pip", "install", "--quiet", "--python", python, *packages],
    )
    return python


def conda_postgres(folder: Path) -> Path:
    """The folder of programs of a PostgreSQL with pgvector, installed under this prefix."""
    packages = ["postgresql", "pgvector"]
    create = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    _build(folder, packages, [*create, "--prefix", folder, *packages])
    return folder / "bin"


def _build(folder: Path, packages: Sequence[str], *commands: Sequence[object]) -> None:
    """The list of packages is written last, so a build that was cut short is done again."""
    receipt, wanted = folder / "installed.txt", "\n".join(packages)
    if receipt.exists() and receipt.read_text(encoding="utf-8") == wanted:
        return
    if not shutil.which(tool := str(commands[0][0])):
        raise SystemExit(f"Put {tool} on PATH: it is needed to install {', '.join(packages)}.")
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    for command in commands:
        run(command, cwd=folder.parent)
    receipt.write_text(wanted, encoding="utf-8")
