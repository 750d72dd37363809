"""One module for each format: what it refuses, and how it writes a reply."""

from toolmend.testing.providers.anthropic import Anthropic
from toolmend.testing.providers.bedrock import Bedrock
from toolmend.testing.providers.chat import Chat
from toolmend.testing.providers.gemini import Gemini
from toolmend.testing.providers.ollama import Ollama
from toolmend.testing.providers.responses import Responses

PROVIDERS = (Chat, Responses, Anthropic, Gemini, Ollama, Bedrock)
