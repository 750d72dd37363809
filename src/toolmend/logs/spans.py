"""OpenTelemetry spans with the GenAI conventions' messages: in OTLP's JSON, as an SDK prints them, or flat."""

import json
from typing import Any

from toolmend.core.values import Json

_OUTPUT = "gen_ai.output.messages"
_SPAN_KEYS = frozenset({"attributes", "spanId", "span_id", "gen_ai.operation.name", _OUTPUT})
_NESTINGS = (("resourceSpans", "scopeSpans", "spans"), ("resourceLogs", "scopeLogs", "logRecords"))
_AGENT_OPERATIONS = ("invoke_agent", "invoke_workflow")


def spans_in(record: Any) -> list[Json] | None:
    """None for a record that is not OpenTelemetry's."""
    if not isinstance(record, dict) or record.keys() & {"messages", "request"}:
        return None
    for resources, scopes, spans in _NESTINGS:
        if resources in record:
            scoped = (scope for resource in record[resources] for scope in resource.get(scopes, ()))
            return [span for scope in scoped for span in scope.get(spans, ())]
    return [record] if record.keys() & _SPAN_KEYS else None


def exchange_of(span: Json) -> Json | None:
    """A request with its response, or None unless the span is a model's. An agent's repeats those below it."""
    attributes = span.get("attributes") or span
    if isinstance(attributes, list):
        attributes = _value({"kvlistValue": {"values": attributes}})
    if not attributes.get(_OUTPUT) or attributes.get("gen_ai.operation.name") in _AGENT_OPERATIONS:
        return None

    def structured(name: str) -> Any:
        value = attributes.get(name)
        return json.loads(value) if isinstance(value, str) and value.lstrip().startswith("[") else value

    instructions = structured("gen_ai.system_instructions")
    system = [{"role": "system", "content": instructions}] if instructions else []
    messages = [*system, *(structured("gen_ai.input.messages") or ())]
    nanoseconds = span.get("startTimeUnixNano") or span.get("timeUnixNano")
    return {
        "request": {"messages": messages, "tools": structured("gen_ai.tool.definitions")},
        "response": structured(_OUTPUT),
        "model": attributes.get("gen_ai.request.model") or attributes.get("gen_ai.response.model"),
        "id": attributes.get("gen_ai.response.id"),
        "conversation": attributes.get("gen_ai.conversation.id"),
        "timestamp": int(nanoseconds) / 1e9 if nanoseconds else span.get("start_time"),
    }


def _value(typed: Json) -> Any:
    """OTLP wraps each value in an object that names its type."""
    match next(iter(typed.items()), None):
        case "arrayValue", array:
            return [_value(one) for one in array.get("values", ())]
        case "kvlistValue", table:
            return {pair["key"]: _value(pair.get("value", {})) for pair in table.get("values", ())}
        case "intValue", digits:
            return int(digits)
        case _, value:
            return value
    return None
