"""Finds an embedder's model, or makes it. The default embedder's comes with the package."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from notegrove.contract.ids import digest, new_id
from notegrove.domain.intent import IntentModel
from notegrove.providers.embedder import DEFAULT_EMBEDDER, Embedder, Vector, required
from notegrove.providers.intent.examples import load_examples

SHIPPED = Path(__file__).parent / "default.npz"
# Part of a cached file's name: raise it when a fit would come out differently.
FITTING = 1
# Another embedder may be slow or paid for, so it gets only some of the examples.
SAMPLED_SHARE = 0.15
TEXTS_PER_CALL = 64
_LARGE = ("weights", "topic_terms")


def model_file(embedder: str, variant: str, cache_dir: Path) -> Path:
    """`variant` is whatever else changes the embedder's vectors."""
    if embedder == DEFAULT_EMBEDDER and not variant:
        return SHIPPED
    return cache_dir / "intent" / f"{digest(embedder, variant, str(FITTING))}.npz"


def load(path: Path) -> IntentModel | None:
    if not path.exists():
        return None
    with np.load(path) as held:
        names = {name: held[name].tolist() for name in ("kinds", "relations", "vocabulary")}
        return IntentModel(
            **names, **{name: held[name].astype(np.float32) for name in held if name not in names}
        )


async def learn(embedder: Embedder, path: Path, share: float = SAMPLED_SHARE) -> None:
    examples = load_examples(share)
    queries = await _vectors(embedder, examples.queries(), as_queries=True)
    notes = await _vectors(embedder, examples.notes(), as_queries=False)

    def fit_and_save() -> None:
        from notegrove.providers.intent.fitting import fit

        model = fit(examples, queries, notes)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{new_id()}.npz")
        arrays: dict[str, Any] = {
            name: value.astype(np.float16 if name in _LARGE else np.float32)
            if isinstance(value, np.ndarray)
            else value
            for name, value in vars(model).items()
        }
        np.savez_compressed(partial, **arrays)
        partial.replace(path)

    await asyncio.to_thread(fit_and_save)


async def _vectors(embedder: Embedder, texts: Sequence[str], as_queries: bool) -> dict[str, Vector]:
    found: dict[str, Vector] = {}
    by_length = sorted(texts, key=len)
    for start in range(0, len(texts), TEXTS_PER_CALL):
        some = by_length[start : start + TEXTS_PER_CALL]
        found |= zip(some, map(required, await embedder.embed(some, as_queries)), strict=True)
    return found
