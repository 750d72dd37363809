"""A turn on the bytes of an HTTP request and its response, for `wrap` and the proxy.

`exchange` is the whole of it, or `shadow` in shadow mode. Both yield the `effects` that a front performs.
"""

from toolmend.turn.http.effects import UpstreamError

__all__ = ["UpstreamError"]
