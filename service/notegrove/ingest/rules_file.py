"""A namespace's rules as CORTEX_RULES.md. The file is only a view: the rules live in the graph."""

import asyncio
import logging
import re
from pathlib import Path

from notegrove.contract.ids import digest, new_id
from notegrove.domain.policies import RULES_FILE
from notegrove.graph import reflection
from notegrove.language.text import one_line
from notegrove.runtime.tenant import Tenant

log = logging.getLogger(__name__)

MOST_RULES = 5_000


async def rules_markdown(tenant: Tenant) -> str:
    """Empty if there are no rules."""
    rules = await reflection.newest(tenant.reader, "rule", MOST_RULES)
    # A rule must not be able to pass for a heading.
    sections = [f"\n## Reflected Rule\n{one_line(rule.content).lstrip('# ')}\n" for rule in reversed(rules)]
    return f"# {RULES_FILE}\n{''.join(sections)}" if rules else ""


async def refresh_rules_file(tenant: Tenant, only_if_present: bool = False) -> None:
    path = tenant.engine.policies.rules_dir / _folder_name(tenant.namespace) / RULES_FILE
    try:
        if not only_if_present or path.exists():
            # Another process may have written a newer view just before ours, so this reads again after writing.
            written = None
            while (text := await rules_markdown(tenant)) != written:
                await asyncio.to_thread(_write, path, written := text)
    except OSError as error:
        log.warning(
            "%s could not be written under %s: %s",
            RULES_FILE,
            tenant.engine.policies.rules_dir,
            error.strerror,
        )


def _folder_name(namespace: str) -> str:
    """Safe on every file system, including those that ignore case."""
    plain = re.sub(r"[^a-z0-9_-]+", "-", namespace.lower())[:40]
    return plain if plain == namespace else f"{plain}+{digest(namespace)[:10]}"


def _write(path: Path, text: str) -> None:
    if text:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{new_id()}")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    elif path.exists():
        path.unlink()
        path.parent.rmdir()
