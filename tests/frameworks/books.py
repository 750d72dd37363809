"""Typed tools and outputs, as the frameworks' users write them."""

from datetime import date

from pydantic import BaseModel

from toolmend import Policy
from toolmend.testing import call

ASKED = "Today is 2026-05-14. Refund 30 on invoice 5120, and sum up what happened yesterday."
REFUND = {"invoice": 5120, "amount": 30}
QUOTED = {"invoice": "5120", "Amount": 30}
UNKNOWN = call("shred_everything")
STRICT = Policy(approvals={"confirm": "writes"}, caution="careful")
IMPATIENT = Policy(loop={"corrections": 1})


class Summary(BaseModel):
    """What was done."""

    customer_id: str
    start_date: date
    end_date: date


ODD = {"customer_id": "<customer_id>", "start_date": "2026-05-12", "end_date": "2020-01-01"}
"""As a call it would be doubted and corrected. As output it is the framework's to judge."""


def refunding(ran):
    async def refund(invoice: int, amount: int) -> str:
        """Refund part of an invoice."""
        ran.append({"invoice": invoice, "amount": amount})
        return "refunded"

    return refund
