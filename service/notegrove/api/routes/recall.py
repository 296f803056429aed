"""Search, context and graph queries."""

from fastapi import APIRouter

from notegrove.api.bodies import Route
from notegrove.api.calls import Call
from notegrove.contract.graph import GraphQuery, GraphReply
from notegrove.contract.profile import Profile, ProfileRequest
from notegrove.contract.search import (
    Answer,
    AnswerRequest,
    Context,
    ContextRequest,
    SearchReply,
    SearchRequest,
)

router = APIRouter(route_class=Route, prefix="/v1", tags=["recall"])


@router.post("/search")
async def search_notes(call: Call, request: SearchRequest) -> SearchReply:
    """The notes that best match a query, best first."""
    return await call.memory(request.namespace).search(request)


@router.post("/context")
async def context(call: Call, request: ContextRequest) -> Context:
    """The relevant memories as text for a prompt, within a token budget."""
    return await call.memory(request.namespace).context(request)


@router.post("/profile")
async def profile(call: Call, request: ProfileRequest) -> Profile:
    """The pinned rules and the current facts about a person or project, as text for a prompt."""
    return await call.memory(request.namespace).profile(request)


@router.post("/graph/query")
async def graph(call: Call, request: GraphQuery) -> GraphReply:
    """An entity's neighbours, and a shortest path to another, with the notes behind each edge."""
    return await call.memory(request.namespace).graph(request)


@router.post("/answer")
async def answer_question(call: Call, request: AnswerRequest) -> Answer:
    """An LLM's answer from the relevant memories, with the notes that it rests on."""
    return await call.memory(request.namespace).answer(request)
