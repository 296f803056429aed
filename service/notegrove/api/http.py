"""The HTTP application."""

from importlib.metadata import version

from fastapi import FastAPI

from notegrove.api.explorer import page
from notegrove.api.failures import Failure, install_handlers
from notegrove.api.guard import Guard
from notegrove.api.routes import backup, jobs, knowledge, notes, openclaw, operations, recall, sources, tools
from notegrove.engine import Engine


def create_app(engine: Engine, api_key: str | None = None) -> FastAPI:
    app = FastAPI(
        title="notegrove",
        version=version("notegrove"),
        # Both pages would load scripts from outside.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Failure}, "5XX": {"model": Failure}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.engine = engine
    app.add_middleware(Guard, api_key=api_key)
    install_handlers(app)
    for routes in (recall, notes, knowledge, jobs, tools, sources, openclaw, backup, operations, page):
        app.include_router(routes.router)
    return app
