"""What every route is given: the engine, and who is calling."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request

from notegrove.core.models.base import Namespace
from notegrove.engine import Engine


@dataclass(frozen=True)
class Caller:
    engine: Engine
    actor: str
    """Who the audit log says made a change."""


async def _caller(request: Request) -> Caller:
    return Caller(request.app.state.engine, "local")


Call = Annotated[Caller, Depends(_caller)]
NamespaceParameter = Annotated[Namespace, Query()]
