"""Reads large bodies in a thread, one at a time. On the event loop, each would stop every other request."""

import asyncio
import json
from collections.abc import Callable, Coroutine
from itertools import count
from typing import Any, TypeVar

from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from notegrove.contract import limits
from notegrove.contract.errors import TooLarge

Value = TypeVar("Value")

LIGHT_BYTES = 100_000
OBJECTS_PER_BREATH = 1_000


class Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def reading_aside(request: Request) -> Response:
            if self.body_field and "json" in request.headers.get("content-type", ""):
                body = await request.body()
                if len(body) > LIGHT_BYTES:
                    traffic = request.app.state.engine.traffic
                    async with traffic.heavy_body(), traffic.giving_way():
                        # Starlette keeps the parsed body here, and FastAPI takes a model as it is.
                        request._json = await asyncio.to_thread(
                            _read, body, self.body_field.field_info.annotation, traffic.breathe
                        )
            return await handle(request)

        return reading_aside


def _read(body: bytes, shape: Any, breathe: Callable[[], None]) -> Any:
    values = count(1)

    def counted(value: Value) -> Value:
        if (seen := next(values)) % OBJECTS_PER_BREATH == 0:
            breathe()
        if seen > limits.JSON_OBJECTS:
            raise TooLarge(f"the body has over {limits.JSON_OBJECTS:,} JSON objects; send less at a time")
        return value

    try:
        # The hooks are Python, which lets other threads run meanwhile.
        parsed = json.loads(
            body,
            object_hook=counted,
            parse_int=lambda text: int(text),
            parse_float=lambda text: float(text),
        )
    except (ValueError, RecursionError) as error:
        raise HTTPException(400) from error
    if not (isinstance(shape, type) and issubclass(shape, BaseModel)):
        return parsed
    try:
        return shape.model_validate(parsed)
    except ValidationError as error:
        problems = error.errors(include_url=False, include_input=False)[: limits.PAGE]
        raise RequestValidationError([{**each, "loc": ("body", *each["loc"])} for each in problems]) from None
