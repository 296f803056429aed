"""A document is less like the reader's lines than talk is, and each stretch of it is another chance to misread."""

from notegrove.domain.proposals import Proposal
from notegrove.domain.records import StoredNote

# An imported document comes in passages. A shorter one is more like a note that someone jotted down.
DOCUMENT_CHARACTERS, PASSAGE_CHARACTERS = 1_500, 300
DOCUMENT_CONFIDENCE = 0.99
# Technical prose says these of "the parser" or "the default build" all the time, which name nothing outside it.
_OF_NAMES_ONLY = ("uses_tech", "depends_on")


def is_sure_enough(proposal: Proposal, note: StoredNote) -> bool:
    if note.session or len(note.content) <= (PASSAGE_CHARACTERS if note.source else DOCUMENT_CHARACTERS):
        return True
    is_unnamed = proposal.source is not None and proposal.source.words[:1].islower()
    return proposal.confidence >= DOCUMENT_CONFIDENCE and not (
        is_unnamed and proposal.relation in _OF_NAMES_ONLY
    )
