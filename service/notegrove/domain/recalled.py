"""The frame around recalled context. It lets the write path recognise an echo and leave it out."""

import re

OPENING = "<recalled-memories>"
CLOSING = "</recalled-memories>"
_TAG = re.compile(r"<(?=\s*/?\s*recalled-memories)", re.IGNORECASE)


def frame(lines: list[str]) -> str:
    """No line can close the frame early, whatever a note holds."""
    return "\n".join([OPENING, *(_TAG.sub("‹", line) for line in lines), CLOSING])


def without_recalled(text: str) -> str:
    kept, at = [], 0
    while (start := text.find(OPENING, at)) >= 0 and (end := text.find(CLOSING, start)) >= 0:
        kept.append(text[at:start])
        at = end + len(CLOSING)
    return "".join([*kept, text[at:]]).strip() if kept else text
