"""Opens tokenizers. The default embedder and the fact reader have one vocabulary, which takes a second and 250 MB."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from tokenizers import Tokenizer

_unigrams: dict[int, Any] = {}


class _Unigram(msgspec.Struct):
    vocab: list[tuple[str, float]]


def open_tokenizer(path: Path) -> Tokenizer:
    text = path.read_bytes()
    described = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    try:
        pieces, scores = zip(*msgspec.json.decode(described["model"], type=_Unigram).vocab, strict=True)
    except msgspec.ValidationError:
        return Tokenizer.from_buffer(text)
    # Two copies of one vocabulary may differ in the last digit of a score.
    key = hash((pieces, np.array(scores, np.float32).tobytes()))
    if key not in _unigrams:
        _unigrams[key] = (first := Tokenizer.from_buffer(text)).model
        return first
    no_words = {"type": "WordLevel", "vocab": {}, "unk_token": ""}
    rest, tokenizer = (
        Tokenizer.from_buffer(msgspec.json.encode(described | {"model": no_words})),
        Tokenizer(_unigrams[key]),
    )
    for step in ("normalizer", "pre_tokenizer", "post_processor"):
        setattr(tokenizer, step, getattr(rest, step))
    tokenizer.add_tokens([token for _, token in sorted(rest.get_added_tokens_decoder().items())])
    return tokenizer
