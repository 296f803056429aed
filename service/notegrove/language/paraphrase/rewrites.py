"""Rearrangements that keep a clause's meaning. Two clauses agree if they share one."""

import re
from collections.abc import Iterator

from notegrove.language.paraphrase.grammar import SILENT, Tokens, shape
from notegrove.language.paraphrase.vocabulary import GIVING_FORMS, PAST_FORMS, VERBS, WORDS

LONGEST_REWRITTEN = 60
MOST_WORDINGS = 64

_NOUN = r"(?:d?[n9]{1,8}(?:s[n9]{1,8}){0,2})"
_ITEM = r"(?:d?[n9]{1,5}|t)"
_JOINTS = frozenset(["and", "or", "和", "或者"])
# Both ends of a list must be certain, or a neighbouring word would be sorted into it.
_LIST = re.compile(rf"(?<![^vbmlpfgyoB:]){_ITEM}(?:,{_ITEM}){{0,9}}(?:,?&|,){_ITEM}(?=[vbmxtlpf.]|$)")
_TAIL = r"(?=[tlpfgy]|$)"
_BY_PAST_FORM = {verb.past: verb for verb in VERBS.values()}
_SUBJECT_FORMS = {"me": "i", "him": "he", "us": "we", "them": "they"}

# A shape, and the groups and words that make the new wording.
_MOVES = [
    (re.compile(pattern), order.split())
    for pattern, order in [
        # A place phrase goes to the front, or after the subject in Chinese.
        (rf"^([^c&,.x]*[vb][^c&,.x]*?)([lpf]{_NOUN})(t*)$", "2 , 1 3"),
        (r"^(l[n9]+),(n+)([vxmB].*)$", "2 1 3"),
        (r"^(t+),?(n[ns]*)([vcmxlBPgp&].*)$", "2 1 3"),
    ]
]
# Words are not marked off in Chinese, so each likely length of the verb is tried.
_CHINESE_MOVES = [
    (re.compile(pattern), order)
    for pattern, order in [
        (r"([^PBmx]+)P([^PBt]*[vn])(t*)", (2, 1, 3)),
        (r"([^PBmx]+)P([n9s]+)(v)(g[n9s]+)(t*)", (2, 3, 4, 1, 5)),
        *((rf"([^PB]*)B([^PB]+)([vnp]{{{size}}})(t*)", (1, 3, 2, 4)) for size in (1, 2, 3)),
        (r"([^PB]*)B([^PBg]+?)(v?g[n9s]+)(t*)", (1, 3, 2, 4)),
        (r"([^PB]*)B([^PBg]+)(v)(g[n9s]+)(t*)", (1, 4, 3, 2, 5)),
        (r"([^PB]*)B([^PBg]+)(v)(g[n9s]+)(t*)", (1, 3, 2, 4, 5)),
        (r"([nsv]*[mx]*)(v)([n9s]+)(g[ns]+)(t*)", (1, 4, 2, 3, 5)),
        (r"([ns]*[mx]*)(v)(g[ns]+)(9[n9s]+)(t*)", (1, 3, 2, 4, 5)),
        (r"([ns]+)(v)(l[n9]+)(t*)", (1, 3, 2, 4)),
    ]
]


def bare(tokens: Tokens) -> Tokens:
    return tuple(token for token in tokens if token not in SILENT)


def wordings(clause: Tokens) -> set[Tokens]:
    found, seen = [clause], {clause}
    if len(clause) <= LONGEST_REWRITTEN:
        for tokens in found:
            tags = shape(tokens)
            for rewrite in _REWRITES:
                for wording in rewrite(tokens, tags):
                    if wording not in seen and len(found) < MOST_WORDINGS:
                        seen.add(wording)
                        found.append(wording)
    return {bare(wording) for wording in found}


def _groups(match: re.Match[str], tokens: Tokens) -> list[Tokens]:
    return [tokens[max(start, 0) : max(end, 0)] for start, end in match.regs[1:]]


def _is_single_event(tags: str) -> bool:
    core = re.sub(r"^(?:t+,|[lpf][dn9s]+,)+|(?:,t+)+$", "", tags)
    return not re.search(r"[c.,:]|[vb].*&.*[vb]", core)


def _moves(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    for pattern, order in _MOVES:
        if match := pattern.match(tags):
            groups = _groups(match, tokens)
            yield tuple(
                word for part in order for word in (groups[int(part) - 1] if part.isdigit() else [part])
            )


def _swapped_identity(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    """Naming who holds a role works both ways round. Saying what kind of thing it is does not."""
    match = re.fullmatch(rf"({_NOUN})(b)({_NOUN}|t+)", tags)
    if match and re.search("[ds]", tags) and "a" not in tokens:
        subject, be, complement = _groups(match, tokens)
        yield (*complement, *be, *subject)


def _time_to_the_end(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    runs = list(re.finditer("t(?:,?t)*", tags))
    for run in runs:
        times = [token for token in tokens[run.start() : run.end()] if token != ","]
        if _is_one_moment(times):
            yield (*tokens[: run.start()], *sorted(times), *tokens[run.end() :])
    times = [token for token, tag in zip(tokens, tags, strict=True) if tag == "t"]
    # "Until Monday", "Monday's call" and "only on Monday" are tied to their neighbours.
    tied = re.search(r"[dpgyfox]t|ts|v.*t.*&|&t|t&t|v.*t.*gv", tags)
    # "The call on Monday was cancelled" does not say when it was cancelled.
    in_subject = "".join(tokens).isascii() and re.search("nt.*[vb]", tags)
    movable = not tied and not in_subject and WORDS["after a time"].isdisjoint(tokens)
    if times and movable and _is_single_event(tags) and _is_one_moment(times):
        rest = [token for token, tag in zip(tokens, tags, strict=True) if tag != "t"]
        yield (*(rest[1:] if rest[:1] == [","] else rest), *sorted(times))


def _is_one_moment(times: list[str]) -> bool:
    """At most one day and one time of day, so that neither can be taken for the other."""
    within_a_day = sum(time.startswith("@clock") or time in WORDS["parts of a day"] for time in times)
    return within_a_day <= 1 and len(times) - within_a_day <= 1


def _active_voice(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    pattern = rf"({_NOUN}(?:[ofl]{_NOUN})?)(m?x?)(b)(v)((?:[gl]{_NOUN}|t)*)y({_NOUN}(?:&{_NOUN})?){_TAIL}(.*)"
    if not (match := re.match(pattern, tags)):
        return
    patient, modal, (be,), (past,), middle, agent, rest = _groups(match, tokens)
    verb = _BY_PAST_FORM.get(past)
    forms = []
    if be in ("was", "were") and not modal and (verb or past.endswith("ed")):
        forms = [past]
    elif verb and be == "be":
        forms = [verb.base]
    elif verb and be in ("is", "are", "am") and not modal:
        forms = [verb.present, verb.base]
    agent = tuple(_SUBJECT_FORMS.get(word, word) for word in agent)
    patient = tuple({new: old for old, new in _SUBJECT_FORMS.items()}.get(word, word) for word in patient)
    for form in forms:
        yield (*agent, *modal, form, *patient, *middle, *rest)


def _possessive(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    for match in re.finditer(rf"(?<![dn9s])(d?)(n{{1,3}})([of])({_NOUN})(?![n9so&])", tags):
        article, thing, link, owner = _groups(match, tokens)
        belongs = thing[-1] in WORDS["attributes"] if link == ("for",) else thing[-1] not in WORDS["amounts"]
        if belongs and article in ((), ("the",), ("a",)):
            yield (*tokens[: match.start()], *owner, "'s", *thing, *tokens[match.end() :])


def _recipient_first(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    for match in re.finditer(rf"(v)({_NOUN})([gf])({_NOUN}){_TAIL}", tags):
        (verb,), thing, (link,), recipient = _groups(match, tokens)
        # "Bought Ann a book" is for Ann, whereas "sent Ann a book" is to her.
        if link == ("to" if verb in GIVING_FORMS else "for" if verb in WORDS["favours"] else None):
            yield (*tokens[: match.start()], verb, *recipient, *thing, *tokens[match.end() :])


def _particle_first(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    for match in re.finditer(rf"v({_NOUN})([lp])(?=[tl]|$)", tags):
        thing, particle = _groups(match, tokens)
        if particle[0] in ("on", "off", "up", "down", "out", "back"):
            yield (*tokens[: match.start() + 1], *particle, *thing, *tokens[match.end() :])


def _sorted_list(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    if not WORDS["sequence"].isdisjoint(tokens) or not re.search("[vbm:]", tags):
        return
    tags = "".join("&" if token in _JOINTS else tag for token, tag in zip(tokens, tags, strict=True))
    for match in _LIST.finditer(tags):
        span = tokens[match.start() : match.end()]
        joints = _JOINTS.intersection(span) or ({"和"} if "、" in span else set())
        if len(joints) != 1:
            continue
        (joint,) = joints
        if re.match("[vbmx]", tags[match.end() :]):
            # "Ann pays Bob and Cy pays Di" holds no list, and 跟 may mean "from" or "to".
            if (match.start() and joint.isascii()) or not WORDS["one-way with 和"].isdisjoint(tokens):
                continue
        elif not match.start():
            continue
        members = sorted((span[slice(*item.span())] for item in re.finditer("[^,&]+", match[0])), key=bare)
        # Codes, routes, rankings and steps are lists too. Only a plain pair is surely none of those.
        if len(members) > 2 or tags.count("&") > 1 or re.search("[b:]", tags):
            continue
        listed = [word for member in members for word in (joint, *member)][1:]
        yield (*tokens[: match.start()], *listed, *tokens[match.end() :])


def _swapped_predicates(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    predicate = r"(?:m?x?[vb]|l)[^c&,.?]*"
    match = re.fullmatch(rf"({_NOUN})({predicate})(,?&|,|\.n|[,&]n)({predicate})", tags)
    if match and WORDS["sequence"].isdisjoint(tokens):
        subject, first, joint, second = _groups(match, tokens)
        same_subject = match[3][-1] != "n" or joint[-1:] == subject
        # Events told in a row happened in that order, and "not" may cover both verbs.
        is_story = (
            first[0] in PAST_FORMS
            or first[0].endswith("ed")
            or "了" in tokens
            or (match[2][0] in "mx" and "and" in joint)
        )
        if same_subject and WORDS["pointing back"].isdisjoint(second):
            yield (*subject, *first, ",", *second)
            if not is_story:
                yield (*subject, *second, ",", *first)


def _main_clause_first(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    if (match := re.fullmatch(r"(c[^,.c]+),([^,.c]+)", tags)) and tokens[0] in WORDS["subordinators"]:
        condition, main = _groups(match, tokens)
        yield (*main, *condition)
    if match := re.fullmatch(r"([^,.c]+),?(c)([^,.c]+)", tags):
        cause, (link,), effect = _groups(match, tokens)
        if link in ("so", "所以"):
            yield (*effect, "because" if link == "so" else "因为", *cause)


def _destination_last(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    for match in re.finditer(rf"(g(?:{_NOUN}|t+))(p(?:{_NOUN}|t+)){_TAIL}", tags):
        destination, origin = _groups(match, tokens)
        if origin[0] == "from":
            yield (*tokens[: match.start()], *origin, *destination, *tokens[match.end() :])


def _duration_last(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    for match in re.finditer(rf"(?<=v)(f9n)([lp]{_NOUN}){_TAIL}", tags):
        duration, place = _groups(match, tokens)
        yield (*tokens[: match.start()], *place, *duration, *tokens[match.end() :])


def _period_after_subject(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    comma = tags.find(",")
    if comma > 0 and tokens[comma - 1] in WORDS["ends of a period"] and "," not in tags[comma + 1 :]:
        period, rest = tokens[:comma], tokens[comma + 1 :]
        # A verb in the period would take the moved subject for its own.
        if "v" not in tags[:comma] and (subject := re.match("[ns]+(?=[vxmlpgB])", tags[comma + 1 :])):
            yield (*rest[: subject.end()], *period, *rest[subject.end() :])


def _counted_article(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    for place, token in enumerate(tokens):
        if token == "a":
            yield (*tokens[:place], "1", *tokens[place + 1 :])


def _chinese_aspect(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    """了 and 已经 both say "done", wherever they stand. A past time says so too."""
    if _is_single_event(tags) and {"不", "没", "要", "快"}.isdisjoint(tokens):
        rest = tuple(token for token in tokens if token not in ("了", "已经"))
        # "住了三年" is over, whereas "住了三年了" goes on.
        if rest != tokens and tokens.count("了") < 2:
            yield rest if not WORDS["past times"].isdisjoint(tokens) else ("已经", *rest)


def _chinese_order(tokens: Tokens, tags: str) -> Iterator[Tokens]:
    done = tokens[:1] if tokens[:1] == ("已经",) else ()
    tokens, tags = tokens[len(done) :], tags[len(done) :]
    if not _is_single_event(tags) or "了" in tokens or "".join(tokens).isascii():
        return
    for pattern, order in _CHINESE_MOVES:
        if match := pattern.fullmatch(tags):
            groups = _groups(match, tokens)
            yield (*done, *(word for index in order for word in groups[index - 1]))
    # With no doer named, 把 and 被 add nothing, unless the subject could be the doer.
    if tags[:1] == "B":
        yield (*done, *tokens[1:])
    if match := re.fullmatch(r"([n9s]+)P(v+t*)", tags):
        patient, act = _groups(match, tokens)
        if WORDS["done only to things"].issuperset(act[:1]):
            yield (*done, *patient, *act)


_REWRITES = (
    _chinese_aspect,
    _time_to_the_end,
    _active_voice,
    _chinese_order,
    _possessive,
    _recipient_first,
    _particle_first,
    _sorted_list,
    _swapped_predicates,
    _main_clause_first,
    _moves,
    _duration_last,
    _period_after_subject,
    _destination_last,
    _swapped_identity,
    _counted_article,
)
