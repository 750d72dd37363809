"""A boto3 client for Bedrock. Each round is a call of the client's own, so boto3 signs the request as mended."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from functools import partial
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.gateway import Endpoint
from toolmend.fronts.gateway.unchecked import unknown_api
from toolmend.fronts.wrap.binding import BINDING, Binding
from toolmend.fronts.wrap.library_call import LibraryCall, answer
from toolmend.turn.http.effects import Open
from toolmend.wire import WIRES
from toolmend.wire.reply import without

_METADATA = "ResponseMetadata"
_OF_THE_MODELS_OWN = ("invoke_model", "invoke_model_with_response_stream")
"""These take a body in each model's own format."""


def wrapped(client: Any, policy: Policy | None, given: Json) -> Any:
    if not hasattr(client, "converse"):
        return None
    if hasattr(client, "__aenter__"):
        raise DefinitionError("wrap takes boto3's Bedrock client, and not aiobotocore's")
    original, earlier = vars(client).get(BINDING, (client, None))
    binding = Binding(policy, given, earlier)
    # `copy.copy` sends a client's `__getattr__` into an endless loop.
    new = object.__new__(type(original))
    vars(new).update(vars(original), **{BINDING: (original, binding)})
    new.converse = lambda **keywords: answer(_Converse(original, keywords, streamed=False), binding)
    new.converse_stream = lambda **keywords: answer(_Converse(original, keywords, streamed=True), binding)
    for name in _OF_THE_MODELS_OWN:
        setattr(new, name, partial(_unchecked, getattr(original, name), binding))
    return new


class _Converse(LibraryCall):
    def __init__(self, client: Any, keywords: Json, *, streamed: bool) -> None:
        self._client, self._keywords = client, keywords
        service = client.meta.service_model
        self._request, self._response, self._event = map(
            service.shape_for, ("ConverseRequest", "ConverseResponse", "ConverseStreamOutput")
        )
        self.endpoint = Endpoint(WIRES["bedrock"], str(keywords.get("modelId", "")), streamed)
        self.body = _with_blobs(without(keywords, "modelId"), self._request, _as_text)

    def send(self, body: Json, effect: Open) -> Any:
        method = (
            self._client.converse_stream if self.endpoint.streamed and not effect.is_opinion else self._client.converse
        )
        return method(
            modelId=effect.model or self._keywords.get("modelId"), **_with_blobs(body, self._request, b64decode)
        )

    def payload_of(self, result: Any) -> Json:
        return _with_blobs(without(result, _METADATA), self._response, _as_text)  # type: ignore[no-any-return]

    def chunks_of(self, result: Any) -> Any:
        return result["stream"]

    def event_of(self, chunk: Any) -> Json:
        return _with_blobs(chunk, self._event, _as_text)  # type: ignore[no-any-return]

    def result_for(self, payload: Json, latest: Any) -> Any:
        return _metadata_of(latest) | _with_blobs(payload, self._response, b64decode)

    def chunk_for(self, event: Json) -> Any:
        return _with_blobs(event, self._event, b64decode)

    def stream_for(self, chunks: Any, latest: Any) -> Any:
        return _metadata_of(latest) | {"stream": chunks}

    def with_headers(self, result: Any, headers: dict[str, str]) -> Any:
        result[_METADATA]["HTTPHeaders"].update(headers)
        return result


def _unchecked(method: Callable[..., Any], binding: Binding, /, **keywords: Any) -> Any:
    body = keywords.get("body", b"")
    if hasattr(body, "read"):
        keywords["body"] = body = body.read()
    unknown_api(binding.gateway, body.encode() if isinstance(body, str) else bytes(body))
    return method(**keywords)


def _metadata_of(latest: Any) -> Json:
    return {_METADATA: latest[_METADATA] if latest else {"HTTPStatusCode": 200, "HTTPHeaders": {}, "RetryAttempts": 0}}


def _with_blobs(value: Any, shape: Any, convert: Callable[[Any], Any]) -> Any:
    """Images, documents and redacted reasoning are bytes in boto3, and base64 in JSON. `shape` says where they are."""
    if shape.type_name == "blob":
        return convert(value)
    if shape.type_name == "list" and isinstance(value, list | tuple):
        return [_with_blobs(item, shape.member, convert) for item in value]
    if shape.type_name == "structure" and isinstance(value, dict):
        members = shape.members
        return {
            key: _with_blobs(item, members[key], convert) if key in members else item for key, item in value.items()
        }
    return value


def _as_text(blob: Any) -> str:
    blob = blob.read() if hasattr(blob, "read") else blob
    return b64encode(blob.encode() if isinstance(blob, str) else blob).decode()
