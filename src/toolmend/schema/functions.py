"""Python functions as tools: a schema from the signature, and real values from JSON arguments."""

import functools
import inspect
import re
import typing
from collections.abc import Callable
from types import SimpleNamespace
from typing import Annotated, Any

import docstring_parser
import msgspec
import pydantic
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema

from toolmend.core.errors import DefinitionError
from toolmend.core.tool import DECLARED, IdempotencyKey, Tool
from toolmend.core.values import Json
from toolmend.languages import table
from toolmend.schema.walk import rewrite

_TRANSLATED_HEADINGS = table(lambda one: one.repairs.HEADINGS)
_TRANSLATED_HEADING = re.compile(rf"^({'|'.join(_TRANSLATED_HEADINGS)})[:：][ \t]*$", re.MULTILINE)
_TRANSLATED_ENTRY = re.compile(r"^([ \t]+\w+(?: ?\([^)\n]*\))?)：", re.MULTILINE)


class Signature:
    """A function's parameters as one pydantic model. Fields go by alias, as a parameter may have any name."""

    def __init__(self, function: Callable[..., Any]) -> None:
        source = getattr(function, "func", function)
        self.name: str = getattr(source, "__name__", type(source).__name__)
        code = source if inspect.isroutine(source) or inspect.isclass(source) else type(source).__call__
        self.description, described = _read_docstring(inspect.getdoc(source) or inspect.cleandoc(code.__doc__ or ""))
        try:
            parameters = _parameters(function, code)
            # What a partial has bound is the developer's choice, not the model's.
            bound = function.keywords if isinstance(function, functools.partial) else {}
            named = [one for one in parameters if one.name not in bound and "VAR" not in one.kind.name]
            self._keys = [one.name for one in named if _is_key(one.annotation)]
            self._fields = {f"p{index}": one for index, one in enumerate(named) if one.name not in self._keys}
            takes_more = any(one.kind is one.VAR_KEYWORD for one in parameters)
            reserved = [*bound, *self._keys] if takes_more else []
            fields: Json = {field: _field(one, described.get(one.name)) for field, one in self._fields.items()}
            config = pydantic.ConfigDict(extra="allow" if takes_more else "forbid")
            self._model = pydantic.create_model(self.name, __config__=config, **fields)
            self.schema: Json = rewrite(self._model.model_json_schema(schema_generator=_Generator), _without_title)
            if reserved:
                self.schema["propertyNames"] = {"not": {"enum": reserved}}
        except NameError as error:
            advice = "a type in a string annotation must be defined at the top of its module"
            raise DefinitionError(f"tool {self.name}: {error}; {advice}") from None
        except (TypeError, ValueError, pydantic.PydanticUserError) as error:
            raise DefinitionError(f"tool {self.name}: its signature has no JSON Schema: {error}") from None

    def bind(self, arguments: Json, idempotency_key: str = "") -> tuple[list[Any], Json]:
        """Positional and keyword arguments with real dates, enums and models. Raises `pydantic.ValidationError`."""
        parsed = self._model.model_validate_json(msgspec.json.encode(arguments))
        positional, named = [], dict(parsed.model_extra or {}) | dict.fromkeys(self._keys, idempotency_key)
        for field, parameter in self._fields.items():
            if parameter.kind is parameter.POSITIONAL_ONLY:
                positional.append(getattr(parsed, field))
            elif field in parsed.model_fields_set or _declares_field(parameter):
                named[parameter.name] = getattr(parsed, field)
        return positional, named


def tool_from_function(function: Callable[..., Any]) -> Tool:
    signature = Signature(function)
    declared: Tool = getattr(function, DECLARED, None) or getattr(getattr(function, "func", None), DECLARED, Tool(""))
    name, description = declared.name or signature.name, declared.description or signature.description
    return Tool(name, description, signature.schema, declared.policy, function, bind=signature.bind)


class _Generator(GenerateJsonSchema):
    def time_schema(self, schema: Any) -> Json:
        # The `time` format demands a UTC offset, which Python's time does not.
        return {"type": "string", "pattern": r"^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?$"}

    def datetime_schema(self, schema: Any) -> Json:
        # `date-time` demands the offset that a `NaiveDatetime` forbids, so that no value would do.
        if schema.get("tz_constraint") == "naive":
            return {"type": "string", "pattern": r"^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?$"}
        return super().datetime_schema(schema)


def _parameters(function: Callable[..., Any], code: Any) -> list[inspect.Parameter]:
    """With their annotations evaluated. The return type is not, as it is often imported for type checkers only."""
    parameters = list(inspect.signature(function).parameters.values())
    if parameters and parameters[0].name == "self" and parameters[0].annotation is inspect.Parameter.empty:
        raise TypeError("`self` is not bound; give the method of an instance")
    code = inspect.unwrap(code)
    scope = getattr(code, "__globals__", None) or getattr(inspect.getmodule(code), "__dict__", {})
    written = SimpleNamespace(__annotations__={one.name: one.annotation for one in parameters})
    hints = typing.get_type_hints(written, scope, include_extras=True)
    return [one.replace(annotation=hints[one.name]) for one in parameters]


def _is_key(annotation: Any) -> bool:
    return annotation is IdempotencyKey or IdempotencyKey in typing.get_args(annotation)


def _declares_field(parameter: inspect.Parameter) -> bool:
    return isinstance(parameter.default, FieldInfo) or parameter.default is parameter.empty


def _field(parameter: inspect.Parameter, description: str | None) -> tuple[Any, Any]:
    annotation = Any if parameter.annotation is parameter.empty else parameter.annotation
    if typing.get_origin(annotation) is Annotated:
        description = next((note for note in typing.get_args(annotation)[1:] if isinstance(note, str)), description)
    details: Json = {"description": description} if description else {}
    default = ... if parameter.default is parameter.empty else parameter.default
    return Annotated[annotation, pydantic.Field(alias=parameter.name, **details)], default


def _without_title(schema: Json) -> Json:
    schema.pop("title", None)
    return schema


def _read_docstring(text: str) -> tuple[str, dict[str, str]]:
    if _TRANSLATED_HEADING.search(text):
        text = _TRANSLATED_HEADING.sub(lambda found: f"{_TRANSLATED_HEADINGS[found[1]]}:", text)
        text = _TRANSLATED_ENTRY.sub(r"\1: ", text)
    # The parser strips the common indent of all lines but the first, which would flatten a leading section.
    parsed = docstring_parser.parse(f"\n{text}")
    described = {one.arg_name: " ".join((one.description or "").split()) for one in parsed.params}
    return (parsed.description or "").strip(), described
