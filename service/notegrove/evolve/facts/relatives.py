"""Who "my sister" and "the dog" are."""

import re

from notegrove.domain.proposals import EITHER_WAY, PERSON, SPEAKER, End, orders
from notegrove.domain.speakers import USER
from notegrove.evolve.facts.cast import Cast, Referent, spelt
from notegrove.language.kin import Kin, is_common_noun, is_speakers_own, kin_beside, kin_of
from notegrove.language.text import holds_name, is_mostly_chinese

_ANOTHER = re.compile(r"\b(?:other|another|second|new|ex)\b|[另新前]", re.IGNORECASE)


def relatives_names(owner: str, noun: str) -> tuple[str, str]:
    """What an unnamed relative is called: by the noun alone, or if that is taken, with the owner."""
    bare = re.sub(r"^(?:(?:my|our) |我们?[家的]?)", "", noun, flags=re.IGNORECASE)
    return bare, f"{owner}的{bare}" if is_mostly_chinese(bare) else f"{owner}'s {bare}"


def owner_of(cast: Cast, end: End, kin: Kin) -> End | None:
    """Whose relative it is, by the tie that the reader saw, or else by "my"."""
    position = cast.note.content.find
    for tie in cast.proposals:
        other = tie.target if tie.source == end else tie.source if tie.target == end else None
        fits = tie.relation in EITHER_WAY or (tie.source == end) == kin.is_source
        # In "my sister's husband" he is hers, and she is not his.
        follows = other and kin_of(spelt(other)) and position(other.words) >= position(end.words)
        if other and tie.relation == kin.relation and fits and not follows:
            return other
    return SPEAKER if not end.note_id and is_speakers_own(end.lead, end.words) else None


def relative(cast: Cast, owner: Referent, noun: Referent, kin: Kin) -> Referent | None:
    if known := _known(cast, owner, kin):
        named = [each for each in known if len(known) == 1 or holds_name(cast.note.content, each.name)]
        return named[0] if len(named) == 1 else None
    bare, owned = relatives_names(owner.name, noun.name)
    sources = noun.sources + owner.sources
    if not kin.relation:
        return Referent(bare if owner.name == USER else owned, PERSON, sources)
    for name in (bare, owned) if owner == cast.speaker else (owned,):
        if not cast.is_known(name):
            new = Referent(name, PERSON, sources)
            cast.new_ties[name] = (new, kin.relation, owner) if kin.is_source else (owner, kin.relation, new)
            return new
    return None


def name_relative(
    cast: Cast, owner: Referent, relation: str, named: Referent, is_source: bool, quote: str
) -> None:
    """The words "my sister Ines" name the sister who had no name so far."""
    kin = kin_beside(named.name, quote, relation, is_source)
    if kin and not kin_of(named.name) and not _ANOTHER.search(quote):
        match _known(cast, owner, kin):
            case [only] if kin_of(only.name):
                cast.merge(only.name, named.name, PERSON, stated=True)


def pet(cast: Cast, end: End, noun: Referent) -> Referent:
    """A noun such as "the dog" is the pet that was called a dog when it was named."""
    sources = [p.source for p in cast.proposals if p.target == end and p.source]
    owners = {cast.root(spelt(source) or cast.speaker.name) for source in sources}
    pets = [
        Referent(tie.target, noun.type, (tie.note_id,))
        for tie in cast.ties
        if tie.relation == "has_pet"
        and cast.root(tie.source) in owners
        and holds_name(tie.quote or "", noun.name)
    ]
    is_kind = is_common_noun(end.lead, noun.name) or len(noun.name) == 1
    return pets[0] if len(pets) == 1 and is_kind and not re.search(r"\ban? $", end.lead) else noun


def _known(cast: Cast, owner: Referent, kin: Kin) -> list[Referent]:
    found = {}
    for tie in cast.ties:
        ends = (tie.target, tie.source) if kin.is_source else (tie.source, tie.target)
        for own, other in orders(ends[0], tie.relation, ends[1]):
            if tie.relation == kin.relation and cast.same(own, owner.name):
                called = kin_of(other) or kin_beside(other, tie.quote or "", tie.relation, kin.is_source)
                # With no noun to go by, a sibling may be a brother. There is only one partner or manager.
                is_only = tie.relation in cast.schema.single_valued or kin.name == "child"
                if called.may_be(kin) if called else is_only:
                    found[cast.root(other)] = Referent(other, PERSON, (tie.note_id,))
    return list(found.values())
