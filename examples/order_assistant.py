"""An order assistant over SQLite, in English and Chinese. Its business rules are in order_assistant.toml.

python examples/order_assistant.py                            # a demonstration that needs no key
python examples/order_assistant.py --provider openai --model MODEL    # talk to it yourself
"""

import argparse
import json
import re
import sqlite3
import sys
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel

import toolmend
from toolmend.testing import ScriptedModel, Step, call

ZONE = "Asia/Shanghai"
CUSTOMER, PHONE_ENDING = "C-1", "8046"
"""Whose chat this is, as the application knows from its session, and what they prove it with."""
SYSTEM = "You help one customer with their orders. Answer in the language that they write in."
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
"""What a model could drive the terminal with."""


class Status(StrEnum):
    PENDING = "pending"
    SHIPPED = "shipped"
    COMPLETED = "completed"
    CANCELLED = "cancelled"


class Order(BaseModel):
    id: int
    customer: str
    placed: date
    item: str
    yuan: int
    refunded: int
    status: Status


class Shop:
    def __init__(self, today: date) -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.row_factory = sqlite3.Row
        self._db.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, placed, customer, item, yuan, status, refunded)")
        orders = [
            (1001, 30, CUSTOMER, "机械键盘 keyboard", 399, "completed"),
            (1002, 5, CUSTOMER, "龙井茶 tea", 128, "completed"),
            (1003, 2, CUSTOMER, "台灯 desk lamp", 89, "pending"),
            (1004, 1, CUSTOMER, "雨伞 umbrella", 50, "pending"),
            (1005, 1, "C-2", "水壶 kettle", 75, "pending"),
        ]
        rows = [(id, str(today - timedelta(days)), *rest) for id, days, *rest in orders]
        self._db.executemany("INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, 0)", rows)

    def orders(self, where: str, *values: object) -> list[Order]:
        return [Order(**row) for row in self._db.execute(f"SELECT * FROM orders WHERE {where} ORDER BY id", values)]

    @toolmend.tool(
        effect="read",
        rules=["start_date <= end_date"],
        context={"customer": "customer"},
        vocabulary={"status": {"已完成": ["completed"], "待发货": ["pending"], "unshipped": ["pending"]}},
    )
    def query_orders(
        self, customer: str, start_date: date, end_date: date, status: list[Status] | None = None
    ) -> list[Order]:
        """List the orders placed in a period. 查询一段时间内的订单。

        Args:
            start_date: The first day.
            end_date: The last day, inclusive.
            status: Only orders in these states.
        """
        found = self.orders("customer = ? AND placed BETWEEN ? AND ?", customer, str(start_date), str(end_date))
        return [order for order in found if not status or order.status in status]

    @toolmend.tool(effect="read")
    def verify_phone(self, last_four_digits: str) -> bool:
        """Verify the customer by the end of their phone number. 用手机尾号验证客户身份。"""
        return last_four_digits == PHONE_ENDING

    @toolmend.tool(effect="irreversible", sources={"order_id": "query_orders[].id"})
    def cancel_order(self, order_id: int) -> Order:
        """Cancel an order that has not shipped. 取消尚未发货的订单。"""
        with self._db:
            self._db.execute("UPDATE orders SET status = 'cancelled', refunded = yuan WHERE id = ?", (order_id,))
        return self.orders("id = ?", order_id)[0]

    @toolmend.tool(effect="irreversible", sources={"order_id": "query_orders[].id"})
    def refund_order(self, order_id: int, amount: int) -> Order:
        """Pay back some or all of an order, in yuan. 为订单退款。"""
        with self._db:
            self._db.execute("UPDATE orders SET refunded = refunded + ? WHERE id = ?", (amount, order_id))
        return self.orders("id = ?", order_id)[0]


def assistant(client: Any, model: str, shop: Shop, **options: Any) -> toolmend.Agent:
    policy = toolmend.load_policy(Path(__file__).with_suffix(".toml"))
    tools, context = [toolmend.Plugin("orders", shop)], {"customer": CUSTOMER}
    return toolmend.Agent(client, model=model, tools=tools, policy=policy, system=SYSTEM, context=context, **options)


def talk(agent: toolmend.Agent, messages: Iterable[str], *, echo: bool) -> None:
    for message in filter(None, map(str.strip, messages)):
        if echo:
            print(f"> {message}")
        with agent.stream(message, conversation="customer") as stream:
            for text in stream:
                print(CONTROL.sub("\ufffd", text), end="", flush=True)
        print()
        for finding in stream.result.findings:
            print(f"  [toolmend: {finding.code}]")
        print()


def listing(opening: str) -> Step:
    """The scripted model's answers come from what the tools really returned."""

    def answer(request: Any) -> str:
        found = json.loads(request.results[0])
        orders = found if isinstance(found, list) else [found]
        return "\n".join([opening, *("- {id} {item} {placed} ¥{yuan} {status}".format(**one) for one in orders)])

    return answer


def demonstrate() -> Shop:
    """A scripted model makes the mistakes that real ones make. Everything else is real."""
    now = datetime(2026, 3, 16, 10, tzinfo=ZoneInfo(ZONE))
    dialogue: list[tuple[str, list[Step]]] = [
        (
            "帮我查一下上周三到昨天的订单，只要已完成的",
            # A first day that is one out leads to a second draft. That has the wrong separator, Python's quotes and
            # the user's word for a status, which are mended.
            [
                call(
                    "orders-query_orders",
                    {"start_date": "2026-03-12", "end_date": "2026-03-15", "status": ["completed"]},
                ),
                call(
                    "orders.query_orders",
                    str({"start_date": "2026-03-11", "end_date": "2026-03-15", "status": "已完成"}),
                ),
                listing("找到以下订单："),
            ],
        ),
        (
            "Which orders from the last 7 days are still pending?",
            # A reply that is cut off goes back to the model.
            [
                call("orders-query_orders", '{"start_date": "2026-03-10", "end_date": "2026-03-1').cut(),
                call(
                    "orders-query_orders", {"start_date": "2026-03-10", "end_date": "2026-03-16", "status": ["pending"]}
                ),
                listing("These are pending:"),
            ],
        ),
        (
            "取消第二个",
            # A rule wants the customer verified first.
            [call("orders-cancel_order", {"order_id": 1004}), "请告诉我您手机号的后四位。"],
        ),
        (
            PHONE_ENDING,
            [
                call("orders-verify_phone", {"last_four_digits": PHONE_ENDING}),
                call("orders-cancel_order", {"order_id": 1004}),
            ],
        ),
        ("确认", [listing("已取消：")]),
        (
            "The tea was stale. Refund 200 on order 1002.",
            # More than was paid. The model is told the figure.
            [call("orders-refund_order", {"order_id": 1002, "amount": 200}), "I can refund up to ¥128. Shall I?"],
        ),
    ]
    shop = Shop(now.date())
    with ScriptedModel(*(step for _, steps in dialogue for step in steps)) as model:
        talk(assistant(model.client(), "scripted", shop, now=now), (message for message, _ in dialogue), echo=True)
    return shop


def connect(provider: str) -> Any:
    """Each SDK takes its key, and any other base URL, from the environment."""
    if provider == "anthropic":
        from anthropic import Anthropic

        return Anthropic()
    if provider == "gemini":
        from google.genai import Client

        return Client()
    from openai import OpenAI

    return OpenAI()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--provider", choices=["openai", "anthropic", "gemini"], default="openai")
    parser.add_argument("--model", help="without one, a scripted model gives a demonstration")
    options = parser.parse_args()
    if options.model is None:
        demonstrate()
        return
    print(f"Ask about your orders, in English or 中文. Your phone ends in {PHONE_ENDING}. Ctrl-D ends.\n")
    shop = Shop(datetime.now(ZoneInfo(ZONE)).date())
    talk(assistant(connect(options.provider), options.model, shop), sys.stdin, echo=not sys.stdin.isatty())


if __name__ == "__main__":
    main()
