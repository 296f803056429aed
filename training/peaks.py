"""Measures how large each input of the encoder's linear layers gets, which conversion needs for 8 bits."""

from functools import partial
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from notegrove.providers.reader import BASE_MODEL
from notegrove.providers.reader.network import assembled, linear_layers
from training.examples import example
from training.lines import Line

LINES = 200


def measure_peaks(tokenizer: Tokenizer, lines: list[Line], work: Path) -> None:
    """Writes `work/peaks.safetensors`."""
    tagger, _ = assembled(BASE_MODEL, load_file(work / "reader.safetensors"))
    peaks: dict[str, torch.Tensor] = {}

    def record(name: str, _: object, inputs: tuple[torch.Tensor]) -> None:
        peak = inputs[0].abs().amax((0, 1))
        peaks[name] = torch.maximum(peak, peaks.get(name, peak))

    for name, layer in linear_layers(tagger.encoder).items():
        layer.register_forward_pre_hook(partial(record, name))
    for line in Random(0).sample(lines, LINES):
        tokens = example(tokenizer, line).tokens
        ids = torch.tensor([tokens.ids])
        tagger(
            tagger.encoder.get_input_embeddings()(ids), torch.tensor([tokens.segments]), torch.ones_like(ids)
        )
    save_file({name: peak.half() for name, peak in peaks.items()}, work / "peaks.safetensors")
