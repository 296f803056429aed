"""Search, context and graph queries."""

from fastapi import APIRouter

from notegrove.api.calls import Call
from notegrove.contract.graph import GraphQuery, GraphReply
from notegrove.contract.search import (
    Answer,
    AnswerRequest,
    Context,
    ContextRequest,
    SearchReply,
    SearchRequest,
)
from notegrove.recall.answer import answer
from notegrove.recall.context import build_context
from notegrove.recall.paths import query_graph
from notegrove.recall.search import search

router = APIRouter(prefix="/v1", tags=["recall"])


@router.post("/search")
async def search_notes(call: Call, request: SearchRequest) -> SearchReply:
    """The notes that best match a query, best first."""
    return await search(call.reading(request.namespace), request)


@router.post("/context")
async def context(call: Call, request: ContextRequest) -> Context:
    """The relevant memories as text for a prompt, within a token budget."""
    return await build_context(call.reading(request.namespace), request)


@router.post("/graph/query")
async def graph(call: Call, request: GraphQuery) -> GraphReply:
    """An entity's neighbours, and a shortest path to another, with the notes behind each edge."""
    return await query_graph(call.reading(request.namespace), request)


@router.post("/answer")
async def answer_question(call: Call, request: AnswerRequest) -> Answer:
    """An LLM's answer from the relevant memories, with the notes that it rests on."""
    return await answer(call.reading(request.namespace), request)
