"""Opens text files as people really save them."""

import codecs
import re
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from notegrove.contract.errors import InvalidRequest

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE_BYTES = 1 << 20


def open_text(path: Path, encoding: str | None = None) -> TextIO:
    """Line ends become "\\n". Bytes that do not decode become lone surrogates; see `is_damaged`."""
    try:
        return path.open(encoding=encoding or detect_encoding(path), errors="notegrove-damaged")
    except OSError as error:
        raise InvalidRequest(f"cannot read {path}: {error.strerror}") from error
    except LookupError:
        raise InvalidRequest(f"{encoding} is not the name of a text encoding") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    with open_text(path, encoding) as file:
        text = file.read()
    if is_damaged(text):
        raise InvalidRequest(f"{path} holds bytes that are not text; save it as UTF-8")
    return text


def is_damaged(text: str) -> bool:
    return "\udcff" in text


def detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
        for mark, encoding in _MARKS:
            if sample.startswith(mark):
                return encoding
        if 4 * sample[:400].count(0) > len(sample[:400]):
            return "utf-16-le" if sample[1:400:2].count(0) > sample[:400:2].count(0) else "utf-16-be"
        while sample.isascii() and (more := file.read(_SAMPLE_BYTES)):
            sample = more
        sample += file.readline(_SAMPLE_BYTES)
    return _guess(sample, path)


def _guess(sample: bytes, path: Path) -> str:
    # The last character may be half written, and a damaged line must not condemn the others.
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    broken = text.count("\ufffd")
    if sum(not character.isascii() for character in text) >= 3 * broken:
        return "utf-8"
    # Western text has an accent here and there; other scripts have long runs of high bytes.
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    if _decodes(sample, "cp1252") and 4 * sum(run for run in runs if run > 2) < sum(runs):
        return "cp1252"
    best = from_bytes(sample, cp_isolation=["gb18030", "big5", "cp932", "cp949", "cp1251"]).best()
    if _decodes(sample, "gb2312") or (best and best.encoding == "gb18030"):
        return "gb18030"
    likely = f" It may be {best.encoding}." if best else ""
    raise InvalidRequest(f"{path} is not UTF-8.{likely} Save it as UTF-8, or import it with --encoding.")


def _decodes(sample: bytes, encoding: str) -> bool:
    try:
        codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeDecodeError:
        return False
    return True


def _mark_damage(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return "\udcff", error.end


codecs.register_error("notegrove-damaged", _mark_damage)
