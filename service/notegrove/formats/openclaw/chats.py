"""Which namespace an OpenClaw chat belongs to. The plugin and the import both ask here."""

import re

from notegrove.contract import limits
from notegrove.contract.base import DEFAULT_NAMESPACE
from notegrove.contract.ids import digest

MAIN_AGENT = "main"
# Other people take part in these. A subagent may have been started from a group.
_APART = {"group", "channel", "room", "direct", "dm", "slash", "subagent", "acp"}
_AGENT = re.compile(r"^agent:([^:]+):", re.IGNORECASE)
_THREAD = re.compile(r":(thread|topic):.*", re.IGNORECASE | re.DOTALL)


def namespace_of(agent_id: str | None, session_key: str | None) -> str:
    """A key looks like `agent:main:main` or `agent:main:telegram:group:42`."""
    agent, chat = agent_of(agent_id, session_key), _AGENT.sub("", (session_key or "").strip())
    if _APART.isdisjoint(chat.lower().split(":")[:-1]) and "@g.us" not in chat:
        return DEFAULT_NAMESPACE if agent == MAIN_AGENT else _fitted(f"openclaw:{agent}")
    return _fitted(f"openclaw:{agent}:{_THREAD.sub('', chat)}")


def agent_of(agent_id: str | None, session_key: str | None) -> str:
    named = _AGENT.match((session_key or "").strip())
    return (named[1] if named else agent_id or "").strip().lower() or MAIN_AGENT


def under(base: str, namespace: str) -> str:
    """Moves a whole mapping under another name, keeping its chats apart."""
    if base == DEFAULT_NAMESPACE:
        return namespace
    return base if namespace == DEFAULT_NAMESPACE else _fitted(f"{base}:{namespace}")


def _fitted(name: str) -> str:
    """A name that is too long, or awkward in an address, still stays apart from all others."""
    plain = re.sub(r"[/\\\x00-\x1f\ud800-\udfff]", "_", name)
    if plain == name and len(name) <= limits.NAME_CHARACTERS:
        return name
    return f"{plain[: limits.NAME_CHARACTERS - 21]}:{digest(name)}"
