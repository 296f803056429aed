"""Fits low-rank adapters in the encoder, and the layers on top of it."""

import re
import time
from pathlib import Path
from random import Random

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from notegrove.providers.reader import BASE_MODEL
from notegrove.providers.reader.network import Relater, Tagger, load_encoder
from notegrove.providers.reader.tokens import PAD_ID, tagged_spans
from training.examples import IGNORED, LABELS, Example, Span, example
from training.lines import TYPES, Line
from training.variation import Variation

RANK, BATCH = 32, 16
RATES = {"lora_A": 3e-4, "lora_B": 9e-4, "LayerNorm": 3e-4, "segments": 3e-4, "": 7e-4}
WARM_UP = 0.04
# A line with less loss than this teaches little, so only this share of such lines is seen in the next epoch.
LEARNT, REPEATED = 0.15, 0.3
# When training goes on from trained weights, the lowest layers stay as they are, which saves a fifth of it.
SETTLED = re.compile(r"tagger\.(segments|encoder\.(embeddings|encoder\.layer\.[0-3]))\.")
# Without the instructions for it, bf16 is emulated and far slower than fp32.
BF16 = torch.cpu.get_capabilities().get("avx512_bf16", False)


class _CheapDropout(nn.Module):
    """Takes a random stretch of one long mask. Drawing a new one would be a tenth of each step."""

    MASK = (torch.rand(1 << 23, generator=torch.Generator().manual_seed(0)) > 0.1) / 0.9

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return states
        start = int(torch.randint(len(self.MASK) - states.numel(), ()))
        return states * self.MASK[start : start + states.numel()].view(states.shape)


def add_adapters(encoder: nn.Module, rank: int) -> None:
    """They and the layer norms are all that will be trained."""
    adapters = LoraConfig(r=rank, lora_alpha=rank, target_modules=["query", "key", "value", "dense"])
    inject_adapter_in_model(adapters, encoder)
    for module in list(encoder.modules()):
        module.cast_input_dtype_enabled = False  # or each adapter's input is copied twice
        if isinstance(getattr(module, "dropout", None), nn.Dropout) and module.dropout.p:
            module.dropout = _CheapDropout()
    for name, parameter in encoder.named_parameters():
        if "LayerNorm" in name:
            parameter.requires_grad_()
        elif BF16 and "base_layer" in name:
            parameter.data = parameter.data.bfloat16()


class Student(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        encoder = load_encoder(BASE_MODEL)
        add_adapters(encoder, RANK)
        self.tagger, self.relater = Tagger(encoder), Relater(len(TYPES), len(LABELS))

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}

    def forward(self, batch: list[Example]) -> tuple[torch.Tensor, torch.Tensor]:
        """The loss on mentions, and each example's on facts."""
        ids = padded([one.tokens.ids for one in batch], PAD_ID)
        mask = (ids != PAD_ID).long()
        words = self.tagger.encoder.get_input_embeddings()(ids)
        states, tags = self.tagger(words, padded([one.tokens.segments for one in batch], 0), mask)
        spans = [_with_strays(one, row) for one, row in zip(batch, tags.argmax(-1).tolist(), strict=True)]

        def of_spans(field: str, filler: int) -> torch.Tensor:
            return padded([[getattr(span, field) for span in row] for row in spans], filler)

        types, trim_start, trim_end, scores = self.relater(
            states, mask, of_spans("first", 0), of_spans("last", 0)
        )
        on_mentions = sum(
            cross_entropy(said.flatten(0, 1).float(), right.flatten(), reduction="sum")
            for said, right in (
                (tags, padded([one.tags for one in batch], IGNORED)),
                (types, of_spans("type", IGNORED)),
                (trim_start, of_spans("trim_start", IGNORED)),
                (trim_end, of_spans("trim_end", IGNORED)),
            )
        )
        right, counted = torch.zeros(scores.shape), torch.zeros(scores.shape)
        for row, one in enumerate(batch):
            size = len(spans[row])
            counted[row, :size, :size] = 1 - torch.eye(size)[..., None]
            for cell in one.facts:
                right[row, *cell] = 1
            for cell in one.repeats:
                counted[row, *cell] = 0
        on_facts = binary_cross_entropy_with_logits(scores.float(), right, counted, reduction="none")
        return on_mentions / len(batch), on_facts.flatten(1).sum(1)


def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    """To few different lengths, since a kernel is compiled for each."""
    length = -(-max(map(len, rows)) // 4) * 4
    return torch.tensor([row + [filler] * (length - len(row)) for row in rows])


def _with_strays(one: Example, tags: list[int]) -> list[Span]:
    """Adds what the tagger wrongly takes for mentions, so that the network learns to give those no fact."""
    strays = [
        Span(first, last)
        for first, last in tagged_spans(tags, one.tokens)
        if not any(one.tags[first : last + 1])
    ]
    return one.spans + strays[:2]


def batches(examples: dict[int, Example], random: Random) -> list[list[int]]:
    """Of like length, so that little work goes into padding."""
    ordered = sorted(examples, key=lambda at: ((len(examples[at].tokens.ids) + 3) // 4, random.random()))
    groups = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return random.sample(groups, len(groups))


def fit(tokenizer: Tokenizer, lines: list[Line], epochs: int, work: Path, start: Path | None) -> None:
    """Writes `work/reader.safetensors` after each epoch, and goes on from the last one that `work` holds."""
    torch.manual_seed(0)
    student = Student().train()
    trained = student.trained()
    if start:
        student.load_state_dict(load_file(start), strict=False)
        for name in filter(SETTLED.match, trained):
            trained[name].requires_grad_(False)
    groups = [
        {"params": [p for name, p in trained.items() if next(k for k in RATES if k in name) == kind]}
        for kind in RATES
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    checkpoint, done, learnt = work / "checkpoint.pt", 0, set[int]()
    if checkpoint.exists():
        done, learnt, weights, state = torch.load(checkpoint)
        student.load_state_dict(weights, strict=False)
        optimiser.load_state_dict(state)
    for epoch in range(done, epochs):
        random, started, losses = Random(epoch), time.monotonic(), []
        variation = Variation(lines, random)
        examples = {
            at: example(tokenizer, variation.of(line))
            for at, line in enumerate(lines)
            if at not in learnt or random.random() < REPEATED
        }
        steps = batches(examples, random)
        for step, batch in enumerate(steps, 1):
            progress = (epoch + (step - 0.5) / len(steps)) / epochs
            for group, rate in zip(optimiser.param_groups, RATES.values(), strict=True):
                group["lr"] = rate * min(progress / WARM_UP, 1 - progress)
            with torch.autocast("cpu", torch.bfloat16, enabled=BF16):
                on_mentions, on_facts = student([examples[at] for at in batch])
            (0.3 * on_mentions + on_facts.mean()).backward()
            nn.utils.clip_grad_norm_(trained.values(), 5.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            learnt.difference_update(batch)
            learnt.update(at for at, loss in zip(batch, on_facts.tolist(), strict=True) if loss < LEARNT)
            losses.append((on_mentions.item(), on_facts.mean().item()))
            if step % 50 == 0:
                mentions, facts = torch.tensor(losses[-50:]).mean(0)
                print(
                    f"epoch {epoch + 1}, step {step} of {len(steps)}, {time.monotonic() - started:.0f} s: "
                    f"loss {mentions:.2f} on mentions, {facts:.2f} on facts",
                    flush=True,
                )
        torch.save((epoch + 1, learnt, trained, optimiser.state_dict()), checkpoint)
        save_file({name: p.detach().half() for name, p in trained.items()}, work / "reader.safetensors")
