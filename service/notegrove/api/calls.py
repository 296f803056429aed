"""What every route is given. The only way to the engine leads through a check of the caller's key."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, Query, Request

from notegrove.contract.base import Namespace
from notegrove.domain.access import Grant
from notegrove.runtime.engine import Engine


@dataclass(frozen=True)
class Caller:
    _engine: Engine
    grant: Grant

    @property
    def actor(self) -> str:
        return self.grant.actor

    def reading(self, namespace: str) -> Engine:
        self.grant.check_read(namespace)
        return self.in_no_namespace()

    def writing(self, namespace: str) -> Engine:
        self.grant.check_write(namespace)
        return self.in_no_namespace()

    def administering(self) -> Engine:
        self.grant.check_admin()
        return self.in_no_namespace()

    def in_no_namespace(self) -> Engine:
        """For what all callers share, and for flows that are themselves given the grant."""
        engine = self._engine.snapshot()
        if not self.grant.may_write:
            # Hits slow decay, so a reader's go uncounted.
            engine.unsaved_hits = defaultdict(Counter)
        if not self.grant.is_admin:
            # The machine's folders are not a tenant's to know of.
            engine.policies = replace(engine.policies, sync_folders=())
        return engine


async def _caller(request: Request) -> Caller:
    return Caller(request.app.state.engine, request.state.grant)


Call = Annotated[Caller, Depends(_caller)]
NamespaceParameter = Annotated[Namespace, Query()]
