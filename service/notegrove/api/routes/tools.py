"""The Cortex tools."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel, ValidationError

from notegrove.api.bodies import Route
from notegrove.api.calls import Call, NamespaceParameter
from notegrove.api.cortex import arguments, reading, writing
from notegrove.api.cortex.call import Declined, ToolCall
from notegrove.contract.base import DEFAULT_NAMESPACE, Key, Metadata, describe_problems
from notegrove.contract.errors import InvalidRequest, NotFound
from notegrove.contract.tools import without_bounds

router = APIRouter(route_class=Route, prefix="/v1", tags=["tools"])

TOOLS: dict[str, tuple[type[BaseModel], Callable[[ToolCall, Any], Awaitable[object]]]] = {
    "search_memory": (arguments.SearchMemory, reading.search_memory),
    "store_event": (arguments.StoreEvent, writing.store_event),
    "query_graph": (arguments.QueryGraph, reading.graph),
    "get_hot_context": (arguments.GetHotContext, reading.hot_context),
    "get_auto_context": (arguments.GetAutoContext, reading.auto_context),
    "reflect_memory": (arguments.ReflectMemory, writing.reflect_memory),
    "sync_memory": (arguments.SyncMemory, writing.sync_memory),
    "delete_memory": (arguments.DeleteMemory, writing.delete_memory),
    "diagnostics": (arguments.RunDiagnostics, writing.diagnostics),
    "list_graph_conflicts": (arguments.ListGraphConflicts, writing.list_graph_conflicts),
    "resolve_graph_conflict": (arguments.ResolveGraphConflict, writing.resolve_graph_conflict),
}
_READING = ("search_memory", "query_graph", "get_hot_context", "get_auto_context", "list_graph_conflicts")


@router.get("/tools")
async def list_tools(call: Call) -> dict[str, Any]:
    """Each tool with the JSON Schema of its arguments."""
    tools = []
    for name, (shape, _) in TOOLS.items():
        parameters = without_bounds(shape.model_json_schema())
        tools.append({"name": name, "description": parameters.pop("description"), "parameters": parameters})
    return {"tools": tools}


@router.post("/tools/{name}")
async def call_tool(
    call: Call,
    name: str,
    sent: Annotated[Metadata | None, Body()] = None,
    namespace: NamespaceParameter = DEFAULT_NAMESPACE,
    session: Key | None = None,
) -> dict[str, Any]:
    """Answers `{success, data}` or `{success, error}`, as Cortex Memory does."""
    if name not in TOOLS:
        raise NotFound(f"there is no tool {name!r:.60}; the tools are {', '.join(TOOLS)}")
    shape, run = TOOLS[name]
    # The key is judged before the arguments are.
    (call.grant.check_read if name in _READING else call.grant.check_write)(namespace)
    if name == "sync_memory":
        call.grant.check_admin()
    try:
        data = await run(
            ToolCall(call.memory(namespace), call.admin, session), shape.model_validate(sent or {})
        )
    except Declined as declined:
        return {"success": False, **declined.reply}
    except InvalidRequest as error:
        return {"success": False, "error": f"Invalid input provided. {error}"}
    except ValidationError as error:
        missing = next(
            (problem["loc"][-1] for problem in error.errors() if problem["type"] == "missing"), None
        )
        cause = f"Missing '{missing}' parameter." if missing else describe_problems(error.errors())
        return {"success": False, "error": f"Invalid input provided. {cause}"}
    return {"success": True, "data": data}
