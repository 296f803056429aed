"""Opens the stores and exports that releases wrote."""

import json
from datetime import datetime
from functools import partial

from harness import Service, cypher, emptied, scripted_models
from notegrove.graph.queries import migrations, query_text
from scripted import embeddings

DIMENSIONS = 64


def load_store(login, path, store_format):
    def typed(value):
        return datetime.fromisoformat(value["datetime"]) if value.keys() == {"datetime"} else value

    rows = [
        json.loads(line, object_hook=typed) for line in path.read_text(encoding="utf-8").split("\n") if line
    ]
    emptied(login, DIMENSIONS)
    for number in range(1, store_format + 1):
        for statement in migrations()[number]:
            cypher(login, statement)
    [made] = cypher(login, query_text("copying.create_nodes"), rows=[row for row in rows if "labels" in row])
    ids = dict(made["ids"])
    edges = [row | {"start": ids[row["start"]], "end": ids[row["end"]]} for row in rows if "type" in row]
    cypher(login, query_text("copying.create_relationships"), rows=edges)


def service_on(login, embedder, folder):
    """With the embedder that made the released stores' vectors."""
    embedder.script = partial(embeddings, dimensions=DIMENSIONS)
    return Service(folder / "data", login, **scripted_models(embedder))


def lost_records(export, memory):
    """Those of a released export that the namespace does not hold. A record may have gained fields."""
    released, now = (
        [json.loads(line) for line in text.split("\n")[2:-2]]
        for text in (export.read_text(encoding="utf-8"), memory.exported())
    )
    return [
        record
        for record in released
        if not any(all(other.get(name) == value for name, value in record.items()) for other in now)
    ]
