"""One request of a wrapped client: all that its sync and async drivers share."""

import time
from datetime import timedelta
from functools import cache
from types import ModuleType
from typing import Any, Self

from msgspec import Struct

from toolmend.core.errors import ToolmendError
from toolmend.fronts.gateway import CREDENTIAL_HEADERS, OWN_HEADERS, Endpoint, Gateway, Scope, endpoint_of, path_for
from toolmend.turn.http import Forward, Head, Open, Respond

_ABOUT_THE_BODY = frozenset({"content-length", "content-encoding", "transfer-encoding"})


class Binding(Struct, frozen=True):
    gateway: Gateway
    given: dict[str, Any]
    """Fields of `Scope`, each a value or a function."""
    sdk_error: type | None
    """The base of the SDK's own errors, which it neither retries nor wraps."""


class Visit:
    def __init__(self, httpx: ModuleType, binding: Binding, request: Any, endpoint: Endpoint) -> None:
        self._httpx, self._binding, self._request = httpx, binding, request
        self._started = time.monotonic()
        self._effect: Any = None
        self._repeated: Open | None = None
        self.upstream: Any = None
        # A named user stays the same when a short-lived token is renewed.
        credential = "" if "principal" in binding.given else _credential(request.headers)
        self._steps = binding.gateway.steps(endpoint, request.content, self._scope, credential, request.url.host)

    @classmethod
    def of(cls, httpx: ModuleType, binding: Binding, request: Any) -> Self | None:
        url = request.url
        endpoint = endpoint_of(request.method, url.path, url.params.get("alt") if url.query else None)
        return cls(httpx, binding, request, endpoint) if endpoint else None

    def advance(self, result: Any) -> Any:
        """The next effect, or None at the end."""
        return self._step(self._steps.send, result)

    def fail(self, error: Exception) -> Any:
        httpx, effect = self._httpx, self._effect
        # llama.cpp, for one, drops its connection after a stream, and by now the SDK can no longer try again.
        is_dropped = isinstance(error, (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError))
        if is_dropped and type(effect) is Open and not effect.is_first and effect is not self._repeated:
            self._repeated = effect
            return effect
        return self._step(self._steps.throw, error)

    def end(self) -> None:
        self._steps.close()

    def forwarded(self, effect: Forward) -> Any:
        return self.request_for(Open(effect.content))

    def request_for(self, effect: Open) -> Any:
        request = self._request
        own = [name for name in request.headers if name.startswith(OWN_HEADERS)]
        if effect.content is request.content and not own:
            return request
        # A server would answer a repeated key with the reply that is being corrected.
        dropped = {"content-length", *own} if effect.is_first else {"content-length", "idempotency-key", *own}
        headers = [(name, value) for name, value in request.headers.raw if name.decode().lower() not in dropped]
        url = (
            request.url.copy_with(path=path_for(request.url.path, effect.fallback)) if effect.fallback else request.url
        )
        extensions = request.extensions
        if seconds := effect.seconds:
            timeout = extensions.get("timeout") or {}
            extensions = extensions | {"timeout": timeout | {"read": min(timeout.get("read") or seconds, seconds)}}
        new = self._httpx.Request(request.method, url, headers=headers, content=effect.content)
        # Not a copy, because Anthropic's SDK changes the timeout once a stream has begun.
        new.extensions = extensions
        return new

    def opened(self, response: Any) -> Head:
        self.upstream = response
        return Head(response.status_code, response.headers.get("content-type", ""))

    def response(self, effect: Respond, stream: Any) -> Any:
        upstream, dropped = self.upstream, _ABOUT_THE_BODY | effect.headers.keys()
        kept = [pair for pair in upstream.headers.raw if pair[0].decode().lower() not in dropped] if upstream else []
        body = {"stream": stream} if effect.content is None else {"content": effect.content}
        version = {"http_version": upstream.extensions.get("http_version", b"HTTP/1.1")} if upstream else {}
        headers = [*kept, *effect.headers.items()]
        new = self._httpx.Response(effect.status, headers=headers, request=self._request, extensions=version, **body)
        new.elapsed = timedelta(seconds=time.monotonic() - self._started)
        return new

    def _scope(self) -> Scope:
        return Scope.of(self._binding.given).with_headers(self._request.headers.get)

    def _step(self, resume: Any, value: Any) -> Any:
        try:
            self._effect = resume(value)
            return self._effect
        except StopIteration:
            return None
        except ToolmendError as error:
            if (base := self._binding.sdk_error) is None:
                raise
            ours: type = type(error)
            both = _also(ours, base)(*error.args)
            vars(both).update(vars(error))
            raise both.with_traceback(error.__traceback__) from error.__cause__


def _credential(headers: Any) -> str:
    return next(filter(None, map(headers.get, CREDENTIAL_HEADERS)), "")


@cache
def _also(ours: type, theirs: type) -> type[Exception]:
    """`ours`, as an error of the SDK too. It is pickled as plain `ours`, for task queues."""
    fields = {"__module__": ours.__module__, "__reduce__": lambda self: (ours, self.args, vars(self))}
    return type(ours.__name__, (ours, theirs), fields | {"__init__": Exception.__init__})
