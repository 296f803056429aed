"""MCP over stdio: `notegrove mcp`. It answers at once, while the service starts behind it if none runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp.server.stdio import stdio_server

from notegrove.client import AsyncClient
from notegrove.config.settings import Settings
from notegrove.launcher import Launcher
from notegrove.mcp.server import Context, make_server


async def serve_stdio(settings: Settings, launcher: Launcher, namespace: str) -> None:
    async with AsyncClient(launcher.url, settings.api_key, namespace) as client:

        @asynccontextmanager
        async def connect(_: Context) -> AsyncIterator[AsyncClient]:
            await launcher.wait_until_ready()
            yield client

        server = make_server(connect)
        starting = asyncio.create_task(launcher.start_if_absent())
        try:
            async with stdio_server() as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())
        finally:
            starting.cancel()
