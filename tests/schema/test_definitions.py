import enum
import functools
from datetime import date, time
from typing import Annotated, Literal

import pydantic
import pytest
from google.genai import types as gemini
from mcp import types as mcp

from toolmend import DefinitionError, Effect, IdempotencyKey, Mender, Plugin, Policy, tool

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
GEMINI = {"type": "OBJECT", "properties": {"city": {"type": "STRING"}}, "required": ["city"]}


class Size(enum.Enum):
    SMALL = "small"
    LARGE = "large"


class Line(pydantic.BaseModel):
    title: str
    size: Size


def only(tools, policy=None):
    (offer,) = Mender(tools, policy).toolset.offers
    return offer


@pytest.mark.parametrize(
    "source",
    [
        {"type": "function", "function": {"name": "weather", "parameters": SCHEMA}},
        {"type": "function", "name": "weather", "parameters": SCHEMA},
        {"name": "weather", "input_schema": SCHEMA},
        {"name": "weather", "inputSchema": SCHEMA},
        {"functionDeclarations": [{"name": "weather", "parameters": GEMINI}]},
        gemini.Tool(function_declarations=[gemini.FunctionDeclaration(name="weather", parameters=GEMINI)]),
        mcp.ListToolsResult(tools=[mcp.Tool(name="weather", input_schema=SCHEMA)]),
    ],
)
def test_every_provider_gives_the_same_tool(source):
    offer = only([source])
    assert (offer.name, offer.schema.json) == ("weather", SCHEMA)


@pytest.mark.parametrize("form", ["openai", "responses", "anthropic", "gemini", "ollama", "mcp"])
def test_definitions_read_back(form):
    assert only(Mender([{"name": "weather", "parameters": SCHEMA}]).definitions(form)).schema.json == SCHEMA


@pytest.mark.parametrize(
    ("hints", "declared", "effect"),
    [
        ({}, {}, Effect.WRITE),
        ({"readOnlyHint": True}, {}, Effect.READ),
        ({"destructiveHint": True}, {}, Effect.IRREVERSIBLE),
        ({"readOnlyHint": True}, {"effect": "irreversible"}, Effect.IRREVERSIBLE),
    ],
)
def test_effects(hints, declared, effect):
    source = {"name": "a", "inputSchema": SCHEMA, "annotations": hints}
    assert only([source], Policy(tools={"a": declared})).effect is effect


def test_a_function_is_described_and_gets_real_values():
    @tool(effect="read")
    async def order(
        day: date, /, lines: list[Line], key: IdempotencyKey, at: time | None = None, json: Literal["a", "b"] = "a"
    ):
        """Place an order.

        Args:
            day: When it is due.
        """

    offer = only([order])
    properties = offer.schema.json["properties"]
    assert (offer.description, offer.effect) == ("Place an order.", Effect.READ)
    assert list(properties) == ["day", "lines", "at", "json"]
    assert properties["day"] == {"type": "string", "format": "date", "description": "When it is due."}
    arguments = {"day": "2027-03-01", "lines": [{"title": "Tea", "size": "large"}], "at": "09:30"}
    assert offer.schema.is_valid(arguments)
    assert not offer.schema.is_valid(arguments | {"key": "mine"})
    named = {"lines": [Line(title="Tea", size=Size.LARGE)], "key": "k1", "at": time(9, 30)}
    assert offer.tool.bind(arguments, "k1") == ([date(2027, 3, 1)], named)


def test_annotated_and_field_defaults():
    def page(number: Annotated[int, "Which page"], size: int = pydantic.Field(20, le=50, description="Rows")): ...

    offer = only([page])
    assert offer.schema.json["properties"] == {
        "number": {"type": "integer", "description": "Which page"},
        "size": {"type": "integer", "description": "Rows", "maximum": 50, "default": 20},
    }
    assert offer.tool.bind({"number": 2}, "") == ([], {"number": 2, "size": 20})


def test_chinese_docstring():
    def refund(order_id: str, amount: float):
        """给订单退款。

        参数：
            order_id：订单号
            amount (float): 金额：元
        """

    offer = only([refund])
    assert offer.description == "给订单退款。"
    assert [node.description for node in offer.schema.root.properties.values()] == ["订单号", "金额：元"]


def test_an_object_offers_only_its_declared_methods():
    class Shop:
        @tool(name="stock")
        def count(self, sku: str) -> int:
            return len(sku)

        def wipe(self): ...

    offer = only([Plugin("shop", Shop())])
    assert (offer.name, offer.tool.function("abc")) == ("shop-stock", 3)


def test_what_a_partial_binds_is_not_the_models_to_set():
    def search(text: str, tenant: str, **more): ...

    offer = only([functools.partial(search, tenant="acme")])
    assert list(offer.schema.root.properties) == ["text"]
    assert not offer.schema.is_valid({"text": "a", "tenant": "other"})


def test_a_declaration_is_checked_where_it_is_written():
    def refund(amount: int, paid: int): ...

    with pytest.raises(DefinitionError, match=r"tool refund.*payed"):
        tool(rules=["amount <= payed"])(refund)
    with pytest.raises(DefinitionError, match="efect"):
        tool(efect="read")


def unsupported(lock: "Undefined"): ...  # noqa: F821


@pytest.mark.parametrize(
    ("tools", "said"),
    [
        ([{"type": "function", "function": {"parameters": SCHEMA}}], "tool 1 has no name"),
        ([{"name": "a", "parameters": {"type": "thing"}}], "tool a: bad schema at type"),
        ([{"name": "a", "parameters": "none"}], "tool a: a schema must be an object"),
        ([unsupported], "tool unsupported.*Undefined"),
        ([7], "tool 1: a int"),
        ("weather", "not text"),
    ],
)
def test_mistakes_raise_at_once(tools, said):
    with pytest.raises(DefinitionError, match=said):
        Mender(tools)


def test_a_declaration_belongs_to_one_tool():
    def wipe(disk: str, force: bool): ...

    forced = tool(name="forced", effect="irreversible")(functools.partial(wipe, force=True))
    real, trial = tool(name="real", effect="irreversible")(wipe), tool(name="trial", effect="read")(wipe)
    effects = {offer.name: offer.effect for offer in Mender([forced, real, trial]).toolset.offers}
    assert effects == {"forced": "irreversible", "real": "irreversible", "trial": "read"}


def test_a_bound_method_is_declared_for_its_object_only():
    class Disk:
        def wipe(self, label: str): ...

    (marked,), (other,) = (Mender([one]).toolset.offers for one in (tool(effect="read")(Disk().wipe), Disk().wipe))
    assert (marked.name, marked.effect, other.effect) == ("wipe", "read", "write")
    with pytest.raises(DefinitionError, match="method of an instance"):
        Mender([Disk.wipe])


def test_a_class_of_tools_needs_an_instance():
    class Disks:
        @tool
        def wipe(self): ...

    with pytest.raises(DefinitionError, match="an instance of Disks"):
        Mender([Plugin("disks", Disks)])


def test_only_the_parameters_types_must_be_importable():
    def pack(size: "Size") -> "ForTypeCheckers": ...  # noqa: F821
    def ship(size: "Local"): ...  # noqa: F821

    assert Mender([pack]).toolset.offers[0].schema.at(("size",)).enum == ("small", "large")
    with pytest.raises(DefinitionError, match=r"'Local'.*top of its module"):
        Mender([ship])


def test_a_callable_object_with_a_naive_datetime():
    class Alarm:
        def __call__(self, at: pydantic.NaiveDatetime):
            """Wake me."""

    (offer,) = Mender([Alarm()]).toolset.offers
    arguments = {"at": "2031-05-06T07:00:00"}
    assert (offer.description, offer.schema.is_valid(arguments)) == ("Wake me.", True)
    assert offer.tool.bind(arguments, "")[1]["at"].hour == 7


@pytest.mark.parametrize("kind", ["Function", "func", None])
def test_a_function_with_a_misspelt_type_is_not_dropped(kind):
    misspelt = {"type": kind, "function": {"name": "forecast", "parameters": SCHEMA}}
    (offer,) = Mender([misspelt, {"type": "web_search"}]).toolset.offers
    assert (offer.name, offer.tool.parameters) == ("forecast", SCHEMA)


def test_an_unknown_form_is_refused():
    with pytest.raises(DefinitionError, match="openai, responses, anthropic, gemini, ollama, bedrock, mcp, not 'chat'"):
        Mender([]).definitions("chat")


def test_a_name_is_given_by_keyword():
    with pytest.raises(DefinitionError, match=r"@tool\(name=\.\.\.\)"):
        tool("forecast")
