"""The address and generated password of a data directory's own Neo4j."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from notegrove.contract.errors import StartupError


@dataclass(frozen=True)
class Login:
    uri: str
    user: str
    password: str = field(repr=False)
    http_url: str


def neo4j_home(data_dir: Path) -> Path:
    return data_dir / "neo4j"


def login_file(data_dir: Path) -> Path:
    return neo4j_home(data_dir) / "login.json"


def read_login(data_dir: Path) -> Login | None:
    """The login as of the latest start, or None if Neo4j never ran here."""
    path = login_file(data_dir)
    try:
        return Login(**json.loads(path.read_text(encoding="utf-8")))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StartupError(f"Cannot read {path}: {error.strerror}. Run as the user who owns it.") from error
    except (ValueError, TypeError) as error:
        raise StartupError(f"{path} is damaged. Restore it from a backup: it holds the password.") from error


def write_login(data_dir: Path, login: Login) -> None:
    path = login_file(data_dir)
    draft = path.with_suffix(".tmp")
    create_private(draft, json.dumps(asdict(login), indent=2))
    draft.replace(path)


def create_private(path: Path, text: str) -> None:
    """Write a file that only its owner can read, from its first byte on."""
    path.unlink(missing_ok=True)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
