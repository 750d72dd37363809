"""An id that was copied from a result is spared the checks, but only where the request cannot contradict it."""

import pytest

from tests.cases import calling, codes, definition, result, review_one, user

TOOLS = [definition("void", {"invoice_id": "string"}), definition("ledger", {}, effect="read")]
LOOKED_UP = [calling("ledger", {}), result("INV-3071 and INV-3090 are open")]


@pytest.mark.parametrize(
    ("messages", "sent", "found"),
    [
        ([user("Void the older one"), *LOOKED_UP], "INV-3071", []),
        ([user("Void the older one"), *LOOKED_UP], "INV-3017", ["value_miscopied"]),
        ([user("Void INV-3090, not INV-3071"), *LOOKED_UP], "INV-3071", ["value_replaced"]),
        ([user("Void INV-3071. Sorry, INV-3090"), *LOOKED_UP], "INV-3071", ["value_replaced"]),
        ([user("What is open?"), *LOOKED_UP, user("Void INV-3090")], "INV-3071", ["identifier_other"]),
    ],
)
def test_a_copied_id_is_still_held_against_the_request(messages, sent, found):
    assert codes(review_one(TOOLS, "void", {"invoice_id": sent}, messages)) == found
