import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from notegrove.providers.vocabularies import open_tokenizer

PIECES = ["<s>", "<unk>", "▁", "▁fer", "ry", "▁ferry", "F", "<mask>"]


def saved(path, whole_word=-1.0, lower=False):
    scored = [(piece, whole_word if piece == "▁ferry" else -2.0) for piece in PIECES]
    tokenizer = Tokenizer(models.Unigram(scored, 1))
    tokenizer.normalizer = normalizers.Lowercase() if lower else None
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    tokenizer.add_special_tokens(["<s>", "<mask>", "<new>"])
    tokenizer.save(str(path))
    return path


@pytest.mark.parametrize("own", [{}, {"lower": True}, {"whole_word": -9.0}])
def test_a_tokenizer_reads_as_its_own_file_says_whichever_was_opened_before(tmp_path, own):
    open_tokenizer(saved(tmp_path / "first.json")).enable_truncation(2)
    path, text = saved(tmp_path / "second.json", **own), "Ferry ferry <mask> <new> ?"
    got, expected = open_tokenizer(path).encode(text), Tokenizer.from_file(str(path)).encode(text)
    assert (got.ids, got.offsets) == (expected.ids, expected.offsets)
