"""Gives each request an id, a line in the log and its place in the metrics."""

import logging
import re
import time
from http import HTTPMethod

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from notegrove.api.failures import failure
from notegrove.contract.ids import new_id
from notegrove.runtime import metrics
from notegrove.runtime.logs import request_id

log = logging.getLogger(__name__)

_USABLE_ID = re.compile(r"[A-Za-z0-9._-]{8,64}")
_METHODS = {method.value for method in HTTPMethod}


class Observer:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        offered = Headers(scope=scope).get("x-request-id", "")
        # An MCP tool calls a route from inside, which then shares its id.
        own_id = offered if _USABLE_ID.fullmatch(offered) else request_id.get() or new_id()
        token, started, status = request_id.set(own_id), time.perf_counter(), 0

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", own_id.encode())]
            await send(message)

        metrics.REQUESTS_IN_HAND.inc()
        try:
            await self._app(scope, receive, stamped)
        except Exception:
            log.exception("A request failed")
            if not status:
                advice = f"an unexpected error occurred; the service's log has it as request {own_id}"
                await failure(500, "internal", advice)(scope, receive, stamped)
        finally:
            metrics.REQUESTS_IN_HAND.dec()
            _record(scope, status, time.perf_counter() - started)
            request_id.reset(token)


def _record(scope: Scope, status: int, seconds: float) -> None:
    # The route's pattern, since a path may hold a user's name.
    route = getattr(scope.get("route"), "path", "/mcp" if scope["path"] == "/mcp" else "-")
    method = scope["method"] if scope["method"] in _METHODS else "-"
    metrics.REQUESTS.labels(method, route, status).inc()
    metrics.REQUEST_SECONDS.labels(method, route).observe(seconds)
    grant = scope.get("state", {}).get("grant")
    if status >= 400 or (grant and route != "/metrics"):
        fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
        level = logging.WARNING if status >= 500 else logging.INFO
        log.log(level, "request", extra={"fields": fields | ({"actor": grant.actor} if grant else {})})
