"""What the OpenClaw plugin calls besides the tools."""

from fastapi import APIRouter

from notegrove.api.calls import Call
from notegrove.contract.sources import Capture, Captured, ChatNamespace, HostChat
from notegrove.formats.openclaw.chats import namespace_of
from notegrove.transfer import sync

router = APIRouter(prefix="/v1/openclaw", tags=["openclaw"])


@router.post("/namespace")
async def chat_namespace(call: Call, request: HostChat) -> ChatNamespace:
    """The namespace that holds the memories of an agent's chat."""
    return ChatNamespace(namespace=namespace_of(request.agent_id, request.session_key))


@router.post("/capture")
async def capture_turns(call: Call, request: Capture) -> Captured:
    """Stores what the user and the assistant said, once, however often it is sent or synced."""
    chat, home = sync.namespaces_of(request)
    call.grant.check_write(home)
    return await sync.capture(call.writing(chat), request, call.actor)
