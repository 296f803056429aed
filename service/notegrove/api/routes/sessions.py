"""Conversations, and how their messages become events and rules."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse

from notegrove.api.bodies import Route
from notegrove.api.calls import Call, NamespaceParameter
from notegrove.contract.base import DEFAULT_NAMESPACE, Scoped
from notegrove.contract.conversations import ConversationListing, ConversationPage, TurnListing, TurnPage
from notegrove.contract.sessions import Reflected, SessionEnd, SessionEnded

router = APIRouter(route_class=Route, prefix="/v1", tags=["layers"])


@router.get("/sessions")
async def list_conversations(call: Call, query: Annotated[ConversationListing, Query()]) -> ConversationPage:
    """Conversations, the latest first."""
    return await call.memory(query.namespace).conversations(query)


@router.get("/turns")
async def list_turns(call: Call, query: Annotated[TurnListing, Query()]) -> TurnPage:
    """One conversation, from its first turn to its last."""
    return await call.memory(query.namespace).turns(query)


@router.post("/sessions/end")
async def end_session(call: Call, request: SessionEnd) -> SessionEnded:
    """Has a session's events extracted now, rather than when it has gone idle."""
    return await call.memory(request.namespace).end_session(request.session)


@router.post("/reflect")
async def reflect(call: Call, request: Scoped) -> Reflected:
    """Turns new turns into events, and new events into rules."""
    return await call.memory(request.namespace).reflect()


@router.get("/rules", response_class=PlainTextResponse)
async def rules(call: Call, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> str:
    """The rules, in the form of CORTEX_RULES.md."""
    return await call.memory(namespace).rules()
