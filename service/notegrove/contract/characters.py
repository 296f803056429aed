"""Characters that show nothing, and halves of characters."""

import re

INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\u00ad"))

_VISIBLE = re.compile(rf"[^\s{''.join(map(chr, INVISIBLE))}]")


def is_blank(text: str) -> bool:
    return _VISIBLE.search(text) is None


def mended(text: str) -> str:
    """Programs that cut a text by UTF-16 units can leave half an emoji."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
