"""Mem0 over raw turns, with no LLM, on PostgreSQL with pgvector."""

from mem0 import Memory

from benchmarks.peers.precision import use_fastest_precision
from benchmarks.peers.protocol import TOP_K, measure

USER = "benchmark"


class Mem0:
    def __init__(self, task: dict) -> None:
        # An exact scan of one conversation is quick, misses nothing, and leaves no index to build.
        store = {"connection_string": task["database"]["url"], "hnsw": False}
        self._memory = Memory.from_config(
            {
                "embedder": {"provider": "huggingface", "config": {"model": task["model"]}},
                "vector_store": {
                    "provider": "pgvector",
                    "config": store | {"embedding_model_dims": task["dimensions"]},
                },
                # Mem0 builds this client at its start, and never calls it with `infer=False`.
                "llm": {
                    "provider": "openai",
                    "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:0"},
                },
            }
        )
        use_fastest_precision(self._memory.embedding_model.model)
        self._labels: dict[str, str] = {}

    def empty(self) -> None:
        self._memory.vector_store.reset()

    def add(self, notes: list[dict]) -> None:
        messages = [{"role": "user", "content": note["text"]} for note in notes]
        added = self._memory.add(messages, user_id=USER, infer=False)["results"]
        self._labels = {memory["id"]: note["label"] for memory, note in zip(added, notes, strict=True)}

    def search(self, query: str) -> list[str]:
        found = self._memory.search(query, filters={"user_id": USER}, top_k=TOP_K, threshold=0.0)
        return [self._labels[memory["id"]] for memory in found["results"]]

    def close(self) -> None:
        self._memory.vector_store.connection_pool.close()


if __name__ == "__main__":
    measure(Mem0)
