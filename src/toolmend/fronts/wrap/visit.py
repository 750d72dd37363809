"""One request of a wrapped client: all that its sync and async drivers share."""

import time
from collections.abc import Iterator
from datetime import timedelta
from functools import cache
from types import ModuleType
from typing import Any, Self

from msgspec import Struct

from toolmend.core.errors import ToolmendError
from toolmend.fronts.gateway import OWN_HEADERS, Endpoint, Gateway, Scope, endpoint_of, path_for
from toolmend.fronts.gateway.scope import credentials_in
from toolmend.turn.http import Forward, Head, Open, Respond
from toolmend.turn.mishaps import InternalError, report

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
        self._error: BaseException | None = None
        self._is_abandoned = False
        self.result: Any = None
        self.upstream: Any = None
        # A named user stays the same when a short-lived token is renewed.
        credential = "" if "principal" in binding.given else "\n".join(credentials_in(request.headers.get))
        self._steps = binding.gateway.steps(endpoint, request.content, self._scope, credential, request.url.host)

    @classmethod
    def of(cls, httpx: ModuleType, binding: Binding, request: Any) -> Self | None:
        url = request.url
        endpoint = endpoint_of(request.method, url.path, url.params.get("alt") if url.query else None)
        if endpoint:
            return cls(httpx, binding, request, endpoint)
        # They may be among the client's default headers, which go with every request.
        for name in _own_headers(request):
            del request.headers[name]
        return None

    def __iter__(self) -> Iterator[Any]:
        """The effects. The driver performs each in a `with` block of this object, and sets any `result`."""
        effect = self._step(self._steps.send, None)
        while effect is not None:
            self.result = self._error = None
            yield effect
            if self._is_abandoned:
                return
            # llama.cpp, for one, drops its connection after a stream, and by now the SDK can no longer try again.
            if type(effect) is Open and not effect.is_first and isinstance(self._error, self._drops()):
                self._error = None
                yield effect
            effect = self._step(*((self._steps.throw, self._error) if self._error else (self._steps.send, self.result)))

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        """A failure of the effect is the exchange's to deal with."""
        self._error = error
        return isinstance(error, Exception)

    def end(self) -> None:
        self._steps.close()

    def abandoned(self) -> Any:
        """End after the effect that is under way. Gives the upstream response, which that may be waiting for."""
        self._is_abandoned = True
        return self.upstream

    def forwarded(self, effect: Forward) -> Any:
        return self.request_for(Open(effect.content))

    def request_for(self, effect: Open) -> Any:
        request = self._request
        own = _own_headers(request)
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

    def opened(self, response: Any) -> Any:
        self.upstream, self.result = response, Head(response.status_code, response.headers.get("content-type", ""))
        return response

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

    def _drops(self) -> tuple[type, ...]:
        return self._httpx.RemoteProtocolError, self._httpx.ReadError, self._httpx.WriteError

    def _step(self, resume: Any, value: Any) -> Any:
        try:
            return resume(value)
        except StopIteration:
            return None
        except ToolmendError as error:
            raise self._for_the_sdk(error) from error.__cause__
        except Exception as error:
            if error is value:
                raise
            raise self._for_the_sdk(InternalError(report("a request", error))) from error

    def _for_the_sdk(self, error: ToolmendError) -> Exception:
        if (base := self._binding.sdk_error) is None:
            return error
        ours: type = type(error)
        both = _also(ours, base)(*error.args)
        vars(both).update(vars(error))
        return both.with_traceback(error.__traceback__)


def _own_headers(request: Any) -> list[str]:
    return [name for name in request.headers if name.startswith(OWN_HEADERS)]


@cache
def _also(ours: type, theirs: type) -> type[Exception]:
    """`ours`, as an error of the SDK too. It is pickled as plain `ours`, for task queues."""
    fields = {"__module__": ours.__module__, "__reduce__": lambda self: (ours, self.args, vars(self))}
    return type(ours.__name__, (ours, theirs), fields | {"__init__": Exception.__init__})
