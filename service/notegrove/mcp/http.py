"""MCP over streamable HTTP, inside the service."""

import httpx
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.requests import Request

from notegrove.client import AsyncClient
from notegrove.contract import limits
from notegrove.contract.base import DEFAULT_NAMESPACE
from notegrove.contract.errors import InvalidRequest
from notegrove.mcp.server import Context, make_server


def make_manager(app: Starlette) -> StreamableHTTPSessionManager:
    """It keeps no sessions, so any process can answer any request."""
    inward = httpx.ASGITransport(app, raise_app_exceptions=False)

    def connect(context: Context) -> AsyncClient:
        request: Request = context.request or Request({"type": "http"})
        # A misspelt or empty setting must not send one user's memories to the default namespace.
        namespace = request.query_params.get("namespace", DEFAULT_NAMESPACE)
        if not namespace.strip() or set(request.query_params) - {"namespace"}:
            raise InvalidRequest("the address in the host's settings must be /mcp or /mcp?namespace=NAME")
        key = request.headers.get("authorization", "").partition(" ")[2]
        return AsyncClient("http://localhost", key, namespace, transport=inward, retries=0)

    # The service's own guard checks Host, Origin and the key.
    return StreamableHTTPSessionManager(
        make_server(connect),
        json_response=True,
        stateless=True,
        max_request_body_size=limits.BODY_BYTES,
    )
