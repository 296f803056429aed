"""Unpacks a zip or a Zstandard file into a folder, within limits."""

import lzma
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

import chardet
import zstandard

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.files import MEGABYTE, Allowance, File
from notegrove.formats.jsonl import Skipped

DEEPEST = 3
_HAS_PASSWORD, _HAS_UTF8_NAME = 0x1, 0x800


def unzip(file: File, folder: Path, allowance: Allowance) -> Iterator[Skipped]:
    """Gives the members that cannot be unpacked."""
    with open_zip(file) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        # A member never unpacks to more than the size that it states.
        _take(allowance, sum(member.file_size for member in members), len(members))
        _respell(members)
        for member in members:
            where = f"{file.label}/{member.filename}"
            if member.flag_bits & _HAS_PASSWORD:
                yield Skipped(where, "it needs a password; unpack the zip first")
                continue
            try:
                _date(Path(archive.extract(member, folder)), member)
            except (
                BadZipFile,
                NotImplementedError,
                OSError,
                EOFError,
                ValueError,
                zlib.error,
                lzma.LZMAError,
            ) as error:
                with suppress(OSError, ValueError):
                    if (half := (folder / member.filename).resolve()).is_relative_to(folder.resolve()):
                        half.unlink()
                yield Skipped(where, f"it cannot be unpacked: {error}")


def open_zip(file: File) -> ZipFile:
    try:
        return ZipFile(file.path)
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise InvalidRequest(f"the zip is damaged or cut short: {error}") from error


def decompress(file: File, folder: Path, allowance: Allowance) -> Iterator[Skipped]:
    try:
        with (
            zstandard.ZstdDecompressor().stream_reader(
                file.path.open("rb"), read_across_frames=True
            ) as packed,
            (target := folder / (file.name.stem or "content")).open("wb") as unpacked,
        ):
            while chunk := packed.read(MEGABYTE):
                _take(allowance, len(chunk), 0)
                unpacked.write(chunk)
    except zstandard.ZstdError as error:
        yield Skipped(file.label, f"it is damaged, and read only up to there: {error}")
    os.utime(target, (file.changed_at.timestamp(),) * 2)


def _take(allowance: Allowance, size: int, files: int) -> None:
    if size > allowance.size:
        raise InvalidRequest(
            f"unpacked it passes the limit, of which {allowance.size // MEGABYTE:,} MB are left"
        )
    if files > allowance.files:
        raise InvalidRequest(f"it holds {files:,} files, and the limit leaves room for {allowance.files:,}")
    allowance.size -= size
    allowance.files -= files


def _respell(members: list[ZipInfo]) -> None:
    """Windows and macOS write names in their own encodings, and do not say so."""
    raw = {
        member: member.filename.encode("cp437", "replace")
        for member in members
        if not (member.flag_bits & _HAS_UTF8_NAME or member.filename.isascii())
    }
    if raw and (encoding := chardet.detect(b"\n".join(raw.values()))["encoding"]):
        for member, name in raw.items():
            member.filename = name.decode(encoding, "replace")


def _date(path: Path, member: ZipInfo) -> None:
    with suppress(ValueError):
        os.utime(path, (datetime(*member.date_time, tzinfo=UTC).timestamp(),) * 2)
