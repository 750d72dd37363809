from datetime import date
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from tests.cases import definition
from toolmend.schema.toolset import Toolset
from toolmend.testing.providers.rules import require_strict_anthropic, require_strict_openai
from toolmend.wire import WIRES


class Line(BaseModel):
    sku: Annotated[str, Field(min_length=3)]
    count: int = Field(1, ge=1)


class Tree(BaseModel):
    children: list["Tree"]


def order(
    first: Annotated[Line, "The main line."],
    lines: Annotated[list[Line], Field(min_length=2)],
    day: date | None = None,
    speed: Literal["slow", "fast"] = "slow",
): ...


def plant(tree: Tree): ...


def strict_schema(schema, form):
    return WIRES[form].subset.restated(schema)


def strict_definitions(offers, form):
    return WIRES[form].definitions(offers, strict=True)


def schema_of(tool):
    return Toolset.of([tool]).offers[0].schema.json


def test_openai_gets_closed_objects_whose_optional_properties_are_nullable():
    strict = strict_schema(schema_of(order), "openai")
    require_strict_openai(strict)
    assert strict["properties"]["speed"] == {
        "description": '{"default": "slow"}',
        "anyOf": [{"enum": ["slow", "fast"], "type": "string"}, {"type": "null"}],
    }
    assert strict["$defs"]["Line"]["properties"]["sku"] == {"type": "string", "description": '{"minLength": 3}'}


def test_anthropic_reads_dropped_bounds_in_the_description():
    strict = strict_schema(schema_of(order), "anthropic")
    require_strict_anthropic([strict])
    assert strict["required"] == ["first", "lines"]
    assert '"minimum": 1' in strict["$defs"]["Line"]["properties"]["count"]["description"]
    assert '"minItems": 2' in strict["properties"]["lines"]["description"]


def test_only_openai_takes_recursion():
    require_strict_openai(strict_schema(schema_of(plant), "responses"))
    assert strict_schema(schema_of(plant), "anthropic") is None


@pytest.mark.parametrize("form", ["openai", "anthropic"])
@pytest.mark.parametrize(
    "value",
    [
        {},
        True,
        {"type": "object"},
        {"type": "object", "additionalProperties": {"type": "string"}},
        {"type": "array"},
        {"type": "array", "prefixItems": [{"type": "string"}]},
        {"allOf": [{"type": "string"}, {"type": "string", "maxLength": 3}]},
        {"enum": [[1], [2]]},
    ],
)
def test_what_the_subset_cannot_express_stays_as_it_is(form, value):
    offers = Toolset.of([definition("f", {"x": value})]).offers
    assert strict_definitions(offers, form) == WIRES[form].definitions(offers)


def test_conditions_and_lookaround_become_words():
    value = {"oneOf": [{"type": "string", "pattern": "^(?!x)", "not": {"const": "a"}}, {"const": 1}]}
    strict = strict_schema(schema_of(definition("f", {"x": value}, ["x"])), "anthropic")
    assert strict["properties"]["x"]["anyOf"] == [
        {"type": "string", "description": '{"pattern": "^(?!x)", "not": {"const": "a"}}'},
        {"const": 1, "type": "integer"},
    ]


def test_anthropics_limits_on_a_request_are_kept():
    offers = Toolset.of([definition(f"f{n}", {"a": "string", "b": "string"}) for n in range(30)]).offers
    strict = [one["input_schema"] for one in strict_definitions(offers, "anthropic") if one.get("strict")]
    require_strict_anthropic(strict)
    assert len(strict) == 12


@pytest.mark.parametrize(
    ("count", "width", "fits"), [(250, 90, True), (251, 90, False), (400, 30, True), (2, 61_000, False)]
)
def test_openais_limits_on_the_length_of_enums_are_kept(count, width, fits):
    members = [str(n).zfill(width) for n in range(count)]
    offers = Toolset.of([definition("f", {"x": {"enum": members}})]).offers
    (made,) = strict_definitions(offers, "responses")
    assert (made["strict"], WIRES["responses"].sends_null(offers[0])) == (fits, fits)
