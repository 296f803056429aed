"""The frame around recalled context. It lets the write path recognise an echo and leave it out."""

import re

OPENING = "<recalled-memories>"
CLOSING = "</recalled-memories>"
QUERY_CHARACTERS = 2_000

# Hosts and models hand the frame back escaped for HTML or JSON, once or twice.
_LESS = r"(?:<|&(?:amp;)?(?:lt|#0*60|#x0*3c);|\\{1,4}u003c)"
_GREATER = r"(?:>|&(?:amp;)?(?:gt|#0*62|#x0*3e);|\\{1,4}u003e)"
_SLASH = r"(?:\\{0,4}/|&(?:amp;)?(?:sol|#0*47|#x0*2f);|\\{1,4}u002f)"
_TAG = re.compile(rf"{_LESS}(?=\s*+{_SLASH}?\s*+recalled-memories)", re.IGNORECASE)
_OPENING = re.compile(f"{_LESS}recalled-memories{_GREATER}", re.IGNORECASE)
_CLOSING = re.compile(f"{_LESS}{_SLASH}recalled-memories{_GREATER}", re.IGNORECASE)


def frame(lines: list[str]) -> str:
    return "\n".join([OPENING, *map(defused, lines), CLOSING])


def lines_in(framed: str) -> list[str]:
    return framed.split("\n")[1:-1]


def defused(line: str) -> str:
    """No line can close the frame early, whatever a note holds."""
    return _TAG.sub("‹", line)


def as_query(prompt: str) -> str:
    """Of a long prompt both ends, since what is asked stands before or after what was pasted."""
    text, half = without_recalled(prompt).strip(), QUERY_CHARACTERS // 2
    return text if len(text) <= QUERY_CHARACTERS else f"{text[: half - 1]}\n{text[-half:]}"


def without_recalled(text: str) -> str:
    kept, at = [], 0
    while (start := _OPENING.search(text, at)) and (end := _CLOSING.search(text, start.end())):
        kept.append(text[at : start.start()])
        at = end.end()
    return "".join([*kept, text[at:]]).strip() if kept else text
