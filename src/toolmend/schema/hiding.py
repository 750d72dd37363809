"""A schema less some of its parameters."""

from collections.abc import Iterable
from typing import Any

from toolmend.core.values import Json, Path
from toolmend.schema.walk import DEFINITIONS, every_schema, part_at, pointer_of, rewrite


def without(root: Json, paths: Iterable[Path]) -> Json:
    """A copy of `root`, whose references are plain, that neither declares nor requires the values at `paths`."""
    shown = root
    for path in paths:
        shown = _hidden(shown, path, root, ())
    return _without_unused_definitions(rewrite(shown, lambda part: _standing_alone(part, shown, root)))


def _hidden(part: Any, path: Path, root: Json, followed: tuple[str, ...]) -> Any:
    if not isinstance(part, dict):
        return part
    part, key = dict(part), path[0]
    if (reference := part.get("$ref")) and reference not in followed:
        # A definition may serve other places too, so this place gets a copy of its own.
        target = part_at(root, pointer_of(part.pop("$ref")))
        part = target | part if "properties" not in part else part | {"allOf": [*part.get("allOf", ()), target]}
        return _hidden(part, path, root, (*followed, reference))
    for keyword in part.keys() & {"allOf", "anyOf", "oneOf", "any_of"}:
        part[keyword] = [_hidden(one, path, root, followed) for one in part[keyword]]
    properties = part.get("properties", {})
    if len(path) == 1:
        if key in properties:
            part["properties"] = {name: one for name, one in properties.items() if name != key}
        # Gemini refuses an ordering that names no property.
        for keyword in ("required", "propertyOrdering", "property_ordering"):
            if key in part.get(keyword, ()):
                part[keyword] = [name for name in part[keyword] if name != key]
    elif key in properties:
        part["properties"] = properties | {key: _hidden(properties[key], path[1:], root, ())}
    return part


def _standing_alone(part: Json, shown: Json, root: Json) -> Json:
    """zod writes a type once and points to it from its other uses, so a part may point at one that is now hidden."""
    pointer = pointer_of(part.get("$ref", ""))
    try:
        part_at(shown, pointer)
    except LookupError:
        del part["$ref"]
        return {**part_at(root, pointer), **part}
    return part


def _without_unused_definitions(root: Json) -> Json:
    shown = {keyword: value for keyword, value in root.items() if keyword not in DEFINITIONS}
    waiting = [dict(shown)]
    while waiting:
        for part in every_schema(waiting.pop()):
            keyword, name, *_ = *pointer_of(part.get("$ref", "")), "", ""
            if keyword in DEFINITIONS and name not in shown.setdefault(str(keyword), {}):
                shown[str(keyword)][name] = definition = root[str(keyword)][name]
                waiting.append(definition)
    return shown
