"""Joins the trained part to the base model and writes it as ONNX. Run as a program, once."""

import os
import shutil
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock
from onnxruntime.quantization.matmul_nbits_quantizer import DefaultWeightOnlyQuantConfig, MatMulNBitsQuantizer
from safetensors.torch import load_file
from transformers import AutoTokenizer

from notegrove.providers.reader.network import HIDDEN, Gate, assembled


def convert(base_model: str, trained: Path, folder: Path) -> None:
    tagger, relater = assembled(base_model, load_file(trained / "reader.safetensors"))
    AutoTokenizer.from_pretrained(base_model).backend_tokenizer.save(str(folder / "tokenizer.json"))
    np.save(folder / "words.npy", tagger.encoder.get_input_embeddings().weight.detach().half().numpy())
    tagger.encoder.set_input_embeddings(None)

    words, mask = torch.randn(2, 7, HIDDEN), torch.tensor([[1] * 7, [1] * 4 + [0] * 3])
    edges = torch.tensor([[0, 3, 1], [0, 3, 2]])
    _export(tagger, {"words": words, "segments": mask * 0, "mask": mask}, folder / "tagger.onnx")
    _export(
        relater, {"states": words, "mask": mask, "first": edges, "last": edges + 1}, folder / "relater.onnx"
    )
    gate = Gate(tagger.encoder)
    gate.head.load_state_dict(load_file(trained / "gate.safetensors"))
    _export(gate, {"words": words, "mask": mask}, folder / "gate.onnx")


def _export(network: Any, inputs: dict[str, Any], path: Path) -> None:
    lengths = {name: "mentions" if name in ("first", "last") else "tokens" for name in inputs}
    with torch.no_grad():
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            dynamic_axes={name: {0: "batch", 1: length} for name, length in lengths.items()},
            opset_version=17,
            dynamo=False,
        )
    # In blocks. With one scale for a whole tensor, as the embedder has, it would miss a tenth of its facts.
    eight_bits = DefaultWeightOnlyQuantConfig(block_size=128, is_symmetric=True, accuracy_level=4, bits=8)
    quantizer = MatMulNBitsQuantizer(str(path), algo_config=eight_bits)
    quantizer.process()
    quantizer.model.save_model_to_file(str(path))


def main(base_model: str, trained: Path, folder: Path) -> None:
    """It holds the lock itself, so that it may outlive a service that is killed."""
    warnings.simplefilter("ignore")
    if sys.platform != "win32":
        os.nice(5)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            convert(base_model, trained, partial)
            partial.rename(folder)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
