"""The connection that the settings describe."""

from functools import partial

from notegrove.config.settings import Settings
from notegrove.contract.times import system_clock
from notegrove.graph.database import Database
from notegrove.local.disk import check_room
from notegrove.local.login import read_login


def connect(settings: Settings) -> Database:
    # Only the built-in Neo4j's disk can be seen from here.
    login = read_login(settings.data_dir) if settings.data_dir.is_dir() else None
    is_own = login and login.uri == settings.neo4j_uri
    return Database(
        settings.neo4j_uri or "",
        settings.neo4j_user,
        settings.neo4j_password or "",
        settings.neo4j_database,
        system_clock,
        partial(check_room, settings.data_dir, settings.min_free_megabytes) if is_own else None,
    )
