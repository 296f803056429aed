"""Imports the files that a request brings."""

import asyncio
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from notegrove.contract import limits
from notegrove.contract.characters import mended
from notegrove.contract.errors import InvalidRequest
from notegrove.contract.sources import Given, ImportReport
from notegrove.formats.files import MEGABYTE, Allowance, File
from notegrove.formats.importing import import_sources
from notegrove.formats.reading import file_source
from notegrove.formats.report import Report
from notegrove.runtime.tenant import Tenant
from notegrove.transfer.destination import OwnDestination

UNPACKED_MEGABYTES, UNPACKED_FILES = 256, 10_000


async def import_uploads(tenant: Tenant, files: Sequence[tuple[str, BinaryIO]], given: Given) -> ImportReport:
    """Each comes with its name. If nothing of any can be read, that is the request's error."""
    names = [mended(name).replace("\\", "/").strip() for name, _ in files]
    if len(set(names)) < len(names) or any(len(name) > limits.KEY_CHARACTERS for name in names):
        raise InvalidRequest(
            f"file: each needs a name of its own, of at most {limits.KEY_CHARACTERS} characters"
        )
    report, allowance = (
        Report(namespace=tenant.namespace),
        Allowance(UNPACKED_MEGABYTES * MEGABYTE, UNPACKED_FILES),
    )
    with TemporaryDirectory(prefix="notegrove-") as folder:
        sources = []
        for at, (name, (_, content)) in enumerate(zip(names, files, strict=True)):
            await asyncio.to_thread(_save, content, path := Path(folder, str(at)))
            file = File(
                path, name, f"upload:{name}", is_named=len(files) == 1, given=given, allowance=allowance
            )
            sources.append(file_source(file, tenant.namespace))
        await import_sources(sources, OwnDestination(tenant.engine, tenant.actor), report)
    if not (report.stored or report.duplicate) and all(file.status == "skipped" for file in report.files):
        raise InvalidRequest("; ".join(f"{file.file}: {file.reason}" for file in report.files[:5]))
    return report


def _save(content: BinaryIO, path: Path) -> None:
    with path.open("wb") as saved:
        shutil.copyfileobj(content, saved)
