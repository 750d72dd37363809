import pytest

from tests.cases import definition
from toolmend.schema.parameters import arguments_of, parameters_of
from toolmend.schema.toolset import Toolset


def offer_of(properties, name="handle"):
    return Toolset.of([definition(name, properties)]).offers[0]


@pytest.mark.parametrize(
    ("key", "kind", "role"),
    [
        ("from_account", "IDENTIFIER", "START"),
        ("destination", "FACT", "END"),
        ("amount", "AMOUNT", "POINT"),
        ("max_price", "FACT", "END"),
        ("currency_code", "KNOWLEDGE", "POINT"),
        ("page_number", "OWN", "POINT"),
        ("start_date", "TIME", "START"),
        ("收款账号", "IDENTIFIER", "END"),
    ],
)
def test_a_name_gives_kind_and_role(key, kind, role):
    (parameter,) = parameters_of(offer_of({key: "string"}))
    assert (parameter.kind.name, parameter.role.name) == (kind, role)


@pytest.mark.parametrize(
    ("tool", "kind"),
    [
        ("draft_claim", "OWN"),
        ("desk-add_claim", "OWN"),
        ("amend_draft_claim", "IDENTIFIER"),
        ("get_draft", "IDENTIFIER"),
    ],
)
def test_only_what_is_created_gets_a_new_id(tool, kind):
    assert parameters_of(offer_of({"id": "string"}, tool))[0].kind.name == kind


def test_the_items_of_a_list_share_a_parameter():
    line = {"type": "object", "properties": {"weight_kg": {"type": "number"}}}
    offer = offer_of({"lines": {"type": "array", "items": line}})
    (weight,) = parameters_of(offer)
    found = arguments_of(offer, {"lines": [{"weight_kg": 1}, {"weight_kg": 2}]})
    assert found == [(("lines", 0, "weight_kg"), weight, 1), (("lines", 1, "weight_kg"), weight, 2)]
    assert (weight.path, weight.unit.name) == (("lines", "weight_kg"), "kilogram")
