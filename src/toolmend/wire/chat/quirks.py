"""Where the servers that speak Chat Completions differ.

A proxy cannot tell which server is behind an address, so each entry is harmless on the others and always applies.
"""

import re

from toolmend.core.values import Json
from toolmend.wire.gemini.fields import SKIP_SIGNATURE

REASONING = ("reasoning_content", "reasoning", "thinking", "reasoning_details", "thinking_blocks")
"""DeepSeek and llama.cpp; vLLM, Groq and Ollama; Ollama again; the signed forms of OpenRouter and LiteLLM."""

TOKEN_CAPS = ("max_completion_tokens", "max_tokens")

NEW_CAP_ONLY = re.compile(r"\A(o\d|gpt-([5-9]|\d\d))")
"""OpenAI's reasoning models refuse `max_tokens`, and several other servers know nothing else."""

ROUTING = ("provider", "user")
"""Who asks, and which hosts OpenRouter may use. Both hold for a request of ours too."""

NATIVE_CUTS = ("length", "max_tokens", "max_output_tokens")
"""OpenRouter says "tool_calls" of a cut call too, and gives the model's own reason beside that."""

MALFORMED_CALL = "MALFORMED_FUNCTION_CALL"
"""Part of the finish reason with which Gemini's compatible endpoint refuses a call."""

STRUCTURED_OUTPUT = ("structured_outputs", "guided_json", "guided_regex", "guided_grammar", "json_schema", "grammar")
"""How vLLM and llama.cpp are asked for it, besides `response_format`."""

ID_SHAPE = ("", 9)
"""Mistral takes nine letters and digits and nothing else, and no server refuses those."""

REPLY_ONLY = ("annotations", "audio", "context")
"""Fields of a reply's message that OpenAI and Azure do not take back."""

REQUIRED_FIELDS: dict[str, Json] = {"deepseek": {"reasoning_content": ""}}
"""What a family of models wants in every assistant message of a history."""

SIGNATURE = "extra_content"
"""Where Gemini's compatible endpoint keeps a call's signature."""

UNSIGNED: Json = {SIGNATURE: {"google": {"thought_signature": SKIP_SIGNATURE}}}

UNSIGNED_DETAIL: Json = {"type": "reasoning.encrypted", "data": SKIP_SIGNATURE, "format": "google-gemini-v1"}
"""The same for OpenRouter, which keeps signatures in `reasoning_details`."""


def error_type(final: bool) -> str:
    """Vercel's AI SDK retries after an error event, unless its type says "invalid"."""
    return "invalid_request_error" if final else "toolmend_error"
