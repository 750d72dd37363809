"""`wrap`: a provider's own client, with every call mended on its way in."""

import copy
import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy, checked_policy
from toolmend.fronts.frameworks import adapter_for
from toolmend.fronts.gateway import Gateway
from toolmend.fronts.wrap.http import Binding, MendingClient, mending

Client = TypeVar("Client")
Text = str | Callable[[], str | None] | None

_MOST_GATEWAYS = 16
_gateways: list[Gateway] = []
_lock = threading.Lock()


def wrap(
    client: Client,
    policy: Policy | None = None,
    *,
    context: Mapping[str, Any] | Callable[[], Mapping[str, Any] | None] | None = None,
    principal: Text = None,
    conversation: Text = None,
    timezone: Text = None,
) -> Client:
    """A client like `client` that hands over only calls which may run. `client` itself stays as it is.

    Each keyword is a value, or a function that is called for every request. Wrapping a wrapped client is cheap,
    and changes only what is given.

    Args:
        client: An OpenAI, AzureOpenAI, Anthropic or google-genai client, sync or async. Or a model of LangChain,
            Pydantic AI, OpenAI Agents or Semantic Kernel.
        context: Values that the application vouches for, such as the signed-in customer.
        principal: The user, to whom approvals are bound.
        conversation: The application's id for the conversation, to which approvals are bound.
        timezone: The user's IANA time zone.
    """
    said = {"context": context, "principal": principal, "conversation": conversation, "timezone": timezone}
    given = {name: value for name, value in said.items() if value is not None}
    packages = {kind.__module__.partition(".")[0] for kind in type(client).__mro__}

    def bound(http: Any, sdk_error: type[Exception] | None = None) -> Any:
        inner, earlier = (http.inner, http.binding) if isinstance(http, MendingClient) else (http, None)
        gateway = earlier.gateway if earlier and policy is None else gateway_for(policy)
        return mending(inner, Binding(gateway, (earlier.given if earlier else {}) | given, sdk_error))

    if "google" in packages and hasattr(client, "_api_client"):
        return _wrap_gemini(client, bound)
    for package, error in (("openai", "OpenAIError"), ("anthropic", "AnthropicError")):
        if package in packages and hasattr(client, "copy"):
            if "Bedrock" in type(client).__name__:
                raise DefinitionError("wrap cannot change Bedrock's signed requests; use Mender on its replies")
            sdk: Any = client
            http = bound(sdk._client, getattr(__import__(package), error))
            return _copy(sdk, http.binding, http_client=http)  # type: ignore[no-any-return]
    if adapter := adapter_for(packages):
        return adapter(client, policy, given)  # type: ignore[no-any-return]
    raise DefinitionError(
        "wrap takes an OpenAI, Anthropic or google-genai client, or a model of LangChain, Pydantic AI, OpenAI Agents "
        f"or Semantic Kernel, not {type(client).__name__}"
    )


def gateway_for(policy: Policy | None) -> Gateway:
    """Clients that are wrapped for each request still share compiled tools and connections to the store."""
    policy = checked_policy(policy)
    with _lock:
        if (gateway := next((one for one in _gateways if one.policy is policy or one.policy == policy), None)) is None:
            gateway = Gateway(policy)
            _gateways[:] = [gateway, *_gateways[: _MOST_GATEWAYS - 1]]
        return gateway


def _copy(client: Any, binding: Binding, /, **options: Any) -> Any:
    """The SDK's `copy` and `with_options`, where another HTTP client does not end the mending."""
    if (http := options.get("http_client")) is not None and not isinstance(http, MendingClient):
        options["http_client"] = mending(http, binding)
    new = type(client).copy(client, **options)
    new.copy = new.with_options = partial(_copy, new, new._client.binding)
    return new


def _wrap_gemini(client: Client, bound: Callable[[Any], Any]) -> Client:
    """This SDK cannot copy a client, so one is built around a copy of its inner API client."""
    original: Any = client
    api = copy.copy(original._api_client)
    if api._http_options.aiohttp_client or api._httpx_client is None or api._async_httpx_client is None:
        raise DefinitionError(
            "wrap needs a google-genai client that uses httpx: pass httpx_client and httpx_async_client"
        )
    api._httpx_client, api._async_httpx_client = bound(api._httpx_client), bound(api._async_httpx_client)
    # Naming them turns the SDK's aiohttp path off, and leaves closing them to the original.
    own = {"httpx_client": api._httpx_client, "httpx_async_client": api._async_httpx_client}
    api._http_options, api._aiohttp_sessions = api._http_options.model_copy(update=own), {}
    api._toolmend_original = original  # It closes the connections when it is collected.
    wrapped: Any = object.__new__(type(original))
    if hasattr(original, "aio"):
        wrapped._get_api_client = lambda **_: api
        wrapped.__init__()
    else:
        wrapped.__init__(api)
    return wrapped  # type: ignore[no-any-return]
