"""The items of a response's output."""

import re
from collections.abc import Sequence

from toolmend.core.call import SentCall
from toolmend.core.values import Json
from toolmend.wire.reply import Part, Sort, derived_id, string

CALLS = {"function_call": "arguments", "custom_tool_call": "input"}
"""Each type of call, and the field that holds what the model wrote."""
_ACTIONS = ("computer_call", "local_shell_call", "apply_patch_call", "mcp_approval_request")
_OWN_ID = re.compile(r"[a-z]+_tm[0-9a-f]{24}")


def part_of(item: Json) -> Part:
    kind = item.get("type")
    if kind in CALLS:
        arguments = item.get(CALLS[kind])
        call = SentCall(string(item.get("call_id")), string(item.get("name")), "" if arguments is None else arguments)
        return Part(Sort.CALL, item, "", call)
    if kind in ("message", "reasoning"):
        text = "".join(string(entry.get("text")) for entry in item.get("content") or ())
        return Part(Sort.TEXT if kind == "message" else Sort.REASONING, item, text)
    # A shell or a tool search runs either at the provider or in the application.
    hosted = string((item.get("environment") or {}).get("type")).startswith("container")
    local = (kind == "shell_call" and not hosted) or (kind == "tool_search_call" and item.get("execution") == "client")
    return Part(Sort.ACTION if local or kind in _ACTIONS else Sort.OTHER, item)


def own_id(prefix: str, *seeds: object) -> str:
    """For an item that the server does not know. It can be told from the server's when it comes back."""
    return f"{prefix}_tm{derived_id(*seeds)}"


def is_own(item: Json) -> bool:
    return bool(_OWN_ID.fullmatch(string(item.get("id"))))


def message_item(text: str, *seeds: object) -> Json:
    head = {"type": "message", "id": own_id("msg", *seeds), "role": "assistant", "status": "completed"}
    return head | {"content": [output_text(text)]}


def output_for(call: Json, text: str) -> Json:
    """A program that made the call goes on only if the output names it."""
    caller = {"caller": call["caller"]} if call.get("caller") else {}
    return {"type": f"{call['type']}_output", "call_id": call.get("call_id", ""), "output": text} | caller


def output_text(text: str, sources: Sequence[Json] = ()) -> Json:
    """With the annotations of each text in the messages `sources` that is part of `text`, at their places there."""
    annotations = []
    for entry in (entry for item in sources for entry in item.get("content") or ()):
        if entry.get("annotations") and (shift := text.find(string(entry.get("text")))) >= 0:
            annotations += [
                one | {key: one[key] + shift for key in ("index", "start_index", "end_index") if key in one}
                for one in entry["annotations"]
            ]
    return {"type": "output_text", "text": text, "annotations": annotations}
