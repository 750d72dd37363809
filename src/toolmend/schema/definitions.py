"""Tools from whatever a developer has: functions, plugins, or OpenAI, Anthropic, Gemini and MCP definitions."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Effect, ToolPolicy
from toolmend.core.tool import DECLARED, Plugin, Tool

SCHEMA_KEYS = (
    "parameters",
    "input_schema",
    "inputSchema",
    "parameters_json_schema",
    "parametersJsonSchema",
)
_GROUP_KEYS = ("functionDeclarations", "function_declarations", "tools")
_UNDECLARED = ToolPolicy()
_HINTED = {effect: ToolPolicy(effect=effect) for effect in Effect}


def read_tools(sources: Any, plugin: Plugin | None = None) -> Iterator[tuple[Tool, Plugin | None]]:
    """Each tool in `sources`, with the plugin that it belongs to."""
    if isinstance(sources, (str, bytes)):
        raise DefinitionError("tools must be a list of functions, Plugins or definitions, not text")
    listed = isinstance(sources, Iterable) and not isinstance(sources, Mapping) and not hasattr(sources, "model_dump")
    for number, source in enumerate(sources if listed else [sources], 1):
        if _is_table(source):
            yield from _read_definition(source, number, plugin)
        elif isinstance(source, Tool):
            yield source, plugin
        elif isinstance(source, Plugin):
            yield from read_tools(source.tools, source)
        elif methods := _declared_methods(source):
            yield from read_tools(methods, plugin)
        elif inspect.isclass(source) and any(_is_declared(member) for _, member in inspect.getmembers_static(source)):
            raise DefinitionError(f"tool {number}: give an instance of {source.__name__}, not the class")
        elif callable(source):
            # pydantic takes longer to import than all the rest, and definitions do not need it.
            from toolmend.schema.functions import tool_from_function

            yield tool_from_function(source), plugin
        elif hasattr(source, "model_dump"):
            yield from _read_definition(
                source.model_dump(mode="json", by_alias=True, exclude_none=True), number, plugin
            )
        else:
            raise DefinitionError(f"tool {number}: a {type(source).__name__} is no function, Plugin or definition")


def _declared_methods(source: Any) -> list[Any]:
    names = [name for name, member in inspect.getmembers_static(type(source)) if _is_declared(member)]
    return [getattr(source, name) for name in names]


def _is_declared(member: Any) -> bool:
    return hasattr(getattr(member, "__func__", member), DECLARED)


def _read_definition(
    outer: Mapping[str, Any], number: int, plugin: Plugin | None
) -> Iterable[tuple[Tool, Plugin | None]]:
    for key in _GROUP_KEYS:
        if key in outer and isinstance(outer[key], list):
            return read_tools(outer[key], plugin)
    # A function with a misspelt type must not be taken for a server-side tool, which would drop it unseen.
    kind = "function" if _is_table(outer.get("function")) else outer.get("type")
    definition = outer[kind] if isinstance(kind, str) and _is_table(outer.get(kind)) else outer
    name = definition.get("name")
    for key in SCHEMA_KEYS:
        if (schema := definition.get(key)) is not None:
            break
    if not (isinstance(name, str) and name):
        if kind == "function" or schema is not None or "description" in definition or not outer:
            raise DefinitionError(f"tool {number} has no name")
        return ()  # A server-side tool, which is never called by name.
    if schema is None and kind in (None, "function"):
        schema = {"type": "object", "properties": {}}
    hints = outer.get("annotations") or definition.get("annotations")
    declared = _hinted(hints) if hints else _UNDECLARED
    return [(Tool(name, str(definition.get("description") or ""), schema, declared), plugin)]


def _is_table(value: Any) -> bool:
    """Asking the abstract class is slow, and nearly every value is one of these two."""
    return value is not None and (type(value) is dict or isinstance(value, Mapping))


def _hinted(hints: Any) -> ToolPolicy:
    if not _is_table(hints):
        return _UNDECLARED
    if hints.get("readOnlyHint") is True:
        return _HINTED[Effect.READ]
    # MCP's default for this hint is true, which would make every unannotated tool wait for approval.
    return _HINTED[Effect.IRREVERSIBLE] if hints.get("destructiveHint") is True else _UNDECLARED
