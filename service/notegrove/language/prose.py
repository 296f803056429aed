"""Tells a name in running text from a capital letter that only the layout of a document calls for."""

import re

from notegrove.language.text import UNSPACED, holds_name

_NOT_PROSE = re.compile(
    "|".join(
        (
            r"```.*?(?:```|\Z)",
            r"`+[^`\n]{0,200}`+|<[^<>\n]{1,200}>|\w{2,8}://\S+|\]\([^()\n]{0,300}\)",
            # Links, bold labels and quoted single words are mostly titles and identifiers.
            r"\[[^\[\]\n]{0,80}(?=\])|\*\*[^*\n]{1,60}\*\*|\"\w{1,40}\"",
            # Headings, table rows, directives, prompts, and indented code.
            r"^(?:#{1,6} |\||\.\. |[ ]{0,8}(?:>>>|\$) |[ ]{4}|\t)[^\n]*|^[^\n]{1,100}\n[-=~^*]{3,100}$",
        )
    ),
    re.DOTALL | re.MULTILINE,
)
_RUNNING_TEXT = re.compile(rf"\b[a-z]+ [a-z]+\b|[{UNSPACED}]")
_IDENTIFIER = re.compile(
    r"_|\.(?!js\b)[a-zA-Z]|[a-z](?:Error|Exception|Warning)\b|[a-z][A-Z][a-z]+[A-Z][a-z]"
)


def true_names(names: list[str], text: str) -> list[str]:
    """Those that stand in a sentence, are no identifiers, and are not ordinary words elsewhere in the text."""
    lines = _NOT_PROSE.sub(" ", text).strip().splitlines() if names else []
    prose = "\n".join(line for line in lines if len(lines) == 1 or _RUNNING_TEXT.search(line))
    lower_case = set(re.findall(r"(?<![\w./-])[a-z]+(?![\w/-]|\.\w)", prose))
    return [
        name
        for name in names
        if name in prose
        and holds_name(prose, name)
        and not _IDENTIFIER.search(name)
        and not lower_case.issuperset(name.lower().split())
    ]
