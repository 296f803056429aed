"""What a host is told of the tools. It goes into every prompt, so it is kept short."""

from typing import Any

from mcp import types

from notegrove.mcp.tools import TOOLS, Fields


def definitions() -> list[types.Tool]:
    """The graph schema's types are not listed, since a rejection names them."""
    return [
        types.Tool(
            name=name,
            description=tool.description,
            input_schema=_bare(shape := tool.arguments.model_json_schema(), shape.get("$defs", {})),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.read_only, destructive_hint=tool.destructive, open_world_hint=False
            ),
        )
        for name, tool in TOOLS.items()
    ]


def _bare(shape: Fields, shared: Fields) -> Fields:
    """Only types. Some hosts refuse references, null alternatives and large bounds; all is checked on arrival."""
    if "$ref" in shape:
        return _bare(shared[shape["$ref"].rpartition("/")[2]], shared)
    if "anyOf" in shape:
        return _bare(shape["anyOf"][0], shared)
    bare: dict[str, Any] = {key: shape[key] for key in ("type", "enum", "required") if key in shape}
    if "items" in shape:
        bare["items"] = _bare(shape["items"], shared)
    if "properties" in shape:
        bare["properties"] = {name: _bare(field, shared) for name, field in shape["properties"].items()}
    return bare
