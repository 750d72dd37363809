"""Ollama's clients."""

import copy
from typing import Any

from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.fronts.wrap.http_client import mending


def wrapped(client: Any, policy: Policy | None, given: Json) -> Any:
    if not hasattr(client, "chat"):
        return None
    new = copy.copy(client)
    private.OLLAMA_HTTP.put(new, mending(private.OLLAMA_HTTP.of(client), policy, given))
    return new
