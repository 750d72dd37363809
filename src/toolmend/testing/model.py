"""The scripted model: its script, its record of requests, and clients that point at it."""

import threading
from collections import deque
from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal, Self

from toolmend.core.errors import MissingExtra
from toolmend.testing.request import Request
from toolmend.testing.script import Failure, ScriptedReply, error, say
from toolmend.testing.server import ScriptedServer

Step = str | ScriptedReply | Failure | Callable[[Request], "str | ScriptedReply | Failure"]
Sdk = Literal["openai", "responses", "azure", "anthropic", "gemini", "ollama", "bedrock"]


class ScriptedModel:
    """Answers each request with the next step. A function as the last step answers all the remaining requests.

    Use it in a `with` block, which also raises whatever a step raised, so that a step can assert.
    """

    def __init__(self, *steps: Step) -> None:
        self.requests: list[Request] = []
        """Every request since the script was set, refused ones too."""
        self._steps = deque(steps)
        self._lock = threading.Lock()
        self._raised: list[BaseException] = []
        self._server = ScriptedServer(self._answer)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        """The base URL. OpenAI's own clients need `/v1` after it."""

    def script(self, *steps: Step) -> None:
        """Start afresh with other steps."""
        with self._lock:
            self._steps, self.requests = deque(steps), []

    def release(self) -> None:
        """Let the stalled replies go on, those whose request has arrived."""
        self._server.release()

    def client(self, sdk: Sdk = "openai", *, asynchronous: bool = False, url: str = "", **options: Any) -> Any:
        """An official client that talks to this model, or to a proxy for it at `url`, and does not retry."""
        url = url or self.url
        if sdk == "gemini":
            client = _sdk("google.genai", "gemini").Client(api_key="none", http_options={"base_url": url, **options})
            # The SDK closes the connections when the outer client is collected.
            client.aio.owner = client
            return client.aio if asynchronous else client
        if sdk == "ollama":
            return getattr(_sdk("ollama", "ollama"), "AsyncClient" if asynchronous else "Client")(url, **options)
        if sdk == "bedrock":
            # With keys and an address of its own, boto3 looks for neither.
            session = _sdk("boto3", "bedrock").Session("none", "none", region_name="us-east-1")
            config = import_module("botocore.config").Config(retries={"total_max_attempts": 1})
            return session.client("bedrock-runtime", **{"endpoint_url": url, "config": config, **options})
        package, name, address = {
            "openai": ("openai", "OpenAI", {"base_url": f"{url}/v1"}),
            "responses": ("openai", "OpenAI", {"base_url": f"{url}/v1"}),
            "azure": ("openai", "AzureOpenAI", {"azure_endpoint": url, "api_version": "2025-04-01-preview"}),
            "anthropic": ("anthropic", "Anthropic", {"base_url": url}),
        }[sdk]
        build = getattr(_sdk(package, package), f"Async{name}" if asynchronous else name)
        return build(**{"api_key": "none", "max_retries": 0, **address, **options})

    def close(self) -> None:
        self._server.close()
        if self._raised:
            raise self._raised.pop(0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _answer(self, request: Request) -> ScriptedReply | Failure:
        with self._lock:
            self.requests.append(request)
            if request.refusal is not None:
                return error(400, request.refusal)
            if not self._steps:
                return error(400, f"the script has no step for request {len(self.requests)}")
            is_last_function = len(self._steps) == 1 and callable(self._steps[0])
            step = self._steps[0] if is_last_function else self._steps.popleft()
        try:
            answer = step(request) if callable(step) else step
        except BaseException as raised:  # pytest's failures are not Exceptions.
            self._raised.append(raised)
            return error(400, f"a step of the script raised {raised!r}")
        return say(answer) if isinstance(answer, str) else answer


def _sdk(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise MissingExtra("A scripted model's client", extra) from None
