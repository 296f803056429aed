"""Turns a sentence-transformers model into an ONNX graph. Run as a program, once per model.

It has a process of its own so that the service never holds PyTorch, which would double its memory
and add many seconds to each start.
"""

import json
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer

from notegrove.providers.onnx_model import UNSUPPORTED, make_once

MAX_TOKENS = 512
INPUTS = ("input_ids", "attention_mask", "token_type_ids")
SAMPLES = [
    "The ferry leaves at nine.",
    "我们把发布会推迟到了下个月，因为支付系统还没有通过测试。",
    "After the second outage Ines raised the connection pool from 20 to 60, and the timeouts stopped.",
    "ok",
]
# How closely the 8-bit graph must follow the original on the samples to be kept.
LEAST_AGREEMENT = 0.98


class Unsupported(Exception):
    pass


class Scorer(torch.nn.Module):  # type: ignore[misc]
    """A model's whole pipeline, pooling included, as tensors in and one tensor out."""

    def __init__(self, model: Any, kind: str) -> None:
        super().__init__()
        self.model = model
        self.kind = kind

    def forward(self, *tensors: Any) -> Any:
        features = dict(zip(INPUTS, tensors, strict=False))
        if self.kind == "embedder":
            return self.model(features)["sentence_embedding"]
        return self.model.model(**features).logits


def convert(kind: str, name: str, folder: Path) -> None:
    loader = SentenceTransformer if kind == "embedder" else CrossEncoder
    model = loader(name, device="cpu", model_kwargs={"attn_implementation": "eager", "dtype": torch.float32})
    scorer = Scorer(model, kind).eval()
    prompts = getattr(model, "prompts", None) or {}
    prefixes = {
        "query_prefix": prompts.get("query") or "",
        "document_prefix": prompts.get("document") or prompts.get("passage") or "",
    }
    for prefix in dict.fromkeys(prefixes.values()):
        tensors, expected = _checked(scorer, prefix)
    _spare_last_layer(scorer, tensors)

    exact, small = folder / "exact.onnx", folder / "small.onnx"
    with torch.no_grad():
        torch.onnx.export(
            scorer,
            tuple(tensor[:2] for tensor in tensors.values()),
            str(exact),
            input_names=list(tensors),
            output_names=["output"],
            dynamic_axes={**{key: {0: "batch", 1: "tokens"} for key in tensors}, "output": {0: "batch"}},
            opset_version=17,
            dynamo=False,
        )
    # The reduced range keeps sums from overflowing on processors without VNNI.
    quantize_dynamic(exact, small, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)

    feed = {key: tensor.numpy() for key, tensor in tensors.items()}
    faithful = next(
        (path for path in (small, exact) if _agreement(path, feed, expected) >= LEAST_AGREEMENT), None
    )
    if faithful is None:
        raise Unsupported("the converted model does not give the original's results")
    faithful.rename(folder / "model.onnx")
    exact.unlink(missing_ok=True)
    small.unlink(missing_ok=True)

    model.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    card = {
        "max_tokens": min(MAX_TOKENS, getattr(model, "max_seq_length", None) or MAX_TOKENS),
        "pad_id": model.tokenizer.pad_token_id or 0,
        **prefixes,
    }
    (folder / "card.json").write_text(json.dumps(card), encoding="utf-8")


def _checked(scorer: Scorer, prefix: str) -> tuple[dict[str, Any], Any]:
    """The samples as tensors, and the library's own results for them, which the wrapper must give too."""
    model = scorer.model
    if scorer.kind == "embedder":
        texts, expected = [[prefix + sample for sample in SAMPLES]], model.encode(SAMPLES, prompt=prefix)
    else:
        texts = [[SAMPLES[2]] * len(SAMPLES), SAMPLES]
        scores = model.predict(list(zip(*texts, strict=True)), activation_fn=torch.nn.Identity())
        expected = scores.reshape(len(SAMPLES), -1)
    try:
        encoded = model.tokenizer(*texts, padding=True, return_tensors="pt")
        tensors = {key: encoded[key] for key in INPUTS if key in encoded}
        with torch.no_grad():
            actual = scorer(*tensors.values()).numpy()
    except (TypeError, KeyError, AttributeError, ValueError) as error:
        raise Unsupported("it does not take padded tokens as a transformer does") from error
    if actual.shape != expected.shape or not np.allclose(actual, expected, rtol=1e-2, atol=1e-3):
        raise Unsupported("it pools or scores in a way that the conversion does not follow")
    return tensors, expected


def _spare_last_layer(scorer: Scorer, tensors: dict[str, Any]) -> None:
    """Where only the first token is pooled, most of the last layer need not run for the others."""
    outputs = [module for name, module in scorer.named_modules() if name.endswith(".attention.output")]
    if not outputs:
        return
    with torch.no_grad():
        whole = scorer(*tensors.values())
        hook = outputs[-1].register_forward_pre_hook(lambda _, inputs: tuple(each[:, :1] for each in inputs))
        with suppress(RuntimeError, IndexError):
            if torch.allclose(scorer(*tensors.values()), whole, rtol=1e-4, atol=1e-5):
                return
    hook.remove()


def _agreement(path: Path, feed: dict[str, Any], expected: Any) -> float:
    session = onnxruntime.InferenceSession(str(path), providers=["CPUExecutionProvider"])
    actual = session.run(None, {entry.name: feed[entry.name] for entry in session.get_inputs()})[0]
    return float(np.vdot(actual, expected) / (np.linalg.norm(actual) * np.linalg.norm(expected)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    try:
        make_once(Path(sys.argv[3]), lambda folder: convert(sys.argv[1], sys.argv[2], folder))
    except Unsupported as cause:
        print(cause)
        sys.exit(UNSUPPORTED)
