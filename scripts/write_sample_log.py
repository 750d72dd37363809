"""Writes the made-up shop log that `toolmend replay --sample` prints. No model took part: each mistake is put there."""

import json
import random
from datetime import datetime, timedelta, timezone

from toolmend.logs.entries import SAMPLE


def tool(name, description, required, **properties):
    schema = {"type": "object", "properties": properties, "required": required}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


TEXT, DAY = {"type": "string"}, {"type": "string", "format": "date"}
TOOLS = [
    tool("list_orders", "List the customer's orders.", [], limit={"type": "integer"}),
    tool("get_order", "Look up one order.", ["order_id"], order_id=TEXT),
    tool("cancel_order", "Cancel an order.", ["order_id"], order_id=TEXT),
    tool("refund_order", "Refund an order.", ["order_id", "amount"], order_id=TEXT, amount={"type": "number"}),
    tool("move_delivery", "Deliver on another day.", ["order_id", "day"], order_id=TEXT, day=DAY),
]
MONDAY = datetime(2026, 3, 9, 9, tzinfo=timezone(timedelta(hours=8)))
ITEMS = {"en": ["kettle", "desk lamp", "rain coat", "toaster"], "zh": ["水壶", "台灯", "雨衣", "烤箱"]}
chance = random.Random(7)


class Chat:
    def __init__(self, language):
        self.language, self.messages = language, []

    def order(self, status, paid=None):
        item, paid = chance.choice(ITEMS[self.language]), paid or chance.randrange(60, 400)
        return {"order_id": f"SO-{chance.randrange(20000, 90000)}", "item": item, "status": status, "paid": paid}

    def say(self, role, english, chinese):
        self.messages.append({"role": role, "content": english if self.language == "en" else chinese})

    def call(self, name, arguments, result):
        written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        made = {
            "id": f"call_{len(self.messages)}",
            "type": "function",
            "function": {"name": name, "arguments": written},
        }
        answer = {"role": "tool", "tool_call_id": made["id"], "content": json.dumps(result, ensure_ascii=False)}
        self.messages += [{"role": "assistant", "content": None, "tool_calls": [made]}, answer]

    def act(self, name, order, refusal=None, **arguments):
        result = {"error": refusal} if refusal else {"ok": True}
        self.call(name, {"order_id": order["order_id"], **arguments}, result)
        self.say(
            "assistant", *(("Sorry, that did not work.", "抱歉，没有办成。") if refusal else ("Done.", "办好了。"))
        )


def look_up(chat, order):
    chat.call("get_order", {"order_id": order["order_id"]}, order)


def cancel(chat, status="pending"):
    order = chat.order(status)
    chat.say("user", f"Please cancel {order['order_id']}.", f"请取消订单 {order['order_id']}。")
    look_up(chat, order)
    chat.act("cancel_order", order, None if status == "pending" else f"status is {status}, not pending")


def refund(chat, more=0):
    order = chat.order("delivered")
    amount, name = order["paid"] + more if more else chance.choice([order["paid"], 30, 50]), order["order_id"]
    chat.say("user", f"{name} arrived dented. Refund {amount}, please.", f"{name} 到货有磕碰，请退 {amount} 元。")
    look_up(chat, order)
    chat.act("refund_order", order, "amount is more than was paid" if more else None, amount=amount)


def misheard_amount(chat):
    order = chat.order("delivered", 399)
    name = order["order_id"]
    chat.say("user", f"Refund $150 on {name}, the lid is cracked.", f"订单 {name} 盖子裂了，退我三百八十元吧。")
    look_up(chat, order)
    chat.act("refund_order", order, amount=15 if chat.language == "en" else 308)


def move(chat, day="2026-03-13"):
    order = chat.order("pending")
    chat.say("user", f"Can {order['order_id']} come this Friday?", f"订单 {order['order_id']} 改到这周五送。")
    look_up(chat, order)
    chat.act("move_delivery", order, day=day)


def cancel_from_list(chat, row=2, limit=3):
    orders = [chat.order("pending") | {"item": item} for item in ITEMS[chat.language][:3]]
    chat.say("user", "Show my 3 open orders.", "看看我的 3 个订单。")
    chat.call("list_orders", {"limit": limit}, orders)
    listing = "\n".join(f"{at}. {one['order_id']} {one['item']}" for at, one in enumerate(orders, 1))
    chat.say("assistant", listing, listing)
    chat.say("user", "Cancel the third one.", "把第三个取消掉。")
    chat.act("cancel_order", orders[row])


def invented_order(chat):
    chat.say("user", "Where is my parcel?", "我的快递到哪了？")
    chat.call("get_order", {"order_id": "SO-48213"}, {"error": "no such order"})
    chat.say("assistant", "What is the order's number?", "请问订单号是多少？")


def track(chat, quotes='"'):
    order = chat.order("shipped")
    chat.say("user", f"Has {order['order_id']} left yet?", f"{order['order_id']} 发货了吗？")
    chat.call("get_order", json.dumps({"order_id": order["order_id"]}).replace('"', quotes), order)
    chat.say("assistant", "Yes, it is on its way.", "已经发货了。")


SOUND = [cancel] * 6 + [refund] * 5 + [move, move, cancel_from_list, track, track]
MISTAKEN = [
    lambda chat: cancel(chat, "shipped"),
    lambda chat: cancel(chat, "delivered"),
    lambda chat: refund(chat, more=40),
    lambda chat: refund(chat, more=100),
    misheard_amount,
    lambda chat: move(chat, "2026-03-12"),
    lambda chat: cancel_from_list(chat, row=1),
    lambda chat: cancel_from_list(chat, limit="3"),
    lambda chat: track(chat, quotes="'"),
    invented_order,
]


def main():
    plays = [(play, language) for play in SOUND + MISTAKEN for language in ITEMS]
    chance.shuffle(plays)
    with SAMPLE.open("w", encoding="utf-8") as log:
        for number, (play, language) in enumerate(plays):
            play(chat := Chat(language))
            model = "model-small" if chance.random() < (0.8 if play in MISTAKEN else 0.3) else "model-large"
            now = (MONDAY + timedelta(minutes=number * 11)).isoformat()
            record = {"model": model, "now": now, "messages": chat.messages, "tools": TOOLS}
            log.write(json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
