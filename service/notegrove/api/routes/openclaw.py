"""What the OpenClaw plugin calls besides the tools."""

from fastapi import APIRouter

from notegrove.api.bodies import Route
from notegrove.api.calls import Call
from notegrove.contract.sources import Capture, Captured, ChatNamespace, HostChat
from notegrove.formats.openclaw.chats import agent_of, namespace_of

router = APIRouter(route_class=Route, prefix="/v1/openclaw", tags=["openclaw"])


@router.post("/namespace")
async def chat_namespace(call: Call, request: HostChat) -> ChatNamespace:
    """The namespace that holds the memories of an agent's chat."""
    return ChatNamespace(namespace=namespace_of(request.agent_id, request.session_key))


@router.post("/capture")
async def capture_turns(call: Call, request: Capture) -> Captured:
    """Stores what the user and the assistant said, once, however often it is sent or synced."""
    chat = call.memory(namespace_of(request.agent_id, request.session_key))
    home = call.memory(namespace_of(agent_of(request.agent_id, request.session_key), None))
    return await chat.capture(request, home)
