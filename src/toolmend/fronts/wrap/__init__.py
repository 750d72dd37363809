"""`wrap`: a provider's own client, with every call mended on its way in."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy, checked_policy
from toolmend.fronts.guards import declarations_in
from toolmend.fronts.libraries import adapters_for

Client = TypeVar("Client")
Text = str | Callable[[], str | None] | None


def wrap(
    client: Client,
    policy: Policy | None = None,
    *,
    tools: Any = None,
    context: Mapping[str, Any] | Callable[[], Mapping[str, Any] | None] | None = None,
    principal: Text = None,
    conversation: Text = None,
    timezone: Text = None,
    approve: Text = None,
    deny: Text = None,
) -> Client:
    """A client like `client` that hands over only calls which may run. `client` itself stays as it is.

    Each keyword after `tools` is a value, or a function that is called for every request. Wrapping a wrapped client
    is cheap, and changes only what is given.

    Args:
        client: An OpenAI, Anthropic, google-genai or Ollama client, sync or async; boto3's for Bedrock; LiteLLM's
            `completion` or `acompletion`; or a model of LangChain, Pydantic AI, OpenAI Agents or Semantic Kernel.
        tools: Functions or plugins whose `@tool` declarations hold for the request's tools of the same names.
        context: Values that the application vouches for, such as the signed-in customer.
        principal: The user, to whom approvals are bound.
        conversation: The application's id for the conversation, to which approvals are bound.
        timezone: The user's IANA time zone.
        approve: The id of a confirmation that the user has approved, as with a button.
        deny: The id of one that they have denied.
    """
    said = {"context": context, "principal": principal, "conversation": conversation, "timezone": timezone}
    said |= {"approve": approve, "deny": deny}
    given: dict[str, Any] = {name: value for name, value in said.items() if value is not None}
    if tools is not None:
        given["tools"] = tuple(declarations_in(tools, checked_policy(policy)))
    for adapter in adapters_for(client):
        wrapped: Client | None = adapter.wrapped(client, policy, given)
        if wrapped is not None:
            return wrapped
    raise DefinitionError(
        "wrap takes an OpenAI, Anthropic, google-genai, Ollama or Bedrock client, LiteLLM's completion functions, or a "
        f"model of LangChain, Pydantic AI, OpenAI Agents or Semantic Kernel, not {type(client).__name__}"
    )
