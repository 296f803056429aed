"""Tells the role of a note from the name that it was spoken under."""

import re
from functools import lru_cache

from notegrove.contract.base import Role
from notegrove.language.text import fold
from notegrove.language.wordlists import word_set

USER = "user"
"""The entity that "I" stands for in a note with no speaker."""

_TOOLS = word_set("tool function 工具")
_SYSTEMS = word_set("system 系统")
_PROGRAMS = (
    _TOOLS
    | _SYSTEMS
    | word_set("assistant ai agent bot chatbot model llm gpt chatgpt 助手 ai助手 助理 机器人")
)
# "Support bot" is one, and "Travel agent", "Jan Bot" or "Chen Ai" is not.
_LAST_WORDS = word_set("assistant Assistant bot chatbot Chatbot")


@lru_cache(maxsize=1_000)
def role_of(speaker: str | None) -> Role:
    names = re.findall(r"[^\W\d_]+", speaker or "")
    folded = set(map(fold, names))
    if not names or not (folded <= _PROGRAMS or names[-1] in _LAST_WORDS):
        return "user"
    if names[-1] not in _LAST_WORDS and folded & (_TOOLS | _SYSTEMS):
        return "tool" if folded & _TOOLS else "system"
    return "assistant"
