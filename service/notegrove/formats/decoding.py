"""Opens text files as people really save them."""

import re
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

import chardet

from notegrove.contract.errors import InvalidRequest

_SAMPLE_BYTES = 1 << 16
# These hide other scripts in ASCII, so ordinary text can look like them.
_NEVER = ("ascii", "hz", "utf-7")
_DAMAGE = re.compile("[\udc80-\udcff]")


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    """Line ends become "\\n". Bytes that do not decode become lone surrogates; see `is_damaged`."""
    try:
        encoding = (
            encoding
            or chardet.detect(
                _sample(path), encoding_era=chardet.EncodingEra.MODERN_WEB, exclude_encodings=_NEVER
            )["encoding"]
        )
        return path.open(encoding=encoding or "utf-8", errors="surrogateescape")
    except OSError as error:
        raise InvalidRequest(f"cannot read {path}: {error.strerror}") from error
    except LookupError:
        raise InvalidRequest(f"{encoding} is not the name of a text encoding") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    with open_text(path, encoding) as file, suppress(UnicodeError):
        if not is_damaged(text := file.read()):
            return text
    raise InvalidRequest(f"{path} holds bytes that are not text; save it as UTF-8")


def is_damaged(text: str) -> bool:
    return _DAMAGE.search(text) is not None


def _sample(path: Path) -> bytes:
    """A large file may have its first accent anywhere."""
    with path.open("rb") as file:
        chunks = iter(partial(file.read, _SAMPLE_BYTES), b"")
        first = next(chunks, b"")
        return next(
            (chunk + next(chunks, b"") for chunk in chain([first], chunks) if not chunk.isascii()), first
        )


def printable(text: str) -> str:
    """File names and the texts of other programs may hold what is not Unicode."""
    return text.encode(errors="replace").decode()
