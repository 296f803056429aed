"""Serves the page's files. They hold no data, so they need no key."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse, RedirectResponse

from notegrove.contract.errors import NotFound

router = APIRouter(include_in_schema=False)

_STATIC = Path(__file__).parent / "static"
# Not left to `mimetypes`, which on Windows may call a script plain text.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # The browser then refuses to parse any string as markup.
    "require-trusted-types-for 'script'",
    "trusted-types d3-address",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@router.get("/")
async def page() -> FileResponse:
    return _serve(_STATIC / "index.html")


@router.get("/explorer")
async def to_page() -> RedirectResponse:
    # Relative, as every address of the page is, so that it works behind a path prefix.
    return RedirectResponse("./")


@router.get("/explorer/{name:path}", response_model=None)
async def asset(name: str) -> FileResponse | RedirectResponse:
    if not name:
        return RedirectResponse("../")
    if name not in _assets():
        raise NotFound(f"the explorer has no file {name!r:.80}")
    return _serve(_assets()[name])


@cache
def _assets() -> dict[str, Path]:
    own = [path for suffix in ("css", "js", "svg") for path in _STATIC.rglob(f"*.{suffix}")]
    library = distribution("xstatic-d3").locate_file("xstatic/pkg/d3/data/d3.js")
    return {path.relative_to(_STATIC).as_posix(): path for path in own} | {"d3.js": Path(str(library))}


def _serve(path: Path) -> FileResponse:
    return FileResponse(path, headers=_HEADERS, media_type=_MEDIA_TYPES[path.suffix])
