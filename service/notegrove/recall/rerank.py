"""Deep mode: a cross-encoder's opinion is blended into the score. Letting it set the order recalls less."""

import asyncio
from statistics import fmean

from notegrove.contract.errors import ModelRefused, ModelUnavailable
from notegrove.domain.candidates import Candidate, Scored
from notegrove.domain.indexing import spoken
from notegrove.language.text import cut_to_tokens, sentences
from notegrove.runtime.engine import Engine

POOL = 24
WEIGHT = 0.25
QUERY_CHARACTERS = 400
TEXT_TOKENS = 200


async def rerank(
    engine: Engine, query: str, ranked: list[Scored], candidates: list[Candidate]
) -> list[Scored] | None:
    """None if the reranker is away or misses its deadline."""
    pool = ranked[:POOL]
    if len(pool) < 2:
        return ranked
    if engine.reranker is None:
        return None
    turns = {(turn.session, turn.position): turn for turn in candidates if turn.position}
    texts = [
        _text(scored.candidate, turns.get((scored.candidate.session, scored.candidate.position - 1)))
        for scored in pool
    ]
    try:
        async with asyncio.timeout(engine.rerank_seconds):
            logits = await engine.reranker.score(query[-QUERY_CHARACTERS:], texts)
    except (TimeoutError, ModelUnavailable, ModelRefused):
        return None
    middle = fmean(logits)
    for scored, logit in zip(pool, logits, strict=True):
        scored.add("reranker", WEIGHT * (logit - middle))
    return sorted(ranked, key=lambda scored: -scored.score)


def _text(hit: Candidate, previous: Candidate | None) -> str:
    """An answer means little without the question that it answers."""
    asked = (
        [sentence for sentence in sentences(previous.content) if sentence.endswith(("?", "？"))]
        if previous
        else []
    )
    return cut_to_tokens(" ".join([*asked[-1:], spoken(hit.speaker, hit.content)]), TEXT_TOKENS)
