"""Tells the names that programs speak under from people's."""

import re

from notegrove.language.text import fold
from notegrove.language.wordlists import word_set

USER = "user"
"""The entity that "I" stands for in a note with no speaker."""

_PROGRAMS = word_set(
    "assistant ai agent bot chatbot model llm system tool function gpt chatgpt 助手 ai助手 助理 机器人"
)
# "Support bot" is one, and "Travel agent", "Jan Bot" or "Chen Ai" is not.
_LAST_WORDS = word_set("assistant Assistant bot chatbot Chatbot")


def is_program(speaker: str | None) -> bool:
    names = re.findall(r"[^\W\d_]+", speaker or "")
    return bool(names) and (_PROGRAMS.issuperset(map(fold, names)) or names[-1] in _LAST_WORDS)
