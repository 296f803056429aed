"""Which Neo4j a process works on: the configured one, or the data directory's own.

It imports no driver, so that Neo4j can be launched before the slow imports.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from notegrove.config.settings import Settings
from notegrove.contract.errors import StartupError
from notegrove.graph.queries import store_format
from notegrove.local.homes import check_same_release, prepare_home
from notegrove.local.lock import is_in_use, lock_data_dir
from notegrove.local.login import Login, read_login
from notegrove.local.server import LocalNeo4j


@contextmanager
def own_neo4j(settings: Settings) -> Iterator[tuple[Settings, LocalNeo4j | None]]:
    """Launches Neo4j unless the settings name one, and gives settings that lead to it."""
    if settings.neo4j_uri:
        yield settings, None
        return
    with lock_data_dir(settings.data_dir), launched(settings, settings.data_dir) as running:
        yield running


@contextmanager
def launched(
    settings: Settings, data_dir: Path, password: str | None = None, aside: bool = False
) -> Iterator[tuple[Settings, LocalNeo4j]]:
    """The caller holds the data directory's lock. `password` is for a new store, and `aside` keeps others out."""
    prepare_home(data_dir, store_format())
    server = LocalNeo4j(
        data_dir,
        settings.cache_dir,
        maven_mirror=settings.maven_mirror,
        heap=settings.neo4j_heap,
        page_cache=settings.neo4j_page_cache,
        java_options=settings.neo4j_java_options.split(),
        aside=aside,
        cached_start=settings.neo4j_start_cache,
    )
    try:
        yield with_login(settings, server.launch(password)), server
    finally:
        server.stop()


def running_neo4j(settings: Settings) -> Settings:
    """Settings that lead to the configured Neo4j, or to the one that a service runs in the data directory."""
    if settings.neo4j_uri:
        return settings
    login = existing_login(settings.data_dir)
    check_same_release(settings.data_dir, store_format())
    return with_login(settings, login)


def existing_login(data_dir: Path) -> Login:
    if login := read_login(data_dir):
        return login
    raise StartupError(
        f"No Neo4j has run in {data_dir}. Start `notegrove serve`, or set NOTEGROVE_NEO4J_URI."
    )


@contextmanager
def any_neo4j(settings: Settings) -> Iterator[Settings]:
    """The Neo4j of an existing store, which is started for the while if no service runs it."""
    if settings.neo4j_uri or (existing_login(settings.data_dir) and is_in_use(settings.data_dir)):
        yield running_neo4j(settings)
        return
    with own_neo4j(settings) as (started, server):
        assert server
        server.wait_until_ready()
        yield started


def with_login(settings: Settings, login: Login) -> Settings:
    address = {"neo4j_uri": login.uri, "neo4j_user": login.user, "neo4j_password": login.password}
    return settings.model_copy(update={**address, "neo4j_database": "neo4j"})
