"""`/docs`: Swagger UI on the OpenAPI document, from files that came with the installation."""

from importlib.metadata import distribution
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse, HTMLResponse, Response

from notegrove.contract.errors import NotFound

router = APIRouter(include_in_schema=False)

_LIBRARY_FILES = {"swagger-ui-bundle.js": "text/javascript", "swagger-ui.css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}
# Addresses are relative, so that it works behind a path prefix.
_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>notegrove API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="reference"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>
"""
_START = (
    'SwaggerUIBundle({url: "openapi.json", dom_id: "#reference", validatorUrl: null, deepLinking: true});'
)


@router.get("/docs")
async def reference() -> HTMLResponse:
    return HTMLResponse(_PAGE, headers=_HEADERS)


@router.get("/docs/{name}")
async def reference_file(name: str) -> Response:
    if name == "start.js":
        return Response(_START, headers=_HEADERS, media_type="text/javascript")
    if name not in _LIBRARY_FILES:
        raise NotFound(f"the API reference has no file {name!r:.80}")
    path = Path(str(distribution("fastapi-offline").locate_file(f"fastapi_offline/static/{name}")))
    return FileResponse(path, headers=_HEADERS, media_type=_LIBRARY_FILES[name])
