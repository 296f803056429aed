"""neo4j-agent-memory's message store, with no LLM and no entity extraction."""

import asyncio
import logging

from neo4j_agent_memory import MemoryClient, MemorySettings
from neo4j_agent_memory.embeddings.sentence_transformers import SentenceTransformerEmbedder

from benchmarks.peers.precision import use_fastest_precision
from benchmarks.peers.protocol import TOP_K, measure


class AgentMemory:
    def __init__(self, task: dict) -> None:
        settings = MemorySettings(
            backend="bolt",
            neo4j=task["database"],
            llm=None,
            embedding={
                "provider": "sentence_transformers",
                "model": task["model"],
                "dimensions": task["dimensions"],
            },
            extraction={"enable_llm_fallback": False, "enable_spacy": False, "enable_gliner": False},
        )
        embedder = SentenceTransformerEmbedder(task["model"])
        use_fastest_precision(embedder._ensure_model())
        self._client = MemoryClient(settings, embedder=embedder)
        self._loop = asyncio.new_event_loop()
        self._run = self._loop.run_until_complete
        self._run(self._client.connect())
        self._labels: dict[object, str] = {}

    def empty(self) -> None:
        # Its message search covers the whole database, so conversations cannot share one.
        self._run(self._client.graph.execute_write("MATCH (n:Message|Conversation) DETACH DELETE n"))

    def add(self, notes: list[dict]) -> None:
        messages = [{"role": "user", "content": note["text"]} for note in notes]
        added = self._run(self._client.short_term.add_messages_batch("benchmark", messages))
        self._labels = {message.id: note["label"] for message, note in zip(added, notes, strict=True)}

    def search(self, query: str) -> list[str]:
        found = self._run(self._client.short_term.search_messages(query, limit=TOP_K, threshold=0.0))
        return [self._labels[message.id] for message in found]

    def close(self) -> None:
        self._run(self._client.close())
        self._loop.close()


if __name__ == "__main__":
    # Otherwise each search spends time on logging that its query is deprecated.
    logging.getLogger("neo4j.notifications").setLevel(logging.ERROR)
    measure(AgentMemory)
