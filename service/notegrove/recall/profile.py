"""The pinned rules and the current facts about one subject, the most important first."""

from notegrove.contract.graph import Edge
from notegrove.contract.profile import Profile, ProfileRequest
from notegrove.domain.recalled import frame
from notegrove.domain.records import StoredEntity
from notegrove.graph import entities, paths, reading
from notegrove.graph.paths import Lens
from notegrove.language.text import count_tokens, one_line
from notegrove.recall.user import namespace_user
from notegrove.runtime.tenant import Tenant

# What does harm if it is forgotten, then who or what the subject is. Any other relation comes between the two lists.
FIRST = (
    "allergic_to", "follows_diet", "blocks", "owned_by", "assigned_to", "scheduled_for", "lives_in", "works_as",
    "works_at", "studies_at", "has_partner", "has_spouse", "has_child", "has_pet", "reports_to", "depends_on",
    "uses_tech", "member_of", "has_sibling", "birthday_on",
)  # fmt: skip
LAST = ("dislikes", "prefers", "likes", "visited")
MOST_FACTS, MOST_RULES = 500, 200
RULE_SHARE = 0.5


async def build_profile(tenant: Tenant, request: ProfileRequest) -> Profile:
    reader, room = tenant.reader, request.max_tokens - count_tokens(frame([]))
    subject = await _subject(tenant, request.subject)
    found = await reading.pinned_rules(reader, tenant.engine.clock(), 8 * request.max_tokens, MOST_RULES)
    rules = {one_line(f"[rule] {content}"): note_id for note_id, content in found.items()}
    edges = await _facts(tenant, subject) if subject else []
    facts = {one_line(f"[fact] {e.source} {e.type.replace('_', ' ')} {e.target}"): e for e in edges}
    # Rules must not crowd out an allergy, so they get their share first and the rest last.
    chosen: set[str] = set()
    for lines, share in ((rules, RULE_SHARE), (facts, 1), (rules, 1)):
        left = int(room * share)
        for line in lines:
            if line not in chosen and (cost := count_tokens(line) + 1) <= left:
                chosen.add(line)
                left, room = left - cost, room - cost
            elif lines is facts:
                break
    text = frame([line for line in (*rules, *facts) if line in chosen]) if chosen else ""
    shown = [edge for line, edge in facts.items() if line in chosen]
    note_ids = [rules[line] for line in rules if line in chosen] + [
        i for edge in shown for i in edge.note_ids
    ]
    return Profile(
        text=text,
        tokens=count_tokens(text),
        facts=shown,
        note_ids=list(dict.fromkeys(note_ids)),
        subject=subject.name if subject else None,
    )


async def _subject(tenant: Tenant, name: str | None) -> StoredEntity | None:
    if name is None:
        return await namespace_user(tenant.reader)
    return (await entities.standing_for(tenant.reader, name))[0]


async def _facts(tenant: Tenant, subject: StoredEntity) -> list[Edge]:
    """Each group has a cap of its own, so that no number of tastes hides an allergy."""
    others = tuple(sorted(set(await paths.relation_types(tenant.reader)) - {*FIRST, *LAST}))
    edges = []
    for types in filter(None, (FIRST[:2], FIRST[2:], others, LAST)):
        lens = Lens(types, types, tenant.engine.clock(), present=True)
        edges += [step.edge for step in await paths.hop(tenant.reader, [subject.key], lens, MOST_FACTS)]
    order = (*FIRST, *others, *LAST)
    return sorted(edges, key=lambda e: (order.index(e.type), -e.valid_from.timestamp(), e.source, e.target))
