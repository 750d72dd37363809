"""Small catalogues for the tests of routing."""

from tests.cases import definition

_STATUS = {"type": "string", "enum": ["completed", "pending", "refunded"]}


def _orders(query, cancel, refund):
    return [
        definition("query_orders", {"start_date": "string", "status": _STATUS}, effect="read", description=query),
        definition("cancel_order", {"order_id": "string"}, description=cancel),
        definition("refund_order", {"order_id": "string", "amount": "number"}, description=refund),
    ]


ENGLISH = _orders("List orders in a date range.", "Cancel an order that has not shipped.", "Refund a paid order.")
CHINESE = _orders("按日期范围查询订单。", "取消尚未发货的订单。", "为已付款的订单退款。")

SUBJECTS = """invoice customer ticket server domain coupon playlist recipe flight hotel contract device badge shipment
    survey lesson patient vehicle parcel channel budget meeting license dataset webhook""".split()
VERBS = "list create rename archive export share".split()
LARGE = [
    definition(f"{verb}_{subject}", {"name": "string"}, description=f"{verb.title()} a {subject}.")
    for subject in SUBJECTS
    for verb in VERBS
]
