"""Short ways to write tools, messages and reviews in tests."""

import json

from toolmend import Mender

HINTS = {"read": {"readOnlyHint": True}, "write": {}, "irreversible": {"destructiveHint": True}}


def definition(name, properties, required=(), effect="write", description="", **keywords):
    """An OpenAI tool. A property may be just the name of its type."""
    properties = {key: {"type": value} if isinstance(value, str) else value for key, value in properties.items()}
    schema = {"type": "object", "properties": properties, "required": list(required), **keywords}
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function, "annotations": HINTS[effect]}


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def calling(name, arguments, call_id="call_1"):
    """An assistant message with one call. Arguments that are not text are encoded."""
    text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": text}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def result(content, call_id="call_1"):
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def review_one(tools, name, arguments, messages=(), policy=None, **options):
    """The verdict on one call."""
    (call,) = Mender(tools, policy).review(calling(name, arguments), messages, **options).calls
    return call


def codes(call):
    return [finding.code for finding in call.repairs + call.problems]
