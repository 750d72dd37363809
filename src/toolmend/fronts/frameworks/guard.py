"""What `wrap` was given for a framework's model."""

from collections.abc import Collection, Mapping
from typing import Any, Self

from msgspec import Struct, structs

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy, ToolPolicy
from toolmend.fronts.gateway import Gateway
from toolmend.fronts.wrap import gateway_for, wrap


class Guard(Struct, frozen=True):
    policy: Policy | None = None
    given: Mapping[str, Any] = {}
    outputs: tuple[str, ...] = ()
    """The tools that only carry the framework's structured output."""

    def updated(self, policy: Policy | None, given: Mapping[str, Any]) -> Self:
        gateway_for(policy)  # A bad store is reported now, and not by the first request.
        return structs.replace(self, policy=policy or self.policy, given={**self.given, **given})

    def sparing(self, outputs: Collection[str]) -> Self:
        return structs.replace(self, outputs=(*self.outputs, *outputs))

    def gateway(self) -> Gateway:
        return gateway_for(self._spared(self.policy or Policy()))

    def client(self, client: Any) -> Any:
        """`client` wrapped, or None if it is not one that `wrap` takes."""
        try:
            wrapped = wrap(client, self.policy, **self.given)
        except DefinitionError:
            return None
        if not self.outputs:
            return wrapped
        # The application may have wrapped the client itself, with a policy that still holds.
        http = wrapped._api_client._httpx_client if hasattr(wrapped, "_api_client") else wrapped._client
        return wrap(wrapped, self._spared(http.binding.gateway.policy))

    def _spared(self, policy: Policy) -> Policy:
        if not self.outputs:
            return policy
        return structs.replace(policy, tools={**dict.fromkeys(self.outputs, ToolPolicy(output=True)), **policy.tools})
