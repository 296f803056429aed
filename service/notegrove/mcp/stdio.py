"""MCP over stdio: `notegrove mcp`. It answers at once, while the service starts behind it if none runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from mcp.server.stdio import stdio_server

from notegrove.client import AsyncClient
from notegrove.config.schema_file import load_schema
from notegrove.config.settings import Settings
from notegrove.contract.errors import NotegroveError
from notegrove.mcp.launcher import Launcher
from notegrove.mcp.server import Context, make_server
from notegrove.mcp.tools import Fields

SCHEMA_SECONDS = 3


async def serve_stdio(settings: Settings, launcher: Launcher, namespace: str) -> None:
    async with AsyncClient(launcher.url, settings.api_key, namespace) as client:

        @asynccontextmanager
        async def connect(_: Context) -> AsyncIterator[AsyncClient]:
            await launcher.wait_until_ready()
            yield client

        async def graph_schema() -> Fields:
            with suppress(NotegroveError, TimeoutError):
                async with asyncio.timeout(SCHEMA_SECONDS):
                    if await launcher.answers():
                        return await client.schema()
            # The service that is starting will read the same file.
            return load_schema(settings.schema_file).as_document()

        server = make_server(connect, graph_schema)
        starting = asyncio.create_task(launcher.start_if_absent())
        try:
            async with stdio_server() as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
        finally:
            starting.cancel()
