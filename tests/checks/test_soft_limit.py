import pytest

from tests.cases import codes, definition, review_one
from toolmend import Policy

SIZE = {"type": "integer", "minimum": 1, "exclusiveMaximum": 101}
TOOL = definition("search", {"limit": SIZE, "floor": SIZE}, effect="read")
SOFT = Policy(tools={"search": {"soft": ["limit"]}})


@pytest.mark.parametrize(("sent", "used"), [(500, 100), ("500", 100), (0, 1), (100, 100)])
def test_clamped(sent, used):
    call = review_one([TOOL], "search", {"limit": sent}, policy=SOFT)
    assert (call.verdict, call.arguments) == ("run", {"limit": used})
    assert ("value_clamped" in codes(call)) == (sent != used)


def test_other_parameters_are_not():
    assert review_one([TOOL], "search", {"floor": 500}, policy=SOFT).verdict == "retry"
