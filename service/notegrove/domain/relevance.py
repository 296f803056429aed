"""Tells the hits that bear on a query from those that are merely the nearest."""

from notegrove.domain.candidates import Candidate, Scored
from notegrove.domain.question import Question
from notegrove.language.keywords import has_topic
from notegrove.language.text import terms

# On the embedder's scale, where unrelated texts have 0 and an answer has 1.
RELEVANT_SIMILARITY = 0.65
RELEVANT_COVERAGE = 0.6
# A query that names a speaker is this much nearer to whatever that speaker said.
SPEAKER_HANDICAP = 0.3
# Once one hit is relevant, this share of the evidence is enough for the others.
FURTHER_SHARE = 0.6
# A note must match this much better to be shown for small talk or common knowledge.
NEEDLESS_HANDICAP = 1.2
RELEVANT_FACT, RELEVANT_STANDING = 0.4, 0.3
TELLING_LEAD = 0.1
# A hit that scores this far below the best only distracts, unless the query needs several. Strong evidence of
# its own makes up for some of the gap.
SCORE_GAP, FURTHER_GAP, EVIDENCE_GAP = 2.0, 2.0, 1.2
_ANY_TOPIC = set(
    terms("happen discuss talk say tell mention work go remember summarize recap news anything everything")
    + terms(
        "发生了什么事 做了什么 干了什么 聊了什么 说了什么 讨论了什么 我们 我做了 我说了 我们聊了 我们讨论了"
    )
)


def needs_no_memory(question: Question) -> bool:
    """Thanks match earlier thanks perfectly, so no bar is high enough for them."""
    chance = question.intent.smalltalk
    return chance > 0.8 or (chance > 0.4 and not has_topic(question.reading.text))


def relevant(ranked: list[Scored], question: Question) -> list[Scored]:
    """Those that bear on the query by themselves, and those that they lead to."""
    intent = question.intent
    named = [scored for scored in ranked if scored.signals["id"]]
    hits = [scored for scored in ranked if not _adds_nothing(scored.candidate, ranked)]
    evidence = {
        scored.candidate.note_id: max(
            _evidence(each, question) for each in (scored, scored.stands_for) if each
        )
        for scored in hits
    }
    bar = 1 + NEEDLESS_HANDICAP * max(0.0, intent.general + intent.smalltalk - 0.2)
    best = next((scored for scored in hits if evidence[scored.candidate.note_id] >= bar), None)
    if named or not best or needs_no_memory(question):
        return named
    direct = {note_id for note_id, value in evidence.items() if value >= FURTHER_SHARE * bar}
    turns = {
        (c.session, c.position) for scored in hits if (c := scored.candidate).position and c.note_id in direct
    }
    asking = {(c.session, c.position) for scored in hits if "question" in (c := scored.candidate).traits}
    least = best.score - SCORE_GAP - FURTHER_GAP * (1 - intent.fact + 2 * question.two_steps)

    def is_led_to(scored: Scored) -> bool:
        hit = scored.candidate
        beside = hit.position and any((hit.session, hit.position + step) in turns for step in (-2, -1, 1))
        return bool(beside) or any(
            lead.origin in direct and lead.strength >= TELLING_LEAD for lead in scored.leads
        )

    return [
        scored
        for scored in hits
        if scored.score + EVIDENCE_GAP * min(2.0, evidence[scored.candidate.note_id]) >= least
        and (scored.candidate.note_id in direct or is_led_to(scored))
        and (scored is best or not _is_filler(scored, asking))
    ]


def _evidence(scored: Scored, question: Question) -> float:
    """1 is enough by itself."""
    hit, signals, reading = scored.candidate, scored.signals, question.reading
    similarity = hit.similarity - SPEAKER_HANDICAP * bool(signals["subject"] and not hit.heading)
    signs = max(0.0, similarity) / RELEVANT_SIMILARITY, scored.coverage / RELEVANT_COVERAGE
    # Some shared words make up for some distance in meaning.
    strength = max(signs) + min(signs) / 2
    if signals["date"]:
        # "What happened yesterday?" asks for the whole day. "I need my passport today" does not.
        whole_day = set(reading.terms) <= _ANY_TOPIC or (signals["subject"] and len(reading.terms) <= 2)
        strength = max(strength / 0.6, 2.0 * bool(whole_day))
    facts = [lead.strength for lead in scored.leads if lead.kind == "fact"]
    standing = (
        hit.standing * (question.intent.request - question.intent.general) / RELEVANT_STANDING
        if hit.role == "user"
        else 0.0
    )
    return max(strength, max([0.6 * question.need_of(hit), *facts]) / RELEVANT_FACT, standing)


def _adds_nothing(hit: Candidate, ranked: list[Scored]) -> bool:
    """A summary by keywords, or an extract from a turn that is among the hits."""
    if not hit.is_extract:
        return False
    quoted = hit.content.split(": ", 1)[-1]
    turns = (scored.candidate for scored in ranked if scored.candidate.position)
    return hit.type == "conversation_summary" or any(quoted in turn.content for turn in turns)


def _is_filler(scored: Scored, asking: set[tuple[str, int]]) -> bool:
    """ "Sounds great!", but not "Me, I will" after a turn that is `asking`."""
    hit = scored.candidate
    if (
        not hit.position
        or hit.stated
        or scored.coverage
        or scored.leads
        or (hit.session, hit.position - 1) in asking
    ):
        return False
    return not ("number" in hit.traits or "date" in hit.traits or has_topic(hit.content))
