"""Every private name of another library that toolmend relies on. Each does something that no public name does.

A release may drop one without notice. That must be an error, since going on could leave calls unchecked.
"""

from importlib import import_module, metadata
from typing import Any

from msgspec import Struct

from toolmend.core.errors import DefinitionError


class Private(Struct, frozen=True):
    library: str
    name: str

    def of(self, holder: Any) -> Any:
        try:
            return getattr(holder, self.name)
        except AttributeError:
            raise self._missing() from None

    def put(self, holder: Any, value: Any) -> None:
        """Replace it, in a copy that is ours."""
        self.of(holder)
        vars(holder)[self.name] = value

    def imported(self) -> Any:
        """Where the name is a path within the library, as in `package.module:function`."""
        module, _, name = self.name.partition(":")
        try:
            return getattr(import_module(module), name)
        except (AttributeError, ImportError):
            raise self._missing() from None

    def _missing(self) -> DefinitionError:
        version = next((found.version for found in metadata.distributions(name=self.library)), "as installed")
        return DefinitionError(
            f"toolmend needs `{self.name}` of {self.library}, which version {version} lacks: "
            "upgrade toolmend, or install a version that it supports"
        )


def require(holder: Any, *names: Private) -> None:
    """For methods that we override. If the library no longer has one, it would never call ours."""
    for name in names:
        name.of(holder)


# For `wrap`: the SDKs take an HTTP client, but do not give theirs out, and google-genai cannot copy a client.
OPENAI_HTTP = Private("openai", "_client")
ANTHROPIC_HTTP = Private("anthropic", "_client")
OLLAMA_HTTP = Private("ollama", "_client")
GENAI_API = Private("google-genai", "_api_client")
GENAI_API_FACTORY = Private("google-genai", "_get_api_client")
GENAI_OPTIONS = Private("google-genai", "_http_options")
GENAI_HTTP = Private("google-genai", "_httpx_client")
GENAI_ASYNC_HTTP = Private("google-genai", "_async_httpx_client")
GENAI_SESSIONS = Private("google-genai", "_aiohttp_sessions")
LITELLM_EXTRAS = Private("litellm", "_hidden_params")

# To mend a framework's model in its own client, or to ask another model of its provider.
AGENTS_CLIENT = Private("openai-agents", "_client")
CHAT_ANTHROPIC_CLIENTS = Private("langchain-anthropic", "_client"), Private("langchain-anthropic", "_async_client")
CHAT_GEMINI_USES_INTERACTIONS = Private("langchain-google-genai", "_use_interactions_api")
PYDANTIC_AI_PROVIDER = Private("pydantic-ai-slim", "_provider")
PYDANTIC_AI_CLIENT = Private("pydantic-ai-slim", "_client")
PYDANTIC_AI_MODEL_NAME = Private("pydantic-ai-slim", "_model_name")

# OpenAI Agents' models for Chat Completions and LiteLLM drop the finish reason. This gets the reply that still has it.
AGENTS_FETCH = Private("openai-agents", "_fetch_response")

# A LiteLLM router's stream drops it too. These variables hold the stream that it reads, and its fallback's.
LITELLM_ROUTED, LITELLM_FALLBACK = Private("litellm", "model_response"), Private("litellm", "fallback_response")

# A model is told only the definitions of an agent's tools. This leads to their functions.
PYDANTIC_AI_RUN_CONTEXT = Private("pydantic-ai-slim", "pydantic_ai._run_context:get_current_run_context")
PYDANTIC_AI_OUTPUT_FUNCTION = Private("pydantic-ai-slim", "_function_schema")

# What the frameworks have the author of a model override. Our subclasses do so too.
LANGCHAIN_HOOKS = [Private("langchain-core", name) for name in ("_generate", "_agenerate", "_stream", "_astream")]
LANGCHAIN_TOOL_HOOKS = "_run", "_arun"
"""What the author of a tool's class writes, and may put `@tool` on."""
LANGCHAIN_CONFIGURING = Private("langchain-core", "_prepare")
LANGCHAIN_EVENT_HOOKS = "_stream_chat_model_events", "_astream_chat_model_events"
"""Only hidden, so older releases need not have them."""
PYDANTIC_AI_STREAM_HOOKS = [Private("pydantic-ai-slim", name) for name in ("_get_event_iterator", "_parts_manager")]
SEMANTIC_KERNEL_HOOKS = [
    Private("semantic-kernel", "_inner_get_chat_message_contents"),
    Private("semantic-kernel", "_inner_get_streaming_chat_message_contents"),
    Private("semantic-kernel", "_update_function_choice_settings_callback"),
    Private("semantic-kernel", "_reset_function_choice_settings"),
]
