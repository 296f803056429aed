"""The demo's notes."""

from dataclasses import replace

from notegrove.bundled import bundled
from notegrove.domain.access import ADMIN
from notegrove.formats.jsonl import Entry, read_notes
from notegrove.graph import store
from notegrove.memory.memory import Memory
from notegrove.runtime.engine import Engine

DEMO_NAMESPACE = "demo"


async def load_demo(engine: Engine) -> None:
    """Only once, so that demo notes that were erased stay erased."""
    if not (await store.read(engine.database)).get("demo_loaded"):
        entries = (entry for path in sorted(bundled("seeds").glob("*.jsonl")) for entry in read_notes(path))
        demo = Memory(engine, replace(ADMIN, actor="demo"), DEMO_NAMESPACE)
        await demo.add_many([entry.note for entry in entries if isinstance(entry, Entry)])
        await store.update(engine.database, demo_loaded=True)
