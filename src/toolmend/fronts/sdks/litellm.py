"""LiteLLM's `completion` and `acompletion`, which speak Chat Completions whatever the provider does."""

import inspect
from functools import wraps
from typing import Any

import litellm
import msgspec

from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.fronts.finish_reasons import FinishWatch
from toolmend.fronts.gateway import Endpoint
from toolmend.fronts.wrap.binding import BINDING, Binding
from toolmend.fronts.wrap.library_call import LibraryCall, answer, answer_async
from toolmend.turn.http.effects import Open
from toolmend.wire import WIRES
from toolmend.wire.reply import without
from toolmend.wire.sse import DONE

_OF_THE_REQUEST = frozenset(
    """model messages tools tool_choice parallel_tool_calls functions function_call stream stream_options n max_tokens
    max_completion_tokens response_format stop temperature top_p logit_bias logprobs top_logprobs thinking
    reasoning_effort modalities audio prediction web_search_options""".split()
)
"""Other keywords say how to reach the provider, and go with every request, a second opinion's included."""


def wrapped(function: Any, policy: Policy | None, given: Json) -> Any:
    """Also takes the methods of a `Router` that have these names."""
    if getattr(function, "__name__", "") not in ("completion", "acompletion"):
        return None
    original, earlier = getattr(function, BINDING, (function, None))
    binding, names = Binding(policy, given, earlier), list(inspect.signature(original).parameters)

    def completion(*arguments: Any, **keywords: Any) -> Any:
        return answer(_Completion(original, dict(zip(names, arguments, strict=False), **keywords)), binding)

    async def acompletion(*arguments: Any, **keywords: Any) -> Any:
        return await answer_async(_Completion(original, dict(zip(names, arguments, strict=False), **keywords)), binding)

    new = wraps(original)(completion if original.__name__ == "completion" else acompletion)
    setattr(new, BINDING, (original, binding))
    return new


class _Completion(LibraryCall):
    last_event = DONE

    def __init__(self, function: Any, keywords: Json) -> None:
        self._function, self._keywords = function, keywords
        self.endpoint = Endpoint(WIRES["openai"], streamed=bool(keywords.get("stream")))
        given = {key: value for key, value in keywords.items() if key in _OF_THE_REQUEST and value is not None}
        self.body = msgspec.to_builtins(given, enc_hook=_as_json)
        self.credential = str(keywords.get("api_key") or "")

    def send(self, body: Json, effect: Open) -> Any:
        # What has not changed stays the application's own object, such as the class in `response_format`.
        own = {key: self._keywords[key] for key, value in self.body.items() if body.get(key) == value}
        messages = {"messages": list(map(_with_whole_thoughts, body.get("messages", ())))}
        keywords = without(self._keywords, *_OF_THE_REQUEST) | body | messages | own
        if effect.model and not inspect.ismethod(self._function):
            # LiteLLM picks a provider by the model's name, and would send this one's key there.
            provider = keywords.get("custom_llm_provider") or litellm.get_llm_provider(self.body["model"])[1]
            keywords["model"] = f"{provider}/{effect.model.removeprefix(f'{provider}/')}"
        if effect.is_opinion:
            keywords |= {"timeout": effect.seconds, "num_retries": 0, "max_retries": 0}
        self._watch = FinishWatch()
        return self._function(**keywords | {"logger_fn": self._watch.logger(self._keywords.get("logger_fn"))})

    def payload_of(self, result: Any) -> Json:
        payload = _as_json(result)
        for choice, own in zip(payload["choices"], result.choices, strict=True):
            choice["finish_reason"] = self._watch.of_choice(own)
        return payload

    def chunks_of(self, result: Any) -> Any:
        self._watch.follow(result)
        return result

    def event_of(self, chunk: Any) -> Json:
        event = _as_json(chunk)
        for choice in event.get("choices", ()):
            choice["finish_reason"] = self._watch.of_chunk(choice.get("finish_reason"))
        return event

    def result_for(self, payload: Json, latest: Any) -> Any:
        result = litellm.ModelResponse(**payload)
        private.LITELLM_EXTRAS.of(result).update(private.LITELLM_EXTRAS.of(latest) if latest else {})
        return result

    def chunk_for(self, event: Json) -> Any:
        return litellm.ModelResponseStream(**event)

    def stream_for(self, chunks: Any, latest: Any) -> Any:
        return chunks

    def with_headers(self, result: Any, headers: dict[str, str]) -> Any:
        if isinstance(result, litellm.ModelResponse):
            extras = private.LITELLM_EXTRAS.of(result)
            extras["additional_headers"] = {**(extras.get("additional_headers") or {}), **headers}
        return result


def _with_whole_thoughts(message: Json) -> Json:
    """A stream gives a block of thinking in pieces, and only the last is signed. Anthropic takes it back whole."""
    blocks, text = [], ""
    for block in message.get("thinking_blocks") or ():
        text += block.get("thinking", "")
        if block.get("signature") or "thinking" not in block:
            blocks.append(block | {"thinking": text} if text else block)
            text = ""
    return message | {"thinking_blocks": blocks} if blocks else message


def _as_json(value: Any) -> Json:
    """A message or a reply of LiteLLM's own, or a class that asks for structured output."""
    if isinstance(value, type):
        return {"type": "json_schema"}
    return value.model_dump(mode="json", exclude_none=True, warnings=False)  # type: ignore[no-any-return]
