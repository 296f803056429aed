"""Gathers what the LLM is shown beside a window's own notes."""

from collections.abc import Sequence

from notegrove.domain.proposals import Tie
from notegrove.domain.records import StoredNote
from notegrove.domain.speakers import USER
from notegrove.evolve import material
from notegrove.evolve.evolve import LINKED_NOTES, later_ones
from notegrove.evolve.link import NEAR, NEAR_NOTES, NEIGHBOURS_SHOWN, neighbours
from notegrove.evolve.window.prompt import Window
from notegrove.graph import enrichment, entities, notes, paths, reading
from notegrove.language.text import name_key, possible_names, terms
from notegrove.runtime.tenant import Tenant

MOST_KNOWN = 60


async def survey(tenant: Tenant, ids: list[str]) -> Window:
    reader, record = tenant.reader, tenant.space.record
    before = await enrichment.turns_before(reader, ids)
    cosines = (
        await enrichment.near_notes(reader, record.slot, ids, 2 * NEAR_NOTES, record.scale.cosine(NEAR))
        if tenant.engine.link_notes
        else {}
    )
    around = [other for others in (*before.values(), *cosines.values()) for other in others]
    seen = await notes.get_many(reader, [*ids, *around])
    own = sorted(filter(None, map(seen.get, ids)), key=lambda note: (note.time, note.sequence))
    # A later note does its own linking, so each pair is asked about once.
    near = {
        note.id: [
            n
            for n in neighbours(note, cosines.get(note.id, {}), seen, record.scale)
            if n.note.sequence < note.sequence
        ][:NEIGHBOURS_SHOWN]
        for note in own
    }
    turns = {note.id: [seen[turn] for turn in before.get(note.id, ()) if turn in seen] for note in own}
    candidates = {each.note.id for found in near.values() for each in found if tenant.engine.evolve_notes}
    linked = await enrichment.linked(reader, candidates, 2 * LINKED_NOTES)
    seen |= await notes.get_many(reader, {other for each in linked.values() for other in each} - seen.keys())
    latest = {
        note_id: later[-1]
        for note_id, others in linked.items()
        if (
            later := later_ones(
                seen[note_id], (seen[each] for each in others if each in seen and each not in ids)
            )
        )
    }
    return Window(own, turns, near, latest, await _known(tenant, own))


async def _known(tenant: Tenant, own: Sequence[StoredNote]) -> list[Tie]:
    """The facts that held when the window began, about its speakers and what it names."""
    reader = tenant.reader
    keys = {name_key(note.speaker or USER) for note in own}
    keys |= {name_key(each.name) for note in own for each in note.generated.entities}
    keys |= {key for note in own for key in possible_names(note.content[:600])}
    named = await entities.get_many(reader, keys)
    if not named or not (relations := await paths.relation_types(reader)):
        return []
    ties = await reading.ties(reader, (entity.root for entity in named.values()), relations, own[0].time)
    said = {term for note in own for term in terms(note.content[: material.READ_CHARACTERS])}
    ids = {note.id for note in own}
    held = [tie for tie in ties if tie.begun and tie.note_id not in ids]
    held.sort(
        key=lambda t: (
            -sum(not said.isdisjoint(terms(e)) for e in (t.source, t.target)),
            t.source,
            t.relation,
            t.target,
        )
    )
    return held[:MOST_KNOWN]
