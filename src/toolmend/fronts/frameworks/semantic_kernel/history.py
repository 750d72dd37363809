"""A `ChatHistory` on the wire, and back."""

from typing import Any

from semantic_kernel import contents as sk

from toolmend.core.conversation import Message
from toolmend.fronts.frameworks.transcript import FrameworkMessages, sent_call
from toolmend.turn import Send

_ROLES: dict[str, Any] = {"developer": "system"}


class KernelMessages(FrameworkMessages[sk.ChatMessageContent]):
    def __init__(self, history: sk.ChatHistory) -> None:
        super().__init__(single for message in history.messages for single in _one_result_each(message))

    def sendable(self, send: Send) -> sk.ChatHistory:
        # Gemini's connector merges results into the messages that it is given.
        return sk.ChatHistory(messages=[one.model_copy(update={"items": [*one.items]}) for one in self.messages(send)])

    def read(self, message: sk.ChatMessageContent) -> Message:
        opaque = any(isinstance(item, sk.binary_content.BinaryContent) for item in message.items)
        if results := [item for item in message.items if isinstance(item, sk.FunctionResultContent)]:
            return Message("tool", str(results[0].result), answers=results[0].id or "", opaque=opaque)
        text = "".join(item.text for item in message.items if isinstance(item, sk.TextContent))
        calls = tuple(sent_call(call.id, call.name, call.arguments) for call in calls_in(message))
        return Message(_ROLES.get(message.role.value, message.role.value), text, calls, opaque=opaque)

    def write(self, said: Message, like: sk.ChatMessageContent | None, tool: str = "") -> sk.ChatMessageContent:
        items: list[Any]
        if said.role == "tool":
            result = like.items[0] if like else sk.FunctionResultContent(result=said.text, id="")
            # With no plugin to join to it, Gemini's connector gives a result the very name of its call.
            named = {"id": said.answers, "name": tool, "function_name": tool, "plugin_name": None}
            items = [result.model_copy(update=named)]
        else:
            items = [item for item in like.items if _is_other(item)] if like else []
            items += [sk.TextContent(text=said.text)] if said.text else []
            # A signature belongs to a place in the reply.
            signed = (call.metadata for call in (calls_in(like) if like else ()))
            items += [
                sk.FunctionCallContent(
                    id=call.id, name=call.name, arguments=call.arguments, metadata=next(signed, None)
                )
                for call in said.calls
            ]
        if like is None:
            return sk.ChatMessageContent(role=sk.AuthorRole(said.role), items=items)
        finish = like.finish_reason and sk.FinishReason("tool_calls" if said.calls else "stop")
        return like.model_copy(update={"items": items, "finish_reason": finish})


def _one_result_each(message: sk.ChatMessageContent) -> list[sk.ChatMessageContent]:
    results = [item for item in message.items if isinstance(item, sk.FunctionResultContent)]
    return [message.model_copy(update={"items": [result]}) for result in results] or [message]


def calls_in(message: sk.ChatMessageContent) -> list[sk.FunctionCallContent]:
    return [item for item in message.items if isinstance(item, sk.FunctionCallContent)]


def _is_other(item: Any) -> bool:
    return not isinstance(item, (sk.TextContent, sk.FunctionCallContent))
