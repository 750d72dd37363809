"""What other tools log of a model's work, restated as a request with its response."""

from typing import Any

from toolmend.core.errors import InputError
from toolmend.core.values import Json
from toolmend.logs.spans import exchange_of, spans_in
from toolmend.reading.blocks import first

RESPONSE_KEYS = ("response", "reply", "output", "completion", "preferred_output")
_HISTORIES = ("messages", "input", "contents")


def restated(record: Any) -> list[Any]:
    """One record may tell of several requests, or of none. One that is not another tool's comes back as it is."""
    try:
        if (spans := spans_in(record)) is not None:
            return list(filter(None, map(exchange_of, spans)))
        match record:
            case {"run_type": str()}:
                return _of_langsmith(record)
            case {"call_type": str(), "model_parameters": _}:
                return [_of_litellm(record)]
            case {"schemaType": "ModelInvocationLog", "input": request}:
                response = (record.get("output") or {}).get("outputBodyJson") or {"error": record["errorCode"]}
                return [record | {"request": request["inputBodyJson"], "response": response}]
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        return [InputError(f"a span, run or invocation is not in its usual form ({type(error).__name__}: {error})")]
    return [record]


def _of_langsmith(run: Json) -> list[Json]:
    """The runs of chains and tools only repeat those of the models."""
    if run["run_type"] not in ("llm", "chat_model"):
        return [one for child in run.get("child_runs") or () for one in _of_langsmith(child)]
    request, response = run["inputs"], run.get("outputs") or {"error": run.get("error") or "unfinished"}
    if isinstance(first(request, "messages", default=[None])[0], list):
        request = request | {"messages": request["messages"][0]}
    if generations := response.get("generations"):
        choice = generations[0][0] if isinstance(generations[0], list) else generations[0]
        response = choice.get("message") or choice["text"]
    settings = (run.get("extra") or {}).get("invocation_params") or {}
    return [{"request": settings | request, "response": response, "id": run.get("id"), "time": run.get("start_time")}]


def _of_litellm(payload: Json) -> Json:
    request = (payload["model_parameters"] or {}) | {"messages": payload["messages"]}
    response = payload.get("response") or {"error": payload.get("error_str")}
    return payload | {"request": request, "response": response}


class Batches:
    """A batch has its requests in one file and their results in another, in any order, with ids to pair them."""

    def __init__(self) -> None:
        self._waiting: dict[tuple[str, bool], tuple[str, Json]] = {}

    def add(self, place: str, record: Any) -> list[tuple[str, Any]]:
        """The pair that `record` completes, if any, or the record itself if it is no half of one."""
        match record:
            case dict() if record.keys() & _HISTORIES or ("request" in record and record.keys() & RESPONSE_KEYS):
                return [(place, record)]
            case {"custom_id": key, "body": body} | {"custom_id": key, "params": body} | {"key": key, "request": body}:
                half = {"request": body}
            case {"custom_id": key, "result": {"message": body}}:
                half = {"response": body}
            case {"custom_id": key} | {"key": key} if record.keys() & {"response", "result", "error"}:
                half = {"response": record.get("response") or {"error": "failed"}}
            case _:
                return [(place, record)]
        is_request = "request" in half
        if (str(key), is_request) in self._waiting:
            # Batches often number their ids alike, and a wrong pair would show faults that no model made.
            return [(place, InputError(f"the id {key!r} comes twice; replay one batch at a time"))]
        if other := self._waiting.pop((str(key), not is_request), None):
            return [(other[0] if is_request else place, half | other[1])]
        self._waiting[str(key), is_request] = place, half
        return []

    def unpaired(self) -> list[tuple[str, Any]]:
        """One complaint stands for all, since a whole file is likely to be missing."""
        if not self._waiting:
            return []
        place, _ = next(iter(self._waiting.values()))
        cause = f"lines of a batch lack their other half ({len(self._waiting)}); name both its input and its output"
        return [(place, InputError(cause))]
