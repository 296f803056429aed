"""Fits the gate, which spares the reader the turns that state nothing."""

from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits

from notegrove.language.text import count_tokens
from notegrove.providers.reader import BASE_MODEL
from notegrove.providers.reader.network import Gate, assembled
from notegrove.providers.reader.tokens import PAD_ID, READ, tokenise
from training.fitting import BF16, add_adapters, padded
from training.lines import Line
from training.variation import Variation

EPOCHS, BATCH, RANK = 2, 32, 32
# At 1.5e-3 throughout and with no clipping, the gate ends up passing every turn.
RATES = {"encoder": 3e-4, "head": 7e-4}
SHORT_ANSWER_TOKENS = 10
# The shares of held-out lines that pass: of those with facts, and of those whose facts need earlier turns.
PASSING = 0.95, 0.86

Batch = tuple[torch.Tensor, torch.Tensor]


def fit_gate(tokenizer: Tokenizer, lines: list[Line], held_out: list[Line], work: Path) -> list[float]:
    """Writes `work/gate.safetensors`, and returns its two thresholds."""
    torch.manual_seed(0)
    gate = Gate(assembled(BASE_MODEL, load_file(work / "reader.safetensors"))[0].encoder)
    add_adapters(gate.encoder, RANK)
    trained = {name: p for name, p in gate.train().named_parameters() if p.requires_grad}
    groups = [{"params": [p for name, p in trained.items() if name.startswith(part)]} for part in RATES]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, list(RATES.values()), EPOCHS * -(-len(lines) // BATCH), pct_start=0.1
    )

    def scores(ids: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=BF16):
            return gate(gate.encoder.get_input_embeddings()(ids), (ids != PAD_ID).long()).float()

    for epoch in range(EPOCHS):
        random = Random(epoch)
        variation = Variation(lines, random)
        batches = _batches(tokenizer, [variation.of_last_turn(line) for line in lines])
        losses = []
        for step, (ids, right) in enumerate(random.sample(batches, len(batches)), 1):
            loss = binary_cross_entropy_with_logits(scores(ids), right)
            loss.backward()
            losses.append(loss.item())
            if step % 100 == 0:
                print(
                    f"gate, epoch {epoch + 1}, step {step}: loss {sum(losses[-100:]) / 100:.3f}", flush=True
                )
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    gate.eval().requires_grad_(False)
    save_file({name: p.half() for name, p in trained.items()}, work / "gate.safetensors")
    batches = _batches(tokenizer, held_out)
    said, right = torch.cat([scores(ids).sigmoid() for ids, _ in batches]), torch.cat([b[1] for b in batches])
    return [
        round(said[right[:, at] > 0, at].quantile(1 - share).item(), 3) for at, share in enumerate(PASSING)
    ]


def _leans(line: Line) -> bool:
    """An end of a fact stands in an earlier turn, or the turn is so short that it answers one."""
    earlier = len(line.mentions) - len(line.turns[-1].mentions)
    borrows = any(isinstance(end, int) and end < earlier for f in line.facts for end in (f.source, f.target))
    is_short = count_tokens(line.turns[-1].text) <= SHORT_ANSWER_TOKENS
    return borrows or bool(line.facts and line.turns[1:] and is_short)


def _batches(tokenizer: Tokenizer, lines: list[Line]) -> list[Batch]:
    rows = [
        (
            tokenise(tokenizer, [(line.turns[-1].text, READ)]).ids,
            [bool(line.facts), _leans(line)],
        )
        for line in lines
    ]
    rows.sort(key=lambda row: len(row[0]))
    groups = (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))
    return [
        (padded([ids for ids, _ in group], PAD_ID), torch.tensor([right for _, right in group]).float())
        for group in groups
    ]
