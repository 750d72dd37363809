"""OpenAI Responses, which can keep a conversation on the server."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from toolmend.testing.providers import rules
from toolmend.testing.providers.base import INPUT_TOKENS, OUTPUT_TOKENS, ScriptedProvider, pieces, seal, text_of
from toolmend.testing.providers.chat import NAME, ROLES, citation
from toolmend.testing.providers.rules import require
from toolmend.testing.request import Entry, Json, Request
from toolmend.testing.script import ScriptedReply, ToolCall

_USAGE = {
    "input_tokens": INPUT_TOKENS,
    "input_tokens_details": {"cached_tokens": 0},
    "output_tokens": OUTPUT_TOKENS,
    "output_tokens_details": {"reasoning_tokens": 0},
    "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
}


class Responses(ScriptedProvider):
    form = "responses"
    path = "()/responses"
    names_events = True

    def __init__(self) -> None:
        self._stored: dict[str, list[Json]] = {}
        self._reasoning_of: dict[str, str] = {}
        self._followers: dict[str, str] = {}

    def read(self, request: Request) -> None:
        body = request.body
        functions = [tool for tool in body.get("tools") or () if tool["type"] == "function"]
        request.tools = [function["name"] for function in functions]
        choice = body.get("tool_choice") or "auto"
        request.tool_choice = choice if isinstance(choice, str) else choice.get("mode", "required")
        stored, sent = self._items(body)
        system = [Entry("system", body["instructions"])] if body.get("instructions") else []
        # What the server wrote is not checked again, but its calls still need their outputs.
        trusted = [item | {"name": "f", "arguments": "{}"} if "arguments" in item else item for item in stored]
        request.transcript = system + _transcript(stored + sent)
        rules.require_tools(request.tools, NAME)
        for function in functions:
            if function.get("strict"):
                rules.require_strict_openai(function["parameters"])
        rules.require_calls(_transcript(trusted + sent), NAME, r".{1,64}", unique_ids=True)
        ids = [item["id"] for item in stored + sent if item.get("id")]
        require(len(ids) == len(set(ids)), "an item id is repeated")
        _require_programs(stored + sent)
        for item, following in pairwise([*sent, {}]):
            if follower := self._followers.get(item.get("id", "")):
                require(following.get("id") == follower, "a reasoning item lacks its required following item")
            if item.get("type") == "function_call" and item.get("id") is not None:
                rules.require_match("fc.*", item["id"], "the item id")
                require(self._reasoning_of.get(item["id"], item["id"]) in ids, "a call lacks its reasoning item")
            if item.get("type") == "reasoning" and item.get("encrypted_content"):
                require(item["encrypted_content"] == seal(item["id"]), "encrypted_content could not be verified")

    def whole(self, reply: ScriptedReply, request: Request) -> Json:
        stored, sent = self._items(request.body)
        output = _output(reply, request, _open_programs(stored + sent))
        response_id = f"resp_{request.number}"
        if request.body.get("store") is not False:
            self._stored[response_id] = stored + sent + output
        if reply.thinking:
            self._reasoning_of |= {item["id"]: output[0]["id"] for item in output}
            self._followers[output[0]["id"]] = output[1]["id"]
        echoed = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True, "previous_response_id": None}
        return {
            **{key: request.body.get(key, default) for key, default in echoed.items()},
            "id": response_id,
            "object": "response",
            "created_at": 1,
            "model": request.model,
            "error": None,
            "status": reply.reason or ("incomplete" if reply.is_cut else "completed"),
            "incomplete_details": {"reason": "max_output_tokens"} if reply.is_cut else None,
            "output": output,
            "usage": _USAGE,
        }

    def events(self, reply: ScriptedReply, request: Request) -> Iterator[Json]:
        response = self.whole(reply, request)
        begun: Json = response | {"status": "in_progress", "incomplete_details": None, "output": [], "usage": None}
        events: list[Json] = [{"type": f"response.{stage}", "response": begun} for stage in ("created", "in_progress")]
        for index, item in enumerate(response["output"]):
            events += (event | {"output_index": index} for event in _item_events(item))
        ending = "completed" if response["status"] == "completed" else "incomplete"
        events.append({"type": f"response.{ending}", "response": response})
        return (event | {"sequence_number": number} for number, event in enumerate(events))

    def _items(self, body: Json) -> tuple[list[Json], list[Json]]:
        previous, sent = body.get("previous_response_id"), body.get("input") or []
        require(previous is None or previous in self._stored, f"the previous response {previous!r} was not found")
        return self._stored.get(previous or "", []), [{"role": "user", "content": sent}] if type(sent) is str else sent


def _transcript(items: list[Json]) -> list[Entry]:
    entries: list[Entry] = []
    for item in items:
        kind = item.get("type") or "message"
        if kind == "function_call_output":
            entry = Entry("tool", text_of(item["output"]), answers=item["call_id"])
        elif kind == "function_call":
            require(isinstance(item["arguments"], str), "arguments must be a string")
            entry = Entry("assistant", calls=(ToolCall(item["name"], item["arguments"], item.get("call_id")),))
        elif kind == "message":
            entry = Entry(ROLES[item["role"]], text_of(item["content"]))
        else:
            continue
        if entries and entry.role == entries[-1].role == "assistant":
            earlier = entries.pop()
            entry = replace(entry, text=earlier.text + entry.text, calls=earlier.calls + entry.calls)
        entries.append(entry)
    return entries


def _open_programs(items: list[Json]) -> list[str]:
    ended = {item["call_id"] for item in items if item.get("type") == "program_output"}
    return [item["call_id"] for item in items if item.get("type") == "program" and item["call_id"] not in ended]


def _require_programs(items: list[Json]) -> None:
    def ids(kind: str) -> list[str]:
        return [item["call_id"] for item in items if item.get("type") == kind]

    latest = takewhile(lambda item: item.get("type") in ("function_call", "function_call_output"), reversed(items))
    waiting = [item["caller"]["caller_id"] for item in latest if item["type"] == "function_call" and "caller" in item]
    rules.require_programs(ids("program"), ids("program_output"), waiting)


def _output(reply: ScriptedReply, request: Request, programs: list[str]) -> list[Json]:
    number = request.number
    output: list[Json] = []
    if reply.thinking:
        summary = [{"type": "summary_text", "text": reply.thinking}]
        sealed = seal(f"rs_{number}")
        output.append({"type": "reasoning", "id": f"rs_{number}", "summary": summary, "encrypted_content": sealed})
    output += ({"type": "program_output", "id": f"out_{one}", "call_id": one, "result": ""} for one in programs)
    if reply.text or not reply.calls:
        cited = {"type": "url_citation"} | citation(reply)
        content = [{"type": "output_text", "text": reply.text, "annotations": [cited] if reply.source else []}]
        output.append({"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content})
    caller = {"caller": {"type": "program", "caller_id": f"program_{number}"}} if reply.is_programmed else {}
    if caller:
        output.append(
            {"type": "program", "id": f"pr_{number}", "call_id": f"program_{number}", "code": "", "fingerprint": ""}
        )
    for index, call in enumerate(reply.calls):
        ids = caller | {
            "id": f"fc_{number}_{index}",
            "call_id": f"call_{number}_{index}" if call.id is None else call.id,
        }
        output.append({"type": "function_call", **ids, "name": call.name, "arguments": call.arguments})
    for item in output[bool(reply.thinking) :]:
        item["status"] = "incomplete" if reply.is_cut and item is output[-1] else "completed"
    return output


def _item_events(item: Json) -> Iterator[Json]:
    place = {"item_id": item["id"]}
    emptied = {key: type(item[key])() for key in ("arguments", "content", "encrypted_content") if key in item}
    yield {"type": "response.output_item.added", "item": item | emptied | {"status": "in_progress"}}
    if item["type"] == "function_call":
        for piece in pieces(item["arguments"]):
            yield {"type": "response.function_call_arguments.delta", "delta": piece, **place}
        done = {"name": item["name"], "arguments": item["arguments"]}
        yield {"type": "response.function_call_arguments.done", **done, **place}
    elif item["type"] == "message":
        (part,) = item["content"]
        place["content_index"] = 0
        yield {"type": "response.content_part.added", "part": part | {"text": "", "annotations": []}, **place}
        for piece in pieces(part["text"]):
            yield {"type": "response.output_text.delta", "delta": piece, "logprobs": [], **place}
        for at, one in enumerate(part["annotations"]):
            yield {"type": "response.output_text.annotation.added", "annotation_index": at, "annotation": one, **place}
        yield {"type": "response.output_text.done", "text": part["text"], "logprobs": [], **place}
        yield {"type": "response.content_part.done", "part": part, **place}
    yield {"type": "response.output_item.done", "item": item}
