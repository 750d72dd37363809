import pytest
from hypothesis import given, strategies as st

from tests.cases import calling
from toolmend import DefinitionError, Mender, Naming, Plugin, Policy
from toolmend.schema.naming import LEGAL_NAME, legal_names


def find(): ...
def ship_to(): ...


PLUGINS = [Plugin("orders", [find, ship_to], "Sales orders"), Plugin("people", [find])]


def names(mender):
    return [definition["name"] for definition in mender.definitions("mcp")]


@pytest.mark.parametrize(
    ("naming", "expected"),
    [
        (Naming(), ["orders-find", "orders-ship_to", "people-find"]),
        (Naming("short"), ["orders-find", "ship_to", "people-find"]),
        (Naming(separator="_"), ["orders_find", "orders_ship_to", "people_find"]),
        (Naming(separator=""), ["ordersfind", "ordersship_to", "peoplefind"]),
        (Naming(separator="."), ["orders_find", "orders_ship_to", "people_find"]),
    ],
)
def test_schemes_per_mender_policy_and_request(naming, expected):
    plain = Mender(PLUGINS)
    assert names(Mender(PLUGINS, naming=naming)) == names(Mender(PLUGINS, Policy(naming=naming))) == expected
    assert names(plain.select(naming=naming)) == expected
    (call,) = plain.review(calling(expected[1], {}), naming=naming).calls
    assert (call.tool.function, call.tool.plugin, call.repairs) == (ship_to, "orders", ())


def test_a_plugins_own_scheme_wins_and_short_names_keep_the_context():
    mender = Mender([Plugin("orders", [ship_to], "Sales orders", Naming("short")), Plugin("people", [find])])
    assert names(mender) == ["ship_to", "people-find"]
    assert mender.definitions("mcp")[0]["description"] == "[orders: Sales orders]"


def test_a_clash_names_both_tools():
    def to(): ...

    with pytest.raises(DefinitionError, match=r"'ship_to' of plugin 'a' and 'to' of plugin 'a_ship'"):
        Mender([Plugin("a", [ship_to]), Plugin("a_ship", [to])], naming=Naming(separator="_"))


def test_only_the_selected_tools_run():
    mender = Mender(PLUGINS).select(["orders-find"])
    (call,) = mender.review(calling("people-find", {})).calls
    assert (call.verdict, call.problems[0].options) == ("retry", ("orders-find",))


def test_an_unselected_tool_is_never_mended_into_a_selected_one():
    tools = [{"name": "find"}, {"name": "people.find"}, {"name": "a_b"}, {"name": "a-b"}]
    mender = Mender(tools).select(["people.find", "a_b"])
    assert [mender.review(calling(name, {})).calls[0].verdict for name in ("find", "a-b")] == ["retry", "retry"]


@given(st.lists(st.text("ab._-9订单 ", min_size=1) | st.text("xy", min_size=63, max_size=70), unique=True))
def test_advertised_names_are_legal_and_distinct(originals):
    legal = legal_names(originals)
    assert len(set(legal)) == len(originals)
    assert all(map(LEGAL_NAME.fullmatch, legal))
    assert all(new == old for old, new in zip(originals, legal, strict=True) if LEGAL_NAME.fullmatch(old))
    assert legal_names(originals[::-1]) == legal[::-1]
