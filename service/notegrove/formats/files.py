"""One file that is to be imported, wherever it came from."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from notegrove.contract.errors import InvalidRequest
from notegrove.contract.sources import Given
from notegrove.formats.decoding import printable

MEGABYTE = 2**20


class NotWanted(InvalidRequest):
    """It is of no kind that holds memories, which in a folder is no failure."""


@dataclass
class Allowance:
    """What an archive, with the archives inside it, may still unpack."""

    size: int = 4_000 * MEGABYTE
    files: int = 100_000


@dataclass(frozen=True)
class File:
    """Or a folder."""

    path: Path
    """Where its bytes are, which for an upload or a part of an archive is a temporary place."""
    label: str
    """What reports call it."""
    identity: str
    """The same in every import."""
    encoding: str | None = None
    is_named: bool = True
    """The user chose this very file."""
    day_format: str | None = None
    """How its vault names daily notes, for `strptime`."""
    given: Given = field(default_factory=Given)
    allowance: Allowance | None = None
    """Set inside an archive, and for an upload."""
    depth: int = 0
    """How many archives it lies in."""

    @classmethod
    def at(cls, path: Path, encoding: str | None = None) -> "File":
        return cls(path, printable(path.name or str(path)), str(path.resolve()), encoding)

    @property
    def name(self) -> PurePosixPath:
        return PurePosixPath(PurePosixPath(self.label).name)

    @property
    def changed_at(self) -> datetime:
        return min(datetime.fromtimestamp(self.path.stat().st_mtime, UTC), datetime.now(UTC))

    def inside(self, path: Path) -> "File":
        """A file of this folder."""
        relative = path.relative_to(self.path).as_posix()
        identity = f"{self.identity}/{relative}" if self.depth else str(path.resolve())
        label = printable(f"{self.label}/{relative}")
        return replace(self, path=path, label=label, identity=identity, is_named=False)

    def check_size(self, megabytes: int, kind: str) -> None:
        if self.path.stat().st_size > megabytes * MEGABYTE:
            raise InvalidRequest(f"it is over {megabytes} MB, the limit for {kind}; split it")
