"""The reader's layers on top of the encoder, in PyTorch. Only training and conversion import this."""

from typing import Any

import torch
from torch import nn
from transformers import AutoModel

from notegrove.providers.reader import HIDDEN

WIDTH, ATTENTION_HEADS = 384, 4
# A Chinese token may straddle the edge of a mention, by fewer characters than this.
TRIMS = 4
GATE_LAYERS, GATE_WIDTH = 2, 192


def load_encoder(name: str) -> Any:
    options = {"attention_probs_dropout_prob": 0.0, "attn_implementation": "eager", "dtype": torch.float32}
    return AutoModel.from_pretrained(name, add_pooling_layer=False, **options)


class Tagger(nn.Module):  # type: ignore[misc]
    """Encodes the tokens, and says of each whether it begins a mention, continues one or is outside."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        self.segments = nn.Embedding(3, HIDDEN, _weight=torch.zeros(3, HIDDEN))
        self.tags = nn.Linear(HIDDEN, 3)

    def forward(self, words: Any, segments: Any, mask: Any) -> tuple[Any, Any]:
        states = self.encoder(inputs_embeds=words + self.segments(segments), attention_mask=mask)[0]
        return states, self.tags(states)


class Relater(nn.Module):  # type: ignore[misc]
    """Gives each mention its type and exact edges, and each ordered pair of mentions a score for each label."""

    def __init__(self, types: int, labels: int) -> None:
        super().__init__()
        self.mention = nn.Sequential(nn.Linear(3 * HIDDEN, WIDTH), nn.GELU())
        self.types = nn.Linear(WIDTH, types)
        self.trim_start, self.trim_end = nn.Linear(HIDDEN, TRIMS), nn.Linear(HIDDEN, TRIMS)
        self.source, self.target = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        self.keys, self.values = nn.Linear(HIDDEN, WIDTH), nn.Linear(HIDDEN, WIDTH)
        self.pair = nn.Sequential(
            nn.Linear(5 * WIDTH + 2, WIDTH), nn.GELU(), nn.Dropout(0.1), nn.Linear(WIDTH, labels)
        )
        nn.init.constant_(self.pair[-1].bias, -6.0)

    def forward(self, states: Any, mask: Any, first: Any, last: Any) -> tuple[Any, Any, Any, Any]:
        """`first` and `last` are the tokens at the edges of each text's mentions."""
        at = torch.arange(states.shape[1])
        starts, ends = ((at == edge[..., None]).to(states.dtype) @ states for edge in (first, last))
        whole = _mean((at >= first[..., None]) & (at <= last[..., None]), states.dtype) @ states
        mentions = self.mention(torch.cat([starts, ends, whole], -1))
        source, source_query = self.source(mentions).chunk(2, -1)
        target, target_query = self.target(mentions).chunk(2, -1)

        values = self.values(states)
        after = torch.minimum(last[:, :, None], last[:, None])[..., None]
        before = torch.maximum(first[:, :, None], first[:, None])[..., None]
        between = torch.einsum("bijt,btd->bijd", _mean((at > after) & (at < before), values.dtype), values)
        # The words that both ends attend to are those that relate them.
        keys = _in_heads(self.keys(states)) * (WIDTH // ATTENTION_HEADS) ** -0.5
        from_source, from_target = (
            torch.einsum("bihd,bthd->biht", _in_heads(query), keys) for query in (source_query, target_query)
        )
        attention = from_source[:, :, None] + from_target[:, None] - 1e4 * (1 - mask[:, None, None, None])
        attended = torch.einsum("bijht,bthd->bijhd", attention.softmax(-1), _in_heads(values)).flatten(-2)

        gap = (first[:, None] - first[:, :, None]).to(values.dtype)[..., None]
        source, target = source[:, :, None].expand_as(between), target[:, None].expand_as(between)
        pairs = [source, target, source * target, between, attended, gap.sign(), torch.log(1 + gap.abs()) / 3]
        scores = self.pair(torch.cat(pairs, -1))
        return self.types(mentions), self.trim_start(starts), self.trim_end(ends), scores


class GateHead(nn.Module):  # type: ignore[misc]
    """Whether a turn may state a fact, and whether it may do so by leaning on the turns before it."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.Dropout(0.1), nn.Linear(HIDDEN, GATE_WIDTH), nn.GELU())
        self.phrases = nn.Conv1d(GATE_WIDTH, GATE_WIDTH, 5, padding=2)
        self.decide = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * GATE_WIDTH, 2))

    def forward(self, states: Any, mask: Any) -> Any:
        words = self.narrow(states) * mask[..., None]
        phrases = self.phrases(words.transpose(1, 2)).relu() * mask[:, None]
        return self.decide(torch.cat([phrases.amax(-1), phrases.sum(-1) / mask.sum(-1, keepdim=True)], -1))


class Gate(nn.Module):  # type: ignore[misc]
    """The encoder's first layers, which it takes over and adapts further, under a small head."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        del encoder.encoder.layer[GATE_LAYERS:]
        self.encoder, self.head = encoder, GateHead()

    def forward(self, words: Any, mask: Any) -> Any:
        return self.head(self.encoder(inputs_embeds=words, attention_mask=mask)[0], mask)


def assembled(base_model: str, trained: dict[str, Any]) -> tuple[Tagger, Relater]:
    types, labels = (len(trained[f"relater.{layer}.bias"]) for layer in ("types", "pair.3"))
    whole = nn.Module()
    whole.tagger = Tagger(load_encoder(base_model))
    whole.relater = Relater(types, labels)
    take_in(whole, trained)
    return whole.tagger.eval(), whole.relater.eval()


def take_in(network: Any, trained: dict[str, Any]) -> None:
    """Sets the trained weights, and adds the low-rank adapters into the layers that they adapt."""
    for name, parameter in network.requires_grad_(False).named_parameters():
        down, up = (trained.get(name.replace(".weight", f".lora_{half}.default.weight")) for half in "AB")
        if name in trained:
            parameter.copy_(trained[name])
        elif down is not None and up is not None:
            parameter += up.float() @ down.float()


def linear_layers(encoder: Any) -> dict[str, Any]:
    return {name: module for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}


def _mean(chosen: Any, dtype: Any) -> Any:
    weights = chosen.to(dtype)
    return weights / weights.sum(-1, keepdim=True).clamp(min=1)


def _in_heads(vectors: Any) -> Any:
    return vectors.reshape(vectors.shape[0], vectors.shape[1], ATTENTION_HEADS, WIDTH // ATTENTION_HEADS)
