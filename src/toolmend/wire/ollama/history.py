"""Ollama's histories. The server leaves all but the type of a call's arguments to the model's template."""

from toolmend.core.values import Json
from toolmend.wire.chat.history import ChatHistory
from toolmend.wire.healer import as_object
from toolmend.wire.history_shape import Demands


def _objects_as_arguments(history: list[Json], body: Json) -> list[Json]:
    def mended(call: Json) -> Json:
        arguments = call["function"].get("arguments")
        if arguments is None or isinstance(arguments, dict):
            return call
        return call | {"function": call["function"] | {"arguments": as_object(arguments)}}

    return [
        one | {"tool_calls": list(map(mended, calls))} if (calls := one.get("tool_calls")) else one for one in history
    ]


HISTORY = ChatHistory(Demands(needs_pairs=False, quirks=(("history_arguments", _objects_as_arguments),)))
