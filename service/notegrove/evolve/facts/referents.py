"""Who or what one end of a proposal stands for."""

import re

from notegrove.domain.proposals import PERSON, SPEAKER, End
from notegrove.domain.speakers import USER
from notegrove.evolve.facts.cast import LONGEST_NAME, Cast, Referent, spelt
from notegrove.evolve.facts.forms import NAMED, WORK, join_forms, piece_of_work
from notegrove.evolve.facts.relatives import owner_of, pet, relative
from notegrove.evolve.facts.times import lasting_date
from notegrove.language.kin import is_common_noun, kin_of
from notegrove.language.names import without_article
from notegrove.language.text import fold, terms

_YEARLY = ("birthday_on", "anniversary_on")


def referent(cast: Cast, end: End) -> Referent | None:
    """None if the words do not tell."""
    name = spelt(end)
    # An agent's own notes say "the user".
    if end == SPEAKER or (not cast.note.speaker and fold(without_article(name)) in (USER, "用户")):
        join_forms(cast, cast.speaker)
        return cast.speaker
    if len(name) > LONGEST_NAME or not terms(name):
        return None
    said = Referent(name, end.type, (end.note_id,) if end.note_id else ())
    if end.type == PERSON and (kin := kin_of(name)):
        if cast.is_known(name) and re.search("'s |.的", name):
            return said
        owner = (owners_end := owner_of(cast, end, kin)) and referent(cast, owners_end)
        return relative(cast, owner, said, kin) if owner else None
    if end.type == PERSON and (is_common_noun(end.lead, name) or without_article(name) != name):
        return None
    if end.type == "Pet":
        return pet(cast, end, said)
    if end.type == "Date":
        yearly = any(p.target == end and p.relation in _YEARLY for p in cast.proposals)
        return Referent(lasting_date(name, cast.note.time.date(), yearly), end.type, said.sources)
    if end.type in WORK:
        return piece_of_work(cast, said)
    return said if end.type not in NAMED or join_forms(cast, said) else None
