"""A guard holds for a tool whose name the policy spells in another style."""

import pytest

from tests.cases import definition
from toolmend import Policy
from toolmend.fronts.guards import guarding_mender


@pytest.mark.parametrize(("name", "confirms"), [("voidInvoice", True), ("Void-Invoice", True), ("avoid_tolls", False)])
def test_a_pattern_that_matches_no_tool_as_it_is_written(name, confirms):
    mender = guarding_mender([definition(name, {})], Policy(tools={"void_*": {"effect": "irreversible"}}))
    assert mender.toolset.offers[0].needs_confirmation is confirms
