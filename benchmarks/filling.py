"""Writes filler straight into a namespace, because embedding and reading a million notes would take a day.

Its texts are real turns, and its vectors mixtures of real ones. Turns are chained into sessions, each is linked to an
earlier one, a third mention an entity, and a tenth state a fact, some of them about the real speakers.
"""

import random
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np

from notegrove.config.schema_file import load_schema
from notegrove.contract.ids import new_id
from notegrove.contract.notes import NewEntity, NewRelation
from notegrove.contract.times import system_clock
from notegrove.domain.indexing import index_parts
from notegrove.domain.records import KEYLESS, StoredNote
from notegrove.graph import enrichment, notes
from notegrove.graph.database import Database, Transaction
from notegrove.graph.enrichment import NewLink
from notegrove.graph.notes import IndexedNote
from notegrove.ingest.statements import Statement, StatementWriter
from notegrove.local.login import read_login

BATCH = 2_000
TURNS_PER_SESSION, NOTES_PER_PERSON, THINGS = 25, 200, 20_000
RELATIONS = ("likes", "likes", "visited", "lives_in", "works_at")
FIRST_TIME = datetime(2022, 1, 1, tzinfo=UTC)


class Filler:
    def __init__(self, turns: list[dict], vectors: np.ndarray) -> None:
        blank = StoredNote(id="", content="", time=FIRST_TIME, recorded_at=FIRST_TIME, layer="message")
        self._notes = [
            blank.model_copy(update={n: turn[n] for n in ("content", "speaker")}) for turn in turns
        ]
        self._parts = [index_parts(note, limit=1) for note in self._notes]
        self._vectors, self._schema = vectors, load_schema(None)

    def batch(self, numbers: range) -> list[tuple[IndexedNote, Statement]]:
        chance = random.Random(numbers.start)
        return [self._made(number, chance) for number in numbers]

    def _made(self, number: int, chance: random.Random) -> tuple[IndexedNote, Statement]:
        picks = chance.sample(range(len(self._notes)), 3)
        vector = np.array([0.5, 0.3, 0.2], np.float32) @ self._vectors[picks]
        own = {"id": new_id(), "session": f"filler-{number // TURNS_PER_SESSION}"}
        note = self._notes[picks[0]].model_copy(update=own | {"time": FIRST_TIME + timedelta(seconds=number)})
        thing, statement = f"Thing {chance.randrange(THINGS)}", Statement()
        if number % 10 == 0:
            person = note.speaker if number % 1000 == 0 else f"Person {number // NOTES_PER_PERSON}"
            statement = Statement(
                [], [NewRelation(source=person, type=chance.choice(RELATIONS), target=thing)]
            )
        elif number % 4 == 0:
            statement = Statement([NewEntity(name=thing)])
        return IndexedNote(note, self._parts[picks[0]], [vector / np.linalg.norm(vector)]), statement

    async def write(self, made: list[tuple[IndexedNote, Statement]], tx: Transaction) -> None:
        writer = await StatementWriter.open(tx, self._schema, [statement for _, statement in made])
        for entry, statement in made:
            entry.note.sequence = tx.next_sequence()
            writer.enter(entry.note.id, entry.note.time, statement)
        written = [entry.note for entry, _ in made]
        pairs = await notes.place_turns(tx, written)
        await notes.create(tx, [entry for entry, _ in made])
        await notes.chain(tx, pairs)
        await writer.save({})
        links = [
            NewLink(new, written[at // 2], "related_to", "filler", 0.5, KEYLESS)
            for at, new in enumerate(written)
        ]
        await enrichment.replace_links(tx, [], links[1:])


async def fill(data_dir: Path, namespace: str, turns: list[dict], model: str, numbers: range) -> None:
    """`model` is a namespace that holds the turns, in their order."""
    login = read_login(data_dir)
    database = Database(login.uri, login.user, login.password, "neo4j", system_clock).storing("a", None)
    text = "MATCH (n:Note {namespace: $name, layer: 'message'}) RETURN n.embedding_a AS vector ORDER BY n.sequence"
    filler = Filler(
        turns, np.array([row["vector"] for row in await database.run_text(text, {"name": model})], "f")
    )
    for first in numbers[::BATCH]:
        made = filler.batch(range(first, min(numbers.stop, first + BATCH)))
        await database.write(namespace, partial(filler.write, made))
    await database.aclose()
