"""Whether a note merely repeats another. Only differences known to be harmless are accepted."""

from notegrove.language.paraphrase.rule import read_ahead, says_the_same

__all__ = ["read_ahead", "says_the_same"]
