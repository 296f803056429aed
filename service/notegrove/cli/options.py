"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Namespace = Annotated[
    str, Option("--namespace", "-n", envvar="NOTEGROVE_NAMESPACE", help="Whose memory to use.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, for programs.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Go ahead without asking.")]
DataDir = Annotated[Path | None, Option(metavar="DIR", help="Where the service keeps its Neo4j.")]
Config = Annotated[Path | None, Option(metavar="FILE", help="A YAML file of settings.")]
Where = Annotated[
    str | None,
    Option("--where", metavar="JSON", help="""Only notes with this metadata, such as '{"team": "ops"}'."""),
]
AsOf = Annotated[str | None, Option(metavar="TIME", help="Look at the memory as of this ISO 8601 time.")]
NoteId = Annotated[str, Argument(metavar="ID", help="The id of a note.")]
