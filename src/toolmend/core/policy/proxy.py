"""Bounds and credentials of the proxy. Keys are named by environment variable, so that a policy holds no secret."""

from typing import Annotated

from msgspec import Meta

from toolmend.core.policy.section import Section

Seconds = Annotated[float, Meta(gt=0)]


class ProxyPolicy(Section, frozen=True):
    max_body: Annotated[int, Meta(gt=0)] = 64 * 2**20
    """Bytes in a request."""
    max_concurrent: Annotated[int, Meta(gt=0)] = 2048
    """Requests in each worker."""
    body_seconds: Seconds = 120.0
    """For a client to send its request."""
    idle_seconds: Seconds = 600.0
    """For the upstream to send its next byte."""
    max_seconds: Seconds = 3600.0
    """For a whole request, corrections included."""
    heartbeat_seconds: Seconds = 10.0
    """The longest that a stream is silent while a call is held."""
    shutdown_seconds: Seconds = 30.0
    """For requests under way to end, after SIGTERM."""
    upstream_key_env: str | None = None
    """The proxy's own key for the upstream. Clients then have to send the token in its place."""
    token_env: str | None = None
    fallback_upstream: str | None = None
    """The base URL for the models of `loop.fallback`, if it is not the upstream's."""
    fallback_key_env: str | None = None
