"""Keeps a model's stored precision from handicapping the peers."""

import sys
import time

import torch
from sentence_transformers import SentenceTransformer

SAMPLE = "When did the two of them last go camping, and who came along?"


def use_fastest_precision(model: SentenceTransformer) -> None:
    """Weights stored as bfloat16 load as such, which is slow on a processor with no instructions for it."""
    stored = next(model.parameters()).dtype
    seconds = {dtype: _best_time(model.to(dtype)) for dtype in dict.fromkeys([stored, torch.float32])}
    fastest = min(seconds, key=seconds.__getitem__)
    model.to(fastest)
    times = ", ".join(f"{dtype} {1000 * best:.0f} ms" for dtype, best in seconds.items())
    print(f"Embedding in {fastest} ({times} a query)", file=sys.stderr)


def _best_time(model: SentenceTransformer) -> float:
    times = []
    for _ in range(10):
        started = time.perf_counter()
        model.encode(SAMPLE)
        times.append(time.perf_counter() - started)
    return min(times)
