"""Where the servers that speak Chat Completions differ.

A proxy cannot tell which server is behind an address, so each entry is harmless on the others and always applies.
"""

from toolmend.core.values import Json

REASONING = ("reasoning_content", "reasoning", "thinking", "reasoning_details", "thinking_blocks")
"""DeepSeek and llama.cpp; vLLM, Groq and Ollama; Ollama again; the signed forms of OpenRouter and LiteLLM."""

TOKEN_CAPS = ("max_completion_tokens", "max_tokens")

STRUCTURED_OUTPUT = ("structured_outputs", "guided_json", "guided_regex", "guided_grammar", "json_schema", "grammar")
"""How vLLM and llama.cpp are asked for it, besides `response_format`."""

ID_SHAPE = ("", 9)
"""Mistral takes nine letters and digits and nothing else, and no server refuses those."""

REFUSED_CALL = {"tool_use_failed": "failed_generation"}
"""Groq checks calls itself. The code of its error, and the field that holds what the model wrote."""

REPLY_ONLY = ("annotations", "audio", "context")
"""Fields of a reply's message that OpenAI and Azure do not take back."""

REQUIRED_FIELDS: dict[str, Json] = {"deepseek": {"reasoning_content": ""}}
"""What a family of models wants in every assistant message of a history."""

SKIP_SIGNATURE = "skip_thought_signature_validator"
"""Gemini's stand-in for the signature of a call that it did not make."""

SIGNATURE = "extra_content"
"""Where Gemini's compatible endpoint keeps a call's signature."""

UNSIGNED: Json = {SIGNATURE: {"google": {"thought_signature": SKIP_SIGNATURE}}}
