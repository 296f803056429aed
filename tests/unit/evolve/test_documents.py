from datetime import UTC, datetime

import pytest

from notegrove.domain.proposals import End, Proposal
from notegrove.domain.records import StoredNote
from notegrove.evolve.facts.documents import is_sure_enough

NOW = datetime(2025, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("source", "relation", "confidence", "in_a_document"),
    [
        ("Heron", "uses_tech", 0.99, True),
        ("结算服务", "uses_tech", 0.99, True),
        ("card bug", "blocks", 0.99, True),
        ("Heron", "uses_tech", 0.9, False),
        ("default build", "uses_tech", 0.99, False),
    ],
)
def test_a_document_needs_surer_facts_than_a_turn_or_a_short_note(
    source, relation, confidence, in_a_document
):
    proposal = Proposal(
        End(source, "Project", "", None), relation, End("Rust", "Tech", "", None), "", confidence
    )

    def is_kept(size, session=None):
        note = StoredNote(
            id="a", content="x" * size, time=NOW, recorded_at=NOW, layer="event", session=session
        )
        return is_sure_enough(proposal, note)

    assert (is_kept(2_000), is_kept(2_000, "chat"), is_kept(200)) == (in_a_document, True, True)
