"""Words a note or a fact as one line of a prompt, so that no note can pass itself off as several."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from notegrove.contract.graph import Edge
from notegrove.domain.candidates import Candidate
from notegrove.domain.indexing import spoken
from notegrove.domain.question import Question
from notegrove.language.dates import find_dates
from notegrove.language.text import count_tokens, cut_to_tokens, one_line, sentences, terms

QUOTE_TOKENS, SOURCE_TOKENS = 70, 40
MOST_REMARKS = 3
# A sentence with this share of the expected terms of the best one may be what bears on a request.
TELLING_SHARE = 0.5
# A hit is worded up to twice for one context, and often again for the next turn's.
TEXTS_KEPT = 512


def note_line(hit: Candidate, text: str | None = None, budget: int | None = None) -> str:
    """Relative dates are spelt out. `text` is an excerpt."""
    day, text = hit.time.date(), text or hit.content
    remarks = list(_relative_dates(text, day))
    if hit.last_said.date() > day:
        remarks.append(f"said again on {hit.last_said.date()}")
    if doubt := caveat(hit):
        remarks.append(doubt)
    if hit.source:
        remarks.append(f"from {cut_to_tokens(hit.source, SOURCE_TOKENS)}")
    if hit.span and hit.span[0] and not text.startswith("…"):
        text = f"…{text}"
    line = one_line(
        f"[{day.isoformat()}] {spoken(hit.speaker or (hit.role if hit.role != 'user' else None), text)}"
    )
    ending = one_line(f"({'; '.join(remarks)})") if remarks else ""
    return (
        f"{line if budget is None else cut_to_tokens(line, budget - count_tokens(ending))} {ending}".rstrip()
    )


@lru_cache(maxsize=TEXTS_KEPT)
def _relative_dates(text: str, day: date) -> tuple[str, ...]:
    remarks = [
        f"{span.phrase} = {span}"
        for span in find_dates(text, day)
        if span.relative and (span.first, span.last) != (day, day)
    ]
    return tuple(dict.fromkeys(remarks[:MOST_REMARKS]))


@lru_cache(maxsize=TEXTS_KEPT)
def _sentences_and_terms(text: str) -> tuple[Sequence[str], Sequence[frozenset[str]]]:
    said = sentences(text)
    return said, [frozenset(terms(sentence)) for sentence in said]


def caveat(hit: Candidate) -> str | None:
    if not (targets := [fact.target for fact in hit.ended]):
        return "superseded" if hit.superseded else "may be out of date" if hit.is_replaced else None
    # A note that was read may say much else, so the remark names what it is about.
    if len(targets) == len(hit.stated) and not any(fact.quote for fact in hit.stated):
        return "no longer true"
    wording = "no longer true" if len(targets) == len(hit.stated) else "partly out of date"
    return f"{wording}: {', '.join(targets[:MOST_REMARKS])}"


def fact_line(edge: Edge, shown: str) -> str:
    """A read fact comes with its words, so that the agent can see a misreading. `shown` is the notes' lines."""
    words = ""
    if edge.quote:
        is_below = one_line(edge.quote) in shown
        words = (
            "; read from a note below"
            if is_below
            else f'; read from "{cut_to_tokens(edge.quote, QUOTE_TOKENS)}"'
        )
    relation, since = edge.type.replace("_", " "), edge.valid_from.date()
    return one_line(f"[current fact] {edge.source} {relation} {edge.target} (since {since}{words})")


def excerpt(hit: Candidate, question: Question, room: int) -> str:
    """The sentences that matter, and those that follow on or have the query's words as far as there is room."""
    if count_tokens(hit.content) <= room:
        return hit.content
    said, own = _sentences_and_terms(hit.content)
    held = [each.intersection(question.reading.terms) for each in own]
    quotes = [fact.quote for fact in hit.stated if fact.quote and fact.relation in question.relations]
    chosen = {at for at, sentence in enumerate(said) if any(sentence in q or q in sentence for q in quotes)}
    expected = [question.intent.expectation(each) for each in own]
    # What bears on a request, or changes an answer, seldom shares a word with it.
    if question.intent.request + question.intent.fact > 0.5 and any(expected):
        chosen |= {at for at, value in enumerate(expected) if value >= TELLING_SHARE * max(expected)}
    missing = set().union(*held)
    if not (chosen or missing):
        return hit.content
    missing -= set().union(*(held[at] for at in chosen))
    while missing:
        chosen.add(at := max(range(len(said)), key=lambda at: len(held[at] & missing)))
        missing -= held[at]
    room -= sum(count_tokens(said[at]) for at in chosen)
    further = [at + 1 for at in sorted(chosen) if at + 1 < len(said)]
    for at in further + sorted((at for at, each in enumerate(held) if each), key=lambda at: -len(held[at])):
        if at not in chosen and (cost := count_tokens(said[at])) <= room:
            chosen.add(at)
            room -= cost
    pieces = [("" if not at or at - 1 in chosen else "… ") + said[at] for at in sorted(chosen)]
    return " ".join(pieces) + ("" if len(said) - 1 in chosen else " …")
