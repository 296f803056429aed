"""Models whose results the conversion could not give, made from a tiny one with random weights."""

import subprocess
import sys

TRIAL = """
import sys
from pathlib import Path

from sentence_transformers import SentenceTransformer
from sentence_transformers.models import Pooling, StaticEmbedding, Transformer
from transformers import AutoTokenizer, BertConfig, BertModel

from notegrove.providers.convert import Unsupported, convert
from notegrove.providers.reranker import DEFAULT_RERANKER

folder = Path(sys.argv[1])
tokenizer = AutoTokenizer.from_pretrained(DEFAULT_RERANKER)
tiny = BertConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8)
BertModel(tiny).save_pretrained(folder / "tiny")
tokenizer.save_pretrained(folder / "tiny")
models = {
    "plain": [Transformer(str(folder / "tiny")), Pooling(8)],
    "first": [Transformer(str(folder / "tiny")), Pooling(8, "cls")],
    "promptless": [Transformer(str(folder / "tiny")), Pooling(8, include_prompt=False)],
    "static": [StaticEmbedding(tokenizer, embedding_dim=8)],
}
for name, modules in models.items():
    SentenceTransformer(modules=modules, prompts={"query": "Find what answers this: "}).save(str(folder / name))
    try:
        convert("embedder", str(folder / name), folder / name)
    except Unsupported:
        print("refused", name)
"""


def test_a_model_that_would_give_other_vectors_is_refused(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", TRIAL, tmp_path], capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stderr
    assert [line for line in done.stdout.splitlines() if line.startswith("refused")] == [
        "refused promptless",
        "refused static",
    ]
    assert all((tmp_path / name / "model.onnx").exists() for name in ("plain", "first"))
