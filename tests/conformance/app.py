"""An application's own tool loop, written once for each official SDK. It trusts whatever it receives."""

import asyncio
import inspect
import json
from dataclasses import dataclass

FORMS = ("openai", "responses", "anthropic", "gemini")
"""Those that every front speaks."""
ALL_FORMS = (*FORMS, "ollama", "bedrock")


@dataclass
class Received:
    text: str
    calls: list
    """Of (id, name, arguments)."""
    messages: list
    """What the application adds to its history."""
    output_tokens: int | None
    whole: object = None
    """All that the SDK gave."""


async def _settled(value):
    return await value if inspect.isawaitable(value) else value


async def _listed(stream):
    stream = await _settled(stream)
    return [item async for item in stream] if hasattr(stream, "__aiter__") else list(stream)


async def _final(manager, method):
    """The result of one of the SDKs' own stream helpers, which are strict about the order of events."""
    if hasattr(manager, "__aenter__"):
        async with manager as stream:
            return await getattr(stream, method)()
    with manager as stream:
        return getattr(stream, method)()


class Chat:
    def user(self, text):
        return {"role": "user", "content": text}

    def calling(self, *calls):
        made = [{"id": id, "type": "function", "function": {"name": n, "arguments": a}} for id, n, a in calls]
        return [{"role": "assistant", "content": None, "tool_calls": made}]

    def results(self, *results):
        return [{"role": "tool", "tool_call_id": id, "content": text} for id, _, text in results]

    async def ask(self, client, history, tools, stream, system="", model="scripted", **options):
        messages = [{"role": "system", "content": system}, *history] if system else history
        options |= {"tools": [{"type": "function", "function": tool} for tool in tools]} if tools else {}
        if stream:
            options |= {"stream": True, "stream_options": {"include_usage": True}}
        answer = client.chat.completions.create(model=model, messages=messages, **options)
        if stream:
            from openai.lib.streaming.chat import ChatCompletionStreamState

            state = ChatCompletionStreamState()
            for chunk in await _listed(answer):
                state.handle_chunk(chunk)
            answer = state.current_completion_snapshot
        answer = await _settled(answer)
        message = answer.choices[0].message
        calls = [(one.id, one.function.name, json.loads(one.function.arguments)) for one in message.tool_calls or ()]
        tokens = answer.usage and answer.usage.completion_tokens
        return Received(message.content or "", calls, [message.model_dump(exclude_none=True)], tokens, answer)


class Responses(Chat):
    def calling(self, *calls):
        return [{"type": "function_call", "call_id": id, "name": n, "arguments": a} for id, n, a in calls]

    def results(self, *results):
        return [{"type": "function_call_output", "call_id": id, "output": text} for id, _, text in results]

    async def ask(self, client, history, tools, stream, system="", model="scripted", **options):
        options |= {"model": model, "input": history, "tools": [{"type": "function", **tool} for tool in tools]}
        options |= {"instructions": system} if system else {}
        if stream:
            answer = await _final(client.responses.stream(**options), "get_final_response")
        else:
            answer = await _settled(client.responses.create(**options))
        made = [item for item in answer.output if item.type == "function_call"]
        calls = [(item.call_id, item.name, json.loads(item.arguments)) for item in made]
        items = [item.model_dump(exclude_none=True, warnings=False) for item in answer.output]
        return Received(answer.output_text, calls, items, answer.usage and answer.usage.output_tokens, answer)


class Anthropic(Chat):
    def calling(self, *calls):
        uses = [{"type": "tool_use", "id": id, "name": name, "input": _value(text)} for id, name, text in calls]
        return [{"role": "assistant", "content": uses}]

    def results(self, *results):
        blocks = [{"type": "tool_result", "tool_use_id": id, "content": text} for id, _, text in results]
        return [{"role": "user", "content": blocks}]

    async def ask(self, client, history, tools, stream, system="", model="scripted", **options):
        described = [_with_schema_as("input_schema", tool) for tool in tools]
        options |= {"model": model, "max_tokens": 2048, "messages": history, "tools": described}
        options |= {"system": system} if system else {}
        if stream:
            answer = await _final(client.messages.stream(**options), "get_final_message")
        else:
            answer = await _settled(client.messages.create(**options))
        text = "".join(block.text for block in answer.content if block.type == "text")
        calls = [(block.id, block.name, block.input) for block in answer.content if block.type == "tool_use"]
        return Received(
            text, calls, [{"role": "assistant", "content": answer.content}], answer.usage.output_tokens, answer
        )


class Gemini:
    def user(self, text):
        return {"role": "user", "parts": [{"text": text}]}

    def calling(self, *calls):
        # The SDK cannot send arguments that are not an object.
        made = [{"id": id, "name": n, "args": {} if _value(a) is a else _value(a)} for id, n, a in calls]
        return [{"role": "model", "parts": [{"function_call": call} for call in made]}]

    def results(self, *results):
        answers = [{"id": id, "name": name, "response": {"output": text}} for id, name, text in results]
        return [{"role": "user", "parts": [{"function_response": answer} for answer in answers]}]

    async def ask(self, client, history, tools, stream, system="", model="scripted", **options):
        declared = [_with_schema_as("parameters_json_schema", tool) for tool in tools]
        config = {"tools": [{"function_declarations": declared}], "system_instruction": system or None, **options}
        request = {"model": model, "contents": history, "config": config}
        if stream:
            chunks = await _listed(client.models.generate_content_stream(**request))
        else:
            chunks = [await _settled(client.models.generate_content(**request))]
        parts = [part for chunk in chunks for part in chunk.parts or () if part.text != ""]
        text = "".join(part.text for part in parts if part.text and not part.thought)
        calls = [(call.id, call.name, call.args) for part in parts if (call := part.function_call)]
        usage, whole = chunks[-1].usage_metadata, [chunk.model_dump() for chunk in chunks]
        return Received(text, calls, [{"role": "model", "parts": parts}], usage and usage.candidates_token_count, whole)


class Ollama(Chat):
    def calling(self, *calls):
        # The client sends no ids, and cannot send arguments that are not an object.
        made = [{"function": {"name": n, "arguments": {} if _value(a) is a else _value(a)}} for _, n, a in calls]
        return [{"role": "assistant", "tool_calls": made}]

    def results(self, *results):
        return [{"role": "tool", "tool_name": name, "content": text} for _, name, text in results]

    async def ask(self, client, history, tools, stream, system="", model="scripted", **options):
        messages = [{"role": "system", "content": system}, *history] if system else history
        listed = [{"type": "function", "function": tool} for tool in tools]
        answer = client.chat(model, messages, tools=listed, stream=stream, **options)
        chunks = await _listed(answer) if stream else [await _settled(answer)]
        text, thinking = ("".join(one.message.get(key) or "" for one in chunks) for key in ("content", "thinking"))
        made = [call for one in chunks for call in one.message.tool_calls or ()]
        message = {"role": "assistant", "content": text, "thinking": thinking, "tool_calls": made}
        calls = [("", call.function.name, call.function.arguments) for call in made]
        return Received(text, calls, [message], chunks[-1].eval_count, chunks)


class Bedrock:
    def user(self, text):
        return {"role": "user", "content": [{"text": text}]}

    def calling(self, *calls):
        uses = [{"toolUse": {"toolUseId": id, "name": name, "input": _value(text)}} for id, name, text in calls]
        return [{"role": "assistant", "content": uses}]

    def results(self, *results):
        blocks = [{"toolResult": {"toolUseId": id, "content": [{"text": text}]}} for id, _, text in results]
        return [{"role": "user", "content": blocks}]

    async def ask(self, client, history, tools, stream, system="", model="scripted", **options):
        specs = [_with_schema_as("inputSchema", tool | {"parameters": {"json": tool["parameters"]}}) for tool in tools]
        options |= {"modelId": model, "messages": history} | ({"system": [{"text": system}]} if system else {})
        options |= {"toolConfig": {"tools": [{"toolSpec": spec} for spec in specs]}} if tools else {}
        answer = self._collected(client.converse_stream(**options)["stream"]) if stream else client.converse(**options)
        blocks = answer["output"]["message"]["content"]
        texts = [one for block in blocks for one in block.get("citationsContent", {}).get("content", [block])]
        calls = [(use["toolUseId"], use["name"], use["input"]) for block in blocks if (use := block.get("toolUse"))]
        assert bool(calls) == (answer["stopReason"] == "tool_use")
        text = "".join(one.get("text", "") for one in texts)
        return Received(text, calls, [answer["output"]["message"]], answer["usage"]["outputTokens"], answer)

    def _collected(self, events):
        """boto3 has no helper for this. Like most applications, it takes a block as ended at the event that says so."""
        answer, blocks, use, text, thought, cited = {}, [], None, "", {}, []
        for event in events:
            ((kind, data),) = event.items()
            delta = data.get("delta", {})
            use = data["start"]["toolUse"] if kind == "contentBlockStart" else use
            text += delta.get("text", "") + delta.get("toolUse", {}).get("input", "")
            thought |= {key: thought.get(key, "") + one for key, one in delta.get("reasoningContent", {}).items()}
            cited += [delta["citation"]] if "citation" in delta else []
            if kind == "contentBlockStop":
                assert data["contentBlockIndex"] == len(blocks)
                if use or thought:
                    call = use and {"toolUse": use | {"input": json.loads(text or "{}")}}
                    blocks.append(call or {"reasoningContent": {"reasoningText": thought}})
                else:
                    said = {"text": text}
                    blocks.append({"citationsContent": {"content": [said], "citations": cited}} if cited else said)
                use, text, thought, cited = None, "", {}, []
            answer |= data if kind in ("messageStop", "metadata") else {}
        return answer | {"output": {"message": {"role": "assistant", "content": blocks}}}


def _value(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def _with_schema_as(key, tool):
    return {key if name == "parameters" else name: value for name, value in tool.items()}


APPS = {
    "openai": Chat(),
    "azure": Chat(),
    "responses": Responses(),
    "anthropic": Anthropic(),
    "gemini": Gemini(),
    "ollama": Ollama(),
    "bedrock": Bedrock(),
}


def ask(form, client, history, tools=(), stream=False, **options):
    """One request from synchronous code."""
    return asyncio.run(APPS[form].ask(client, history, tools, stream, **options))
