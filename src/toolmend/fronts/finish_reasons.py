"""Why a Chat Completions reply ended, where LiteLLM may have passed it on.

LiteLLM says "stop" or "tool_calls" for each reason that it does not know, such as vLLM's "abort" or Anthropic's
"model_context_window_exceeded", and for none at all. So the provider's own word is caught on its way in.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from toolmend.core.endings import ended_normally
from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.wire import WIRES
from toolmend.wire.codec import decode


class FinishWatch:
    """For one request."""

    def __init__(self) -> None:
        self._stream: Any = None
        self._native: str | None = None

    def logger(self, own: Callable[[Json], Any] | None) -> Callable[[Json], None]:
        """For the keyword `logger_fn`, which gets a whole response as it came. `own` is the application's."""

        def log(details: Json) -> None:
            if isinstance(response := details.get("original_response"), (str, bytes)):
                self._native = _stated(decode(response))
            if own:
                own(details)

        return log

    def follow(self, stream: Any) -> None:
        """For a provider with an API of its own, LiteLLM mostly has an object that translates each event."""
        self._stream = stream
        translator: Any = getattr(_source_of(stream), "completion_stream", None)
        if translate := getattr(translator, "chunk_parser", None):

            def reading(chunk: Any) -> Any:
                self._native = _stated(chunk) or self._native
                return translate(chunk)

            translator.chunk_parser = reading

    def of_choice(self, choice: Any) -> str | None:
        native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
        return _truest(choice.finish_reason, native, self._native)

    def of_chunk(self, reason: str | None) -> str | None:
        """`reason` is that of the chunk at hand."""
        if reason is None or type(source := _source_of(self._stream)).__name__ != "CustomStreamWrapper":
            return reason
        return _truest(
            reason, self._native, source.received_finish_reason or source.intermittent_finish_reason or "unknown"
        )


def _stated(payload: Any) -> str | None:
    wires = WIRES.values() if isinstance(payload, dict) else ()
    return next(filter(None, (wire.stated_finish(payload) for wire in wires)), None)


def _truest(reason: str | None, *earlier: str | None) -> str | None:
    """One that tells of a break, if LiteLLM's `reason` does not."""
    breaks = (one for one in earlier if one and not ended_normally(one))
    return next(breaks, reason) if ended_normally(reason) else reason


def _source_of(stream: Any) -> Any:
    """A router's stream passes on another's chunks, and only the variables of its generator lead to that one."""
    while type(stream).__name__.endswith("FallbackStreamWrapper"):
        generator = stream.completion_stream
        variables = SimpleNamespace(**(getattr(generator, "ag_frame", None) or generator.gi_frame).f_locals)
        stream = getattr(variables, private.LITELLM_FALLBACK.name, None) or private.LITELLM_ROUTED.of(variables)
    return stream
