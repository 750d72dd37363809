from pathlib import Path

import pytest

from tests.cases import calling, definition
from tests.rules.shop import TOOLS, policy
from toolmend import DefinitionError, Mender, Policy, ToolPolicy, load_policy, tool
from toolmend.rules.declarations import reads_history, verify_policy


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"rules": ["amount <"]}, "rule 'amount <': not an expression"),
        ({"rules": ["ordr(order_id).paid > 0"]}, "'ordr' is no function or record"),
        ({"rules": ["order().paid > 0"]}, r"looked up as order\(order_id\)"),
        ({"rules": ["succeeded(order_id)"]}, "name in quotes"),
        ({"rules": ["order_id.zfill(9)"]}, "no method 'zfill'"),
        ({"rules": ["amount < 5 or 'Too much.'"]}, "would always hold"),
        ({"rules": [{"say": "No."}]}, "needs `must`"),
        ({"rules": [{"must": "amount > 0", "says": "No."}]}, "unknown field `says`"),
        ({"rules": [{"must": "amount > 0", "unseen": "skip"}]}, "there are: retry, pass"),
        ({"rules": [{"must": "amount > 0", "say": "{context.customer}"}]}, "never shown"),
        ({"rules": [{"must": "amount > 0", "say": "{amount"}]}, "say: "),
        ({"rules": [{"must": "amount > 0", "say": {"fr": "Non."}}]}, "no language 'fr'"),
        ({"confirm": "amount >"}, "confirm 'amount >'"),
        ({"preview": "{ordr(order_id).item}"}, "preview: 'ordr'"),
        ({"let": {"today": "1"}}, "let today"),
    ],
)
def test_mistake_that_needs_no_tools(entry, said):
    with pytest.raises(DefinitionError, match=rf"\[tools.refund\].*{said}"):
        verify_policy(policy(**entry))


@pytest.mark.parametrize(
    "records",
    [{"order": ["get_order"]}, {"order": ["a.b[]"]}, {"order": []}, {"sum": ["a.b"]}, {"a": ["a.b", "a.b,c"]}],
)
def test_mistake_in_records(records):
    with pytest.raises(DefinitionError, match=r"\[records\]"):
        verify_policy(policy(records))


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"rules": ["amount <= paid"]}, "'paid' is not a parameter"),
        ({"rules": ["amont <= paid"], "sources": {"order_id": "list_orders[].order_id"}}, "'amont' is not a"),
        ({"rules": ["succeeded('login')"]}, "no tool 'login'"),
        ({"rules": ["order(order_id)"], "records": {"order": ["get_ordr.id"]}}, "does not begin with the name"),
        ({"rules": [{"must": "amount > 0", "say": "{who}"}], "let": {"who": "context.customer"}}, "never shown"),
        ({"rules": ["a"], "let": {"a": "b", "b": "a"}}, "defined by itself"),
        ({"rules": ["amount"], "let": {"amount": "1"}}, "already a parameter"),
        ({"confirm": "total > 5"}, "'total' is not a parameter"),
        ({"preview": "{total}"}, "'total' is not a parameter"),
        ({"soft": ["amount"]}, "only a read"),
        ({"soft": ["amount"], "effect": "read"}, "no minimum or maximum"),
    ],
)
def test_mistake_that_the_tools_show(entry, said):
    with pytest.raises(DefinitionError, match=f"tool refund: .*{said}"):
        Mender(TOOLS, policy(**entry))


def test_decorator_checks_names_but_leaves_records_to_the_policy():
    def refund(order_id: str, amount: float): ...

    tool(rules=["amount <= order(order_id).paid"], confirm="amount > 5")(refund)
    with pytest.raises(DefinitionError, match="'paid' is not a parameter"):
        tool(rules=["amount <= paid"])(refund)


@pytest.mark.parametrize(
    ("entry", "reads"),
    [
        ({"rules": ["abs(amount) > 0", lambda amount: True], "confirm": True, "preview": "{amount}"}, False),
        ({"rules": ["order(order_id).paid"]}, True),
        ({"rules": [lambda seen: True]}, True),
        ({"confirm": "succeeded('refund')"}, True),
        ({"preview": {"zh": "{order(order_id).item}"}}, True),
    ],
)
def test_reads_history(entry, reads):
    assert reads_history(ToolPolicy(**entry)) is reads


def test_entries_merge_so_that_no_guard_is_lost():
    merged = ToolPolicy(context={"a": "x"}, rules=["a"]).overridden_by(ToolPolicy(context={"b": "y"}, rules=["b"]))
    assert (merged.context, list(merged.rules)) == ({"a": "x", "b": "y"}, ["a", "b"])


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[2] / "examples").glob("*.toml")), ids=lambda path: path.name
)
def test_example_policies_load(path):
    assert load_policy(path).tools


def test_a_tool_that_a_request_lacks_is_logged_once(caplog):
    policy = Policy(tools={"ship": {"rules": ["not calls('shpi')"]}})
    with pytest.raises(DefinitionError, match="shpi"):
        Mender([definition("ship", {})], policy)
    mender = Mender([definition("ship", {})], policy, lenient=True)
    assert [mender.review(calling("ship", {})).calls[0].verdict for _ in range(2)] == ["run", "run"]
    assert caplog.text.count("there is no tool") == 1
