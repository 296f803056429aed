"""Joins the trained part to the base model and writes it as ONNX. Run as a program, once."""

import os
import re
import sys
import warnings
from collections import defaultdict
from copy import deepcopy
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from transformers import AutoTokenizer

from notegrove.providers.onnx_model import make_once
from notegrove.providers.reader import HIDDEN
from notegrove.providers.reader.network import Gate, assembled, linear_layers, take_in

# How much of an input's size goes into the weights.
MOVED = 0.6


def convert(base_model: str, trained: Path, folder: Path) -> None:
    tagger, relater = assembled(base_model, load_file(trained / "reader.safetensors"))
    AutoTokenizer.from_pretrained(base_model).backend_tokenizer.save(str(folder / "tokenizer.json"))
    tagger.encoder.get_input_embeddings().weight.detach().half().numpy().tofile(folder / "words.fp16")
    tagger.encoder.set_input_embeddings(None)
    gate = Gate(deepcopy(tagger.encoder))
    take_in(gate, load_file(trained / "gate.safetensors"))
    for encoder in (tagger.encoder, gate.encoder):
        _level(encoder, load_file(trained / "peaks.safetensors"))

    words, mask = torch.randn(2, 7, HIDDEN), torch.tensor([[1] * 7, [1] * 4 + [0] * 3])
    edges = torch.tensor([[0, 3, 1], [0, 3, 2]])
    _export(tagger, {"words": words, "segments": mask * 0, "mask": mask}, folder / "tagger.onnx")
    _export(
        relater, {"states": words, "mask": mask, "first": edges, "last": edges + 1}, folder / "relater.onnx"
    )
    _export(gate, {"words": words, "mask": mask}, folder / "gate.onnx")


def _level(encoder: Any, peaks: dict[str, Any]) -> None:
    """Scales each input down and its weights up, after SmoothQuant (Xiao et al., 2023).

    A few inputs are far larger than the rest, and 8 bits on one scale would otherwise lose a tenth of the facts.
    """
    sharing = defaultdict(list)
    for name, layer in linear_layers(encoder).items():
        sharing[re.sub("(key|value)$", "query", name)].append(layer)
    for name, layers in sharing.items():
        weights = torch.cat([layer.weight for layer in layers]).abs().amax(0)
        scale = peaks[name].float().clamp(min=0.01) ** MOVED / weights ** (1 - MOVED)
        for layer in layers:
            layer.weight *= scale
            layer.register_forward_pre_hook(lambda _, inputs, inverse=1 / scale: inputs[0] * inverse)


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
    in_encoder = [node.name for node in onnx.load(path).graph.node if "/layer." in node.name]
    if in_encoder:
        quantize_dynamic(path, path, ["MatMul"], per_channel=True, nodes_to_quantize=in_encoder)


def main(base_model: str, trained: Path, folder: Path) -> None:
    """It holds the lock itself, so that it may outlive a service that is killed."""
    warnings.simplefilter("ignore")
    if sys.platform != "win32":
        os.nice(5)
    make_once(folder, lambda partial: convert(base_model, trained, partial))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
