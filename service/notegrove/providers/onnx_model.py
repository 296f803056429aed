"""Runs a local transformer through ONNX Runtime, converting it on first use."""

import asyncio
import hashlib
import json
import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray

from notegrove.contract.errors import StartupError
from notegrove.domain.budgets import within_budget
from notegrove.providers.vocabularies import open_tokenizer

log = logging.getLogger(__name__)

Kind = Literal["embedder", "reranker"]
# About 150 tokens. A larger batch outgrows the processor's cache, and takes longer for each text.
BATCH_BYTES = 600
# The other half of the cores is Neo4j's.
THREADS = max(1, min(4, (os.cpu_count() or 2) // 2))
# Part of the cache folder's name: raise it when a conversion would come out differently.
CONVERSION = 1
# The exit code of a conversion that has loaded its model and cannot follow it.
UNSUPPORTED = 3


class OnnxModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self.card: dict[str, Any] = json.loads((folder / "card.json").read_text(encoding="utf-8"))
        self._tokenizer = open_tokenizer(folder / "tokenizer.json")
        self._tokenizer.enable_truncation(self.card["max_tokens"])
        self._tokenizer.no_padding()
        self._session = open_session(folder / "model.onnx", threads)
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def can_read(self, text: str) -> bool:
        """False for a script that the model's vocabulary lacks."""
        tokens = self._tokenizer.encode(text, add_special_tokens=False).tokens
        return 5 * sum(token in ("[UNK]", "<unk>") for token in tokens) <= len(tokens)

    def run(self, texts: Sequence[str | tuple[str, str]]) -> NDArray[np.float32]:
        """One output row for each text or pair of texts."""
        encodings = [
            self._tokenizer.encode(text) if isinstance(text, str) else self._tokenizer.encode(*text)
            for text in texts
        ]
        feed = {
            "input_ids": padded([encoding.ids for encoding in encodings], self.card["pad_id"]),
            "attention_mask": padded([encoding.attention_mask for encoding in encodings], 0),
            "token_type_ids": padded([encoding.type_ids for encoding in encodings], 0),
        }
        return np.asarray(self._session.run(None, {name: feed[name] for name in self._inputs})[0], np.float32)


def open_session(path: Path, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads that spin would take the cores from Neo4j.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def yielding_threads(count: int, name: str) -> ThreadPoolExecutor:
    """For long runs of a model, which should leave the cores to queries. Only Linux has priorities for threads."""

    def step_back() -> None:
        if sys.platform == "linux":
            os.nice(5)

    return ThreadPoolExecutor(count, name, step_back)


def batches_by_length(texts: Sequence[str]) -> Iterator[list[int]]:
    """Positions of the texts, in groups of like length so that little work goes into padding."""
    order = sorted(range(len(texts)), key=lambda position: len(texts[position]))
    return within_budget(order, lambda position: len(texts[position].encode()) + 20, BATCH_BYTES)


def model_folder(kind: str, name: str, cache_dir: Path) -> Path:
    digest = hashlib.sha256(f"{kind} {name} {CONVERSION}".encode()).hexdigest()[:8]
    folder = cache_dir / "models" / f"{re.sub(r'[^A-Za-z0-9]+', '-', name)[-60:]}-{digest}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    return folder


def converted(kind: Kind, name: str, cache_dir: Path) -> Path:
    """The folder that holds the model as ONNX. Once it exists, no network is used."""
    if not (folder := model_folder(kind, name, cache_dir)).exists():
        asyncio.run(convert(kind, name, folder))
    return folder


def make_once(folder: Path, fill: Callable[[Path], None]) -> None:
    """The folder appears whole or not at all, whichever process makes it."""
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                fill(partial)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)


async def run_converter(module: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """In a process of its own, which ends if this is cancelled."""
    command = [sys.executable, "-X", "utf8", "-m", f"notegrove.providers.{module}", *arguments]
    child = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        printed, errors = (each.decode(errors="replace") for each in await child.communicate())
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    return subprocess.CompletedProcess(command, await child.wait(), printed, errors)


async def convert(kind: Kind, name: str, folder: Path) -> None:
    log.info("Fetching and converting the %s %s. This happens once and takes a minute or so.", kind, name)
    result = await run_converter("convert", kind, name, folder)
    if result.returncode != 0:
        cause = "\n".join(result.stderr.strip().splitlines()[-3:]) or f"exit code {result.returncode}"
        setting = "NOTEGROVE_EMBEDDING_MODEL" if kind == "embedder" else "NOTEGROVE_RERANKER_MODEL"
        if result.returncode == UNSUPPORTED:
            raise StartupError(
                f"The {kind} {name} cannot run inside notegrove: {result.stdout.strip().splitlines()[-1]}. Choose "
                f"another, or serve it yourself and set {setting.removesuffix('MODEL')}BASE_URL."
            )
        raise StartupError(
            f"Could not prepare the {kind} {name}: {cause}\n"
            f"Check {setting}, which takes a Hugging Face name or a folder. "
            "Behind a proxy set HTTPS_PROXY, and for a mirror of Hugging Face set HF_ENDPOINT."
        )


def padded(rows: list[list[int]], filler: int) -> NDArray[np.int64]:
    matrix = np.full((len(rows), max(map(len, rows))), filler, np.int64)
    for target, row in zip(matrix, rows, strict=True):
        target[: len(row)] = row
    return matrix
