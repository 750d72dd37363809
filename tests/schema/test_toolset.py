import json

import pydantic
import pytest

from tests.cases import definition
from toolmend import Mender, Plugin, Policy, Tool
from toolmend.core.policy import ToolPolicy
from toolmend.schema.compiled import compile_schema
from toolmend.schema.toolset import Toolset


def offer_under(entries, name="refund_order"):
    (offer,) = Toolset.of([definition(name, {"amount": "number"})], Policy(tools=entries)).offers
    return offer


def test_the_more_specific_entry_wins_and_rules_add_up():
    offer = offer_under(
        {
            "refund_order": {"timeout": 1, "rules": ["amount < 9"]},
            "refund_*": {"timeout": 2, "effect": "irreversible", "rules": ["amount > 0"]},
            "*": {"timeout": 3, "effect": "read", "show_errors": True},
            "refund_?": {"timeout": 4},
            "Refund_*": {"timeout": 5},
        }
    )
    assert offer.entries == ["*", "refund_*", "refund_order"]
    assert (offer.policy.timeout, offer.effect, offer.policy.show_errors) == (1, "irreversible", True)
    assert list(offer.policy.rules) == ["amount > 0", "amount < 9"]


def test_a_wildcard_takes_in_a_whole_plugin():
    tools = [Plugin("bank", [definition("pay", {})]), definition("pay", {})]
    offers = Toolset.of(tools, Policy(tools={"bank.*": {"confirm": True}})).offers
    assert [offer.needs_confirmation for offer in offers] == [True, False]


def test_only_its_own_entry_makes_an_action_of_an_output_tool():
    assert offer_under({"*": {"confirm": True}}, "final_result").is_output
    assert offer_under({"final_result": {"confirm": True}}, "final_result").needs_confirmation


def test_a_plugin_with_no_name_adds_no_prefix():
    assert Mender([Plugin("", [definition("bar", {})])]).definitions("mcp")[0]["name"] == "bar"


class Login(pydantic.BaseModel):
    tenant: str
    shop: str


def nested(login: Login | None, tenant: str) -> None: ...


def shared(login: Login, other: Login) -> None: ...


def advertised(tool, *names):
    policy = Policy(tools={"*": {"context": dict.fromkeys(names, "key")}})
    return Mender([tool], policy).definitions("anthropic")[0]["input_schema"]


@pytest.mark.parametrize("name", ["login.tenant", "login"])
def test_what_the_context_fills_is_not_advertised(name):
    schema = advertised(nested, name, "tenant")
    assert "tenant" not in json.dumps(schema)
    assert compile_schema(schema).is_valid({} if name == "login" else {"login": {"shop": "a"}})


def test_shadow_mode_fills_nothing_and_so_hides_nothing():
    policy = Policy(mode="shadow", tools={"*": {"context": {"login.tenant": "key"}}})
    assert Mender([nested], policy).definitions() == Mender([nested]).definitions()


def test_a_definition_that_serves_another_parameter_too_stays_whole():
    is_valid = compile_schema(advertised(shared, "login.tenant")).is_valid
    assert is_valid({"login": {"shop": "a"}, "other": {"shop": "a", "tenant": "b"}})
    assert not is_valid({"login": {"shop": "a"}, "other": {"shop": "a"}})


def test_a_reference_to_a_hidden_parameter_still_resolves():
    tool = definition("pay", {"payer": "integer", "payee": {"$ref": "#/properties/payer"}})
    assert advertised(tool, "payer")["properties"] == {"payee": {"type": "integer"}}


@pytest.mark.parametrize(
    ("own", "entries", "confirms"),
    [
        ("irreversible", {"*": "write"}, True),
        ("irreversible", {"drop_invoices": "write"}, False),
        (None, {"drop_*": "irreversible", "*_invoices": "read"}, True),
        (None, {"*": "irreversible", "*_invoices": "read"}, False),
    ],
)
def test_an_unrelated_pattern_does_not_lift_a_confirmation(own, entries, confirms):
    policy = Policy(tools={key: {"effect": effect} for key, effect in entries.items()})
    (offer,) = Toolset.of([Tool("drop_invoices", policy=ToolPolicy(effect=own))], policy).offers
    assert offer.needs_confirmation is confirms


@pytest.mark.parametrize(("key", "confirms"), [("*", False), ("*_grades", True)])
def test_a_pattern_guards_a_tool_that_is_named_like_an_output(key, confirms):
    (offer,) = Toolset.of([Tool("final_result_grades")], Policy(tools={key: {"confirm": True}})).offers
    assert offer.needs_confirmation is confirms
