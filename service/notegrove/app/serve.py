"""Launches Neo4j and takes the port. The rest of the service is imported while Neo4j starts."""

from contextlib import closing, nullcontext, suppress

from notegrove.app.listening import bind
from notegrove.app.neo4j import own_neo4j
from notegrove.app.process import prepare_process
from notegrove.config.schema_file import load_schema
from notegrove.config.settings import Settings
from notegrove.contract.addresses import is_loopback
from notegrove.contract.errors import StartupError
from notegrove.local.pid_file import announcing


def serve(settings: Settings, demo: bool = False) -> None:
    prepare_process(settings.log_format, settings.log_level)
    if not settings.api_key and (settings.allowed_hosts or not is_loopback(settings.host)):
        raise StartupError(
            f"Listening as {(settings.allowed_hosts or [settings.host])[0]} opens the memory to other machines. "
            "Set NOTEGROVE_API_KEY."
        )
    load_schema(settings.schema_file)  # a broken one should not cost a start of Neo4j
    with (
        suppress(KeyboardInterrupt),
        own_neo4j(settings) as (settings, neo4j),
        closing(bind(settings)) as listener,
        # With no directory to lock, two services can both get this far, so such a one waits until it listens.
        announcing(settings.data_dir) if neo4j else nullcontext(),
    ):
        from notegrove.app.running import listen

        listen(settings, neo4j, listener, demo)
