"""The HTTP application."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from notegrove.api import reference
from notegrove.api.admission import Admission
from notegrove.api.explorer import page
from notegrove.api.failures import Failure, install_handlers
from notegrove.api.guard import Guard
from notegrove.api.observer import Observer
from notegrove.api.routes import (
    backup,
    jobs,
    keys,
    knowledge,
    notes,
    openclaw,
    operations,
    recall,
    sessions,
    sources,
    tools,
)
from notegrove.config.settings import Settings
from notegrove.contract.addresses import is_loopback
from notegrove.memory.keyring import Keyring
from notegrove.runtime.engine import Engine


def create_app(engine: Engine, settings: Settings) -> FastAPI:
    app = FastAPI(
        title="notegrove",
        version=version("notegrove"),
        # Both pages would load scripts from outside, so `reference` serves its own.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Failure}, "5XX": {"model": Failure}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.engine = engine
    app.state.keyring = keyring = Keyring(engine, settings.api_key)
    # The last one added is the first that a request meets.
    app.add_middleware(Admission, max_requests=settings.max_requests, turns=engine.traffic.turns)
    app.add_middleware(
        Guard, keyring=keyring, on_loopback=is_loopback(settings.host), allowed_hosts=settings.allowed_hosts
    )
    app.add_middleware(Observer)
    install_handlers(app)
    for routes in (
        recall,
        notes,
        knowledge,
        jobs,
        sessions,
        tools,
        sources,
        openclaw,
        backup,
        keys,
        operations,
        page,
        reference,
    ):
        app.include_router(routes.router)
    describe = app.openapi

    def with_key() -> dict[str, Any]:
        """The guard checks the key, so no route declares it."""
        document = describe()
        document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        return document | {"security": [{"key": []}, {}]}

    app.openapi = with_key  # type: ignore[method-assign]
    return app
