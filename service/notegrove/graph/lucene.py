"""Full-text queries, built only from the service's own tokens, so users' text is never syntax."""

from collections.abc import Iterable

from notegrove.domain.indexing import scope_token
from notegrove.domain.selection import Selection


def any_of(field: str, tokens: Iterable[str]) -> str:
    # No token holds a quote or a backslash, and inside quotes nothing else is special.
    return field + ":(" + " ".join(f'"{token}"' for token in tokens) + ")"


def within(namespace: str, selection: Selection | None = None) -> str:
    """The clauses that keep a query to a namespace and a selection, without adding to its score."""
    required = [[scope_token(namespace)]]
    excluded = ""
    if selection:
        required += [
            [scope_token(namespace, name, value) for value in values]
            for name, values in selection.facets.items()
        ]
        required += [[scope_token(namespace, *tag)] for tag in selection.tags]
        if session := selection.filters.exclude_session:
            excluded = " -" + any_of("scope", [scope_token(namespace, "session", session)])
    return " ".join(f"+{any_of('scope', tokens)}^0" for tokens in required) + excluded
