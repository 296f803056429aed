"""Whether a note merely repeats another. Only differences known to be harmless are accepted."""

from notegrove.language.paraphrase.rule import says_the_same

__all__ = ["says_the_same"]
