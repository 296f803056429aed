"""Full-text queries, built only from the service's own tokens, so users' text is never syntax."""

from collections.abc import Iterable

from notegrove.domain.scope import any_token, scope_token
from notegrove.domain.selection import Selection


def any_of(field: str, tokens: Iterable[str]) -> str:
    # No token holds a quote or a backslash, and inside quotes nothing else is special.
    return field + ":(" + " ".join(f'"{token}"' for token in tokens) + ")"


def within(namespace: str, selection: Selection | None = None) -> str:
    """The clauses that keep a query to a namespace and a selection, without adding to its score."""
    conditions = [
        any_token([scope_token(namespace)]),
        *(selection.conditions(namespace) if selection else ()),
    ]
    required = " ".join(f"+scope:({' '.join(map(_range, condition))})^0" for condition in conditions)
    return f"{required} {outside_session(namespace, selection)}" if selection else required


def outside_session(namespace: str, selection: Selection) -> str:
    session = selection.filters.exclude_session
    return f"-{any_of('scope', [scope_token(namespace, 'session', session)])}" if session else ""


def _range(ends: tuple[str, str]) -> str:
    low, high = ends
    return f'"{low}"' if low == high else f"[{low} TO {high}]"
