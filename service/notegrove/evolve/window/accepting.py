"""Keeps what the notes bear out of the LLM's reply."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from notegrove.domain.records import Generated, StoredNote
from notegrove.evolve import material
from notegrove.evolve.describe import accept_description
from notegrove.evolve.evolve import accept_evolution, later_ones
from notegrove.evolve.facts.entering import Read
from notegrove.evolve.link import accept_links
from notegrove.evolve.window.facts import accept_facts
from notegrove.evolve.window.prompt import Window, WindowReply
from notegrove.graph.enrichment import NewLink
from notegrove.language.text import terms
from notegrove.runtime.tenant import Tenant


@dataclass
class Accepted:
    described: dict[str, Generated] = field(default_factory=dict)
    links: dict[str, list[NewLink]] = field(default_factory=dict)
    evolved: dict[str, tuple[Generated, list[str]]] = field(default_factory=dict)
    """With the later notes that prompted it."""
    reads: list[Read] = field(default_factory=list)


def accept(tenant: Tenant, reply: WindowReply, window: Window, model: str) -> Accepted:
    accepted, new = Accepted(), {note.id for note in window.notes}
    later = defaultdict(list)
    for entry in {entry.number: entry for entry in reversed(reply.notes)}.values():
        if (note := window.shown.get(entry.number)) and note.id in new:
            if generated := accept_description(entry, note, model):
                written = [generated.context or "", *generated.tags]
                accepted.described[note.id] = generated.with_sources(_drawn_on(written, note, window))
            near = {window.numbers[each.note.id]: each for each in window.near[note.id]}
            links = accept_links(
                entry.links, note, near, tenant.schema, model, partial(_drawn_on, note=note, window=window)
            )
            if near and links is not None:
                accepted.links[note.id] = links
                for link in links:
                    newer, older = link.newer_and_older
                    later[older].append(window.shown[window.numbers[newer]])
    for change in reply.evolved if tenant.engine.evolve_notes else ():
        if (old := window.shown.get(change.number)) and (linked := later_ones(old, later[old.id])):
            linked = later_ones(old, [*linked, *filter(None, [window.latest.get(old.id)])])
            old = old.model_copy(update={"generated": accepted.described.get(old.id, old.generated)})
            if evolved := accept_evolution(change, old, linked, model):
                sources = _drawn_on([change.context, *change.tags], old, window)
                accepted.evolved[old.id] = evolved.with_sources(sources), [each.id for each in linked]
    facts = accept_facts(reply.facts, window, tenant.schema)
    # The local reader's facts stay if the model found none at all, and on a note that it saw only the start of.
    if any(facts.values()) or not tenant.engine.fact_reader:
        accepted.reads = [
            Read.of(note, facts[note.id])
            for note in window.notes
            if note.id in facts and not (tenant.engine.fact_reader and material.is_cut(note))
        ]
    return accepted


def _drawn_on(written: Sequence[str], note: StoredNote, window: Window) -> list[str]:
    """The turns before the note, and whatever else was shown that holds a word which the note lacks."""
    borrowed = set(terms(" ".join(written))) - set(
        terms(f"{note.speaker or ''} {note.content[: material.READ_CHARACTERS]}")
    )
    texts = [
        (n.id, f"{n.speaker or ''} {n.content[: material.READ_CHARACTERS]}") for n in window.shown.values()
    ]
    texts += [(tie.note_id, f"{tie.source} {tie.target}") for tie in window.known]
    lenders = [note_id for note_id, text in texts if borrowed and not borrowed.isdisjoint(terms(text))]
    return [
        each
        for each in dict.fromkeys([*(turn.id for turn in window.before.get(note.id, ())), *lenders])
        if each != note.id
    ]
