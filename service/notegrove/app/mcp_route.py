"""Adds /mcp to the application. The MCP library takes over a second to load, so its first caller waits for that."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import Context
from importlib import import_module
from typing import Any

from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send


class _Endpoint:
    def __init__(self, app: Starlette) -> None:
        self._app = app
        self._ready: asyncio.Future[ASGIApp] = asyncio.get_running_loop().create_future()
        self.serving: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # It outlives this request, and must not keep its id.
        self.serving = self.serving or asyncio.create_task(self._serve(), context=Context())
        either: list[asyncio.Future[Any]] = [self._ready, self.serving]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if self.serving.done():
            self.serving.result()
        await self._ready.result()(scope, receive, send)

    async def _serve(self) -> None:
        manager = (await asyncio.to_thread(import_module, "notegrove.mcp.http")).make_manager(self._app)
        async with manager.run():
            self._ready.set_result(manager.asgi_app)
            await asyncio.Event().wait()


@asynccontextmanager
async def serving_mcp(app: Starlette) -> AsyncIterator[None]:
    app.router.routes.append(Route("/mcp", endpoint := _Endpoint(app), include_in_schema=False))
    try:
        yield
    finally:
        if endpoint.serving:
            endpoint.serving.cancel()
            await asyncio.wait([endpoint.serving])
