"""The signals that depend on one candidate alone, and so are worked out once for each."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from functools import cache

from notegrove.domain.candidates import Candidate
from notegrove.domain.decay import SECONDS_PER_DAY, Decay
from notegrove.domain.matching import as_word
from notegrove.domain.question import Question
from notegrove.language.dates import Span
from notegrove.language.reading import Reading
from notegrove.language.text import is_unspaced

Merit = Callable[[Candidate], float]

# What each sign adds to a turn's substance. A note that is no turn counts as an ordinary one.
SUBSTANCE = {"name": 0.6, "date": 0.3, "asks": -0.4, "addresses": -0.3}
OPENING, LENGTH, STANDALONE = 1.0, 0.55, 2.2
# A program's words count against it in full only if the user asks about themselves, and more for a request.
IMPERSONAL_SHARE, REQUEST_SHARE = 0.33, 0.4
SOON_AFTER_SHARE, NAMED_DATE_SHARE = 0.4, 0.35


def merits(question: Question, speakers: Mapping[str, str], decay: Decay) -> dict[str, Merit]:
    """By signal, for those that the query gives a meaning to. `speakers` are the ones that it names."""
    reading, intent = question.reading, question.intent
    aloof = (1.0 if reading.is_personal else IMPERSONAL_SHARE) * (1 - intent.assistant)
    aloof += REQUEST_SHARE * intent.request - intent.assistant / 2
    found: dict[str, Merit | None] = {
        "subject": _by_or_about(speakers),
        "date": _dates(reading.dates),
        "answer_kind": _answer_kind(reading),
        "substance": _substance,
        "role": lambda candidate: 1.0 if candidate.is_extract else aloof * (candidate.role != "user"),
        "standing": lambda candidate: max(0.0, candidate.standing),
        "expected": lambda candidate: intent.expectation(candidate.held),
        "fact": lambda candidate: question.need_of(candidate) if candidate.stated else 0.0,
        "freshness": _freshness(decay, question.now),
        "exact_token": _exact_tokens(reading.terms),
    }
    return {name: merit for name, merit in found.items() if merit}


def _by_or_about(speakers: Mapping[str, str]) -> Merit | None:
    """Talk about a person counts like their own words. "Thanks, Ana!" is not about her."""
    if not speakers:
        return None
    names: Collection[str] = speakers.values()
    about = re.compile(
        "|".join(
            re.escape(name) + "(?![，！。,!])"
            if is_unspaced(name)
            else as_word(name) + r"(?:['’]s| (?!i\b)\w|[^ -~])"
            for name in names
        ),
        re.ASCII,
    )

    def is_about(text: str) -> bool:
        return any(name in text for name in names) and bool(about.search(text))

    return lambda candidate: candidate.speaker in speakers or is_about(candidate.content.lower())


def _dates(spans: Sequence[Span]) -> Merit | None:
    """Written on a date that the query names, in the week after it, or about it."""
    named = {f"@{term}" for span in spans for term in span.terms()}

    def fit(candidate: Candidate) -> float:
        day = candidate.time.date()
        after = [(day - span.last).days for span in spans if span.first <= day]
        written = max((1.0 if days <= 0 else SOON_AFTER_SHARE * (days <= 7) for days in after), default=0.0)
        return written + NAMED_DATE_SHARE * (not named.isdisjoint(candidate.held))

    return fit if spans else None


def _answer_kind(reading: Reading) -> Merit | None:
    """It holds a date or a number, and the query asks for one."""
    wanted = {*["date"] * reading.wants_time, *["number"] * reading.wants_number}
    return (lambda candidate: not wanted.isdisjoint(candidate.traits.split())) if wanted else None


def _exact_tokens(asked: list[str]) -> Merit | None:
    """Whoever types 2.4.1 or config.yaml means just that. Each such token counts by its share of the query."""
    shares = {term: (term.count(".") + 2) / len(asked) for term in asked if "." in term}

    def held(candidate: Candidate) -> float:
        return min(1.0, sum(shares[term] for term in shares.keys() & candidate.terms.split()))

    return held if shares else None


def _substance(candidate: Candidate) -> float:
    """Whether a turn is likely to tell something, whatever the query."""
    if not candidate.position:
        return STANDALONE
    # Two of its terms are its date.
    length = math.log(min(40, max(1, len(candidate.own_terms) - 2)))
    return LENGTH * length + OPENING * (candidate.position == 1) + _worth_of(candidate.traits)


@cache
def _worth_of(traits: str) -> float:
    return sum(SUBSTANCE.get(name, 0.0) for name in traits.split())


def _freshness(decay: Decay, now: datetime) -> Merit:
    def days_since(moment: datetime) -> float:
        return (now - moment).total_seconds() / SECONDS_PER_DAY

    return lambda candidate: decay.factor(
        candidate.type,
        0.0 if candidate.pinned else days_since(candidate.last_said),
        candidate.hits,
        days_since(candidate.last_hit_at) if candidate.last_hit_at else math.inf,
    )
