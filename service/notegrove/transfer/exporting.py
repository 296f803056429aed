"""Streams namespaces as an export."""

from collections.abc import AsyncIterable, AsyncIterator

from notegrove.contract.backup import ExportEnd, ExportHeader
from notegrove.contract.errors import NotFound
from notegrove.domain.access import Grant
from notegrove.formats.export_file import as_line
from notegrove.graph import export, store
from notegrove.runtime.engine import Engine
from notegrove.runtime.tenant import Tenant


async def export_namespace(tenant: Tenant) -> AsyncIterator[bytes]:
    """Fails before the first byte if there is nothing to export, which is more often a typing mistake than not."""

    async def only() -> AsyncIterator[str]:
        yield tenant.namespace

    if await export.namespace(tenant.reader) is None:
        raise NotFound(f"there is no namespace {tenant.namespace!r}")
    return _lines(tenant.engine, ExportHeader(scope="namespace"), only())


async def export_all(engine: Engine, grant: Grant) -> AsyncIterator[bytes]:
    await store.ping(engine.database)
    return _lines(engine, ExportHeader(scope="all"), store.every_namespace(engine.database, grant))


async def _lines(engine: Engine, header: ExportHeader, names: AsyncIterable[str]) -> AsyncIterator[bytes]:
    yield as_line(header)
    count = 0
    async for name in names:
        reader = engine.database.reader(name)
        if opening := await export.namespace(reader):
            yield as_line(opening)
            count += 1
            async for records in export.records(reader):
                yield b"".join(map(as_line, records))
                count += len(records)
    yield as_line(ExportEnd(records=count))
