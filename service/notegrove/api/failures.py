"""Every failure leaves as `{"error": {"code", "message"}}`."""

import math
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from notegrove.contract.base import Reply, describe_problems
from notegrove.contract.errors import InvalidRequest, NotegroveError
from notegrove.contract.notes import Problem


class Failure(Reply):
    error: Problem


def failure(status: int, code: str, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    body = {"error": {"code": code, "message": message.encode(errors="replace").decode()}}
    return JSONResponse(body, status, headers)


def failure_of(error: NotegroveError) -> JSONResponse:
    headers = {}
    if error.status in (429, 503):
        headers["Retry-After"] = str(math.ceil(getattr(error, "retry_after_seconds", None) or 1))
    if error.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return failure(error.status, error.code, str(error), headers)


def install_handlers(app: FastAPI) -> None:
    @app.exception_handler(NotegroveError)
    async def known(request: Request, error: NotegroveError) -> JSONResponse:
        return failure_of(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            cause = f"{first['ctx']['error']} at character {first['loc'][-1]}"
            return failure(400, "invalid_json", f"the body is not valid JSON: {cause}")
        if tuple(first["loc"]) == ("body",) and first["type"] != "value_error":
            return failure_of(
                InvalidRequest("the body must be a JSON object, sent as Content-Type: application/json")
            )
        # The first part of a location only says that it is in the body or the query.
        return failure_of(
            InvalidRequest(describe_problems({**p, "loc": p["loc"][1:]} for p in error.errors()))
        )

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> JSONResponse:
        if error.status_code == 400 and "multipart" in request.headers.get("content-type", ""):
            return failure(400, InvalidRequest.code, f"the form cannot be read: {error.detail:.200}")
        if error.status_code == 400:
            cause = (
                "it is nested too deeply"
                if isinstance(error.__cause__, RecursionError)
                else str(error.__cause__)
            )
            return failure(400, "invalid_json", f"the body is not valid JSON in UTF-8: {cause:.200}")
        message = f"{error.detail}: {request.method} {request.url.path:.200}. The routes are listed at /openapi.json"
        return failure(
            error.status_code, HTTPStatus(error.status_code).name.lower(), message, dict(error.headers or {})
        )
