"""An order assistant over SQLite, in English and Chinese.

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
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel

import toolmend
from toolmend.testing import ScriptedModel, Step, call

ZONE = "Asia/Shanghai"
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
    placed: date
    item: str
    yuan: int
    status: Status


class Shop:
    def __init__(self, today: date) -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.row_factory = sqlite3.Row
        self._db.execute("CREATE TABLE orders (id INTEGER PRIMARY KEY, placed, item, yuan, status)")
        orders = [
            (1001, 30, "机械键盘 keyboard", 399, "completed"),
            (1002, 5, "龙井茶 tea", 128, "completed"),
            (1003, 2, "台灯 desk lamp", 89, "pending"),
            (1004, 1, "雨伞 umbrella", 50, "pending"),
        ]
        rows = [(id, str(today - timedelta(days)), *rest) for id, days, *rest in orders]
        self._db.executemany("INSERT INTO orders VALUES (?, ?, ?, ?, ?)", rows)

    def orders(self, where: str, *values: object) -> list[Order]:
        return [Order(**row) for row in self._db.execute(f"SELECT * FROM orders WHERE {where} ORDER BY id", values)]

    def preview(self, order_id: int) -> str:
        """What the user is about to cancel, in terms that read the same in both languages."""
        return "".join(f"#{one.id} {one.item}, {one.placed}, ¥{one.yuan}" for one in self.orders("id = ?", order_id))

    @toolmend.tool(
        effect="read",
        rules=["start_date <= end_date"],
        vocabulary={"status": {"已完成": ["completed"], "待发货": ["pending"], "unshipped": ["pending"]}},
    )
    def query_orders(self, start_date: date, end_date: date, status: list[Status] | None = None) -> list[Order]:
        """List the orders placed in a period. 查询一段时间内的订单。

        Args:
            start_date: The first day.
            end_date: The last day, inclusive.
            status: Only orders in these states.
        """
        found = self.orders("placed BETWEEN ? AND ?", str(start_date), str(end_date))
        return [order for order in found if not status or order.status in status]

    @toolmend.tool(effect="irreversible", sources={"order_id": "query_orders[].id"}, show_errors=True)
    def cancel_order(self, order_id: int) -> Order:
        """Cancel an order that has not shipped. 取消尚未发货的订单。"""
        with self._db:
            query = "UPDATE orders SET status = 'cancelled' WHERE id = ? AND status = 'pending'"
            if not self._db.execute(query, (order_id,)).rowcount:
                raise ValueError(f"there is no pending order {order_id}")
        return self.orders("id = ?", order_id)[0]


def assistant(client: Any, model: str, shop: Shop, **options: Any) -> toolmend.Agent:
    policy = toolmend.Policy(timezone=ZONE, tools={"cancel_order": toolmend.ToolPolicy(preview=shop.preview)})
    tools = [toolmend.Plugin("orders", shop)]
    return toolmend.Agent(client, model=model, tools=tools, policy=policy, system=SYSTEM, **options)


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
            # The wrong separator, Python's quotes, a first day that is one out, and the user's word for a status.
            [
                call(
                    "orders.query_orders",
                    str({"start_date": "2026-03-12", "end_date": "2026-03-15", "status": "已完成"}),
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
            # The wrong order. A write is never changed on a guess, so the model is told which one was meant.
            [call("orders-cancel_order", {"order_id": 1003}), call("orders-cancel_order", {"order_id": 1004})],
        ),
        ("确认", [listing("已取消：")]),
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
    print("Ask about your orders, in English or 中文. Ctrl-D ends.\n")
    shop = Shop(datetime.now(ZoneInfo(ZONE)).date())
    talk(assistant(connect(options.provider), options.model, shop), sys.stdin, echo=not sys.stdin.isatty())


if __name__ == "__main__":
    main()
