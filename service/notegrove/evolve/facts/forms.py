"""Short and full forms of one name."""

from notegrove.domain.proposals import PERSON, SPEAKER
from notegrove.evolve.facts.cast import PERSONAL_TIES, Cast, Referent, spelt
from notegrove.language.kin import kin_of
from notegrove.language.names import digits_differ, left_over
from notegrove.language.text import is_mostly_chinese, name_key

WORK = frozenset({"Project", "Task", "Milestone", "Event", "Issue", "Blocker", "Incident", "Fix"})
NAMED = frozenset({PERSON, "Organization", "Team"})


def piece_of_work(cast: Cast, said: Referent) -> Referent:
    """If only one launch is known, "the launch" is that. Later it may be another, so nothing is merged."""
    fitting = {
        e.root: e for e in cast.entities.values() if e.type in WORK and _stands_for(cast, said.name, e.name)
    }
    match list(fitting.values()):
        case [only] if only.key in cast.named_in and not cast.is_known(said.name):
            return Referent(only.name, said.type, (cast.named_in[only.key],))
    return said


def _stands_for(cast: Cast, words: str, name: str) -> bool:
    shortened, lengthened = left_over(words, name), left_over(name, words)
    if shortened and not shortened[1]:
        return True
    # "Atlas project" and "Atlas" differ only in a word for their type.
    rest = shortened or lengthened
    return bool(rest and not all(rest) and cast.schema.entities.find("".join(rest)))


def join_forms(cast: Cast, said: Referent) -> bool:
    """Merges "Ines" and "Ines Duarte" when the second of them comes up. False if a merged name now fits several."""
    others = [e for e in cast.entities.values() if e.type == said.type and not kin_of(e.name)]
    fuller = {e.root: e.name for e in others if _is_short_for(said.name, e.name, said.type)}
    if len(fuller) > 1:
        own = cast.entities.get(name_key(said.name))
        return not (own and own.generated and own.same_as)
    if not cast.is_known(said.name):
        shorter = [e.name for e in others if not e.same_as and _is_short_for(e.name, said.name, said.type)]
        match list(fuller.values()), shorter:
            case [full], [] if not _told_apart(cast, said.name, full):
                cast.merge(said.name, full, said.type, stated=False)
            case [], [short] if not _told_apart(cast, said.name, short):
                cast.merge(short, said.name, said.type, stated=False)
    return True


def _is_short_for(short: str, full: str, kind: str | None) -> bool:
    around = left_over(short, full)
    if not around or (digits_differ(short, full) and short.isascii()):
        return False
    before, after = around
    if kind == PERSON:
        # The given name comes first in English, and after a surname of one or two characters in Chinese.
        return not after and len(before) <= 2 if is_mostly_chinese(full) else not before
    return not before or (kind == "Team" and not after)


def _told_apart(cast: Cast, new: str, known: str) -> bool:
    """Nobody speaks of themselves by another form of their name, and a sister is not a manager too."""
    speaker = cast.speaker.name
    if cast.same(known, speaker) and new != speaker:
        return True
    stated = {
        p.relation
        for p in cast.proposals
        if SPEAKER in (p.source, p.target) and any(end and spelt(end) == new for end in (p.source, p.target))
    }
    pair = {cast.root(known), cast.root(speaker)}
    held = {tie.relation for tie in cast.ties if {cast.root(tie.source), cast.root(tie.target)} == pair}
    return bool(stated & PERSONAL_TIES and held & PERSONAL_TIES and stated.isdisjoint(held))
