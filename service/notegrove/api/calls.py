"""What every route is given. The only way to the engine leads through the caller's grant."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request

from notegrove.contract.base import Namespace
from notegrove.domain.access import NOBODY, Grant
from notegrove.memory.admin import Admin
from notegrove.memory.memory import Memory
from notegrove.runtime.engine import Engine


@dataclass(frozen=True)
class Caller:
    _engine: Engine
    grant: Grant

    def memory(self, namespace: str) -> Memory:
        return Memory(self._engine, self.grant, namespace)

    @property
    def admin(self) -> Admin:
        return Admin(self._engine, self.grant)


async def _caller(request: Request) -> Caller:
    return Caller(request.app.state.engine, getattr(request.state, "grant", NOBODY))


Call = Annotated[Caller, Depends(_caller)]
NamespaceParameter = Annotated[Namespace, Query()]
