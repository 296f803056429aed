"""From messages to events, and from events to rules."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from notegrove.api.calls import Call, NamespaceParameter
from notegrove.contract.base import DEFAULT_NAMESPACE, Scoped
from notegrove.contract.sessions import Reflected, SessionEnd, SessionEnded
from notegrove.evolve import sessions
from notegrove.ingest.rules_file import rules_markdown

router = APIRouter(prefix="/v1", tags=["layers"])


@router.post("/sessions/end")
async def end_session(call: Call, request: SessionEnd) -> SessionEnded:
    """Has a session's events extracted now, rather than when it has gone idle."""
    return SessionEnded(
        queued=bool(
            await sessions.end_session(call.writing(request.namespace), request.namespace, request.session)
        )
    )


@router.post("/reflect")
async def reflect(call: Call, request: Scoped) -> Reflected:
    """Turns new turns into events, and new events into rules."""
    rules, finished = await sessions.reflect_now(call.writing(request.namespace), request.namespace)
    return Reflected(rules=rules, finished=finished)


@router.get("/rules", response_class=PlainTextResponse)
async def rules(call: Call, namespace: NamespaceParameter = DEFAULT_NAMESPACE) -> str:
    """The rules, in the form of CORTEX_RULES.md."""
    return await rules_markdown(call.reading(namespace), namespace)
