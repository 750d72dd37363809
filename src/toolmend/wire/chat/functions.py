"""Chat Completions with the old `functions` parameter. A reply holds one call at most, and it has no id."""

from collections.abc import Collection, Sequence
from typing import Any

from toolmend.core.values import Json, text_of
from toolmend.schema.naming import legal_name
from toolmend.wire.chat.reply import ChatReplies
from toolmend.wire.chat.request import ChatRequests
from toolmend.wire.codec import decode
from toolmend.wire.reply import Part, Reply, Result, without


class OldFunctions(ChatRequests, ChatReplies):
    needs_ids = False
    most_calls = 1

    def tools(self, body: Json) -> tuple[Any, Collection[str]]:
        return body["functions"], ()

    def is_out_of_reach(self, body: Json) -> bool:
        return bool(body.get("tools"))

    def allowed(self, body: Json) -> list[str] | None:
        return super().allowed({"tool_choice": body.get("function_call")})

    def requires_call(self, body: Json) -> bool:
        return bool(self.allowed(body))

    def corrected(self, body: Json, reply: Reply, replay: Reply, results: Sequence[Result]) -> Json:
        # Healing knows only calls with ids, so these are made acceptable here.
        (said,) = self.items(replay)
        items: list[Json] = []
        for call, result in zip(replay.message.calls, results, strict=True):
            name, arguments = legal_name(call.name), text_of(call.arguments)
            function = {"name": name, "arguments": arguments if isinstance(decode(arguments), dict) else "{}"}
            items += [said | {"function_call": function}, {"role": "function", "name": name, "content": result.text}]
            said = said | {"content": None}
        return self.extended(body, items)

    def _with_parts(self, payload: Json, parts: list[Part]) -> Json:
        payload = super()._with_parts(payload, parts)
        (choice,) = payload["choices"]
        if not (calls := choice["message"].get("tool_calls")):
            return payload
        message = without(choice["message"], "tool_calls") | {"function_call": calls[0]["function"]}
        finish = "function_call" if choice["finish_reason"] == "tool_calls" else choice["finish_reason"]
        return payload | {"choices": [choice | {"message": message, "finish_reason": finish}]}
