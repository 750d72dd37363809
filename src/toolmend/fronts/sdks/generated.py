"""What OpenAI's and Anthropic's SDKs share, since they come from one generator."""

from functools import partial
from typing import Any

from msgspec import to_builtins

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.agent.clients import Client
from toolmend.fronts.private import Private
from toolmend.fronts.wrap.http_client import NO_SOCKETS, MendingClient, mending
from toolmend.wire.reply import without


class _NoSocketUrl:
    """Every WebSocket of OpenAI's SDK starts from `websocket_base_url`. It raises for this one, and quotes it."""

    def __init__(self, own: object) -> None:
        self.own = own

    def __repr__(self) -> str:
        return f"toolmend: {NO_SOCKETS}"


def mending_copy(client: Any, policy: Policy | None, given: Json, http: Private, sdk_error: type[Exception]) -> Any:
    if not hasattr(client, "with_options"):
        return None
    if "Bedrock" in type(client).__name__:
        raise DefinitionError("this client signs its requests before wrap sees them: wrap boto3's, and use Converse")

    def copied(source: Any, /, **options: Any) -> Any:
        """The SDK's `copy` and `with_options`, where another HTTP client does not end the mending."""
        if (other := options.get("http_client")) is not None and not isinstance(other, MendingClient):
            options["http_client"] = http.of(source).over(other)
        new = type(source).copy(source, **options)
        if hasattr(new, "websocket_base_url"):
            own = url.own if isinstance(url := new.websocket_base_url, _NoSocketUrl) else url
            new.websocket_base_url = _NoSocketUrl(own) if http.of(new).binding.gateway.guards else own
        new.copy = new.with_options = partial(copied, new)
        return new

    return copied(client, http_client=mending(http.of(client), policy, given, sdk_error))


class GeneratedClient(Client):
    def payload(self, response: Any) -> Any:
        return to_builtins(response, enc_hook=_fields)

    def _arguments(self, body: Json, *named: str) -> Json:
        """The fields that a method requires, or that tracing reads, go by name."""
        return {key: body[key] for key in named if key in body} | {"extra_body": without(body, *named)}


def _fields(model: Any) -> Json:
    """Those that the provider sent. `model_dump` can fail on the SDKs' unions, whose serializers are built late."""
    known, sent = type(model).model_fields, model.model_fields_set
    fields = {known[name].alias or name: getattr(model, name) for name in known if name in sent}
    return fields | (model.model_extra or {})
