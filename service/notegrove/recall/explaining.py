"""Says why a search returned a hit."""

from notegrove.contract.search import Explanation, Via
from notegrove.domain.candidates import Lead, Scored
from notegrove.graph.found import Found

# A lead that adds less than this to the score did not bring a note that an index found too.
TELLING_SIGNAL = 0.5


def explain(scored: Scored, found: Found) -> Explanation:
    direct = _indexes(scored.candidate.note_id, found) + ["id"] * bool(scored.signals["id"])
    direct += ["standing"] * bool(scored.signals["standing"])
    telling = [
        lead for lead in scored.leads if not direct or scored.signals.get(lead.kind, 1.0) >= TELLING_SIGNAL
    ]
    lead = next(iter(telling), None) or _from_nearby_turn(scored, found, bool(direct))
    via = Via(edge=lead.edge, note_id=lead.origin, entity=lead.entity) if lead and lead.origin else None
    return Explanation(
        signals={name: round(value, 4) for name, value in scored.signals.items() if value},
        found_by=direct + ["graph"] * bool(lead),
        via=via,
        path=_path(lead, found) if lead else [" and ".join(direct) or "meaning"],
    )


def _indexes(note_id: str, found: Found) -> list[str]:
    return [
        name for name, ids in (("meaning", found.by_meaning), ("words", found.by_words)) if note_id in ids
    ]


def _path(lead: Lead, found: Found) -> list[str]:
    if lead.origin is None:
        return [f"{fact.source} -{fact.type}-> {fact.target}" for fact in lead.facts]
    start = " and ".join(_indexes(lead.origin, found)) or "graph"
    return [start, f"note {lead.origin}", f"{lead.edge} {lead.entity}" if lead.entity else lead.edge]


def _from_nearby_turn(scored: Scored, found: Found, is_direct: bool) -> Lead | None:
    """The turn that an index found, and that brought this one in or spoke for it."""
    turn, direct = scored.candidate, {*found.by_meaning, *found.by_words}
    nearby = [
        other
        for other in found.candidates
        if turn.position
        and other.position
        and other.session == turn.session
        and other.note_id in direct
        and turn.position - other.position in (-1, 1, 2)
        and (not is_direct or other.similarity > turn.similarity)
    ]
    nearest = max(nearby, key=lambda other: other.similarity, default=None)
    return Lead("bridge", turn.note_id, 0.0, "NEXT", nearest.note_id) if nearest else None
