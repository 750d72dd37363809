"""`toolmend serve`: what `wrap` does, for any client, as an HTTP proxy in front of one provider."""

from importlib.util import find_spec

from toolmend.core.errors import MissingExtra

if not all(map(find_spec, ("aiohttp", "platformdirs", "prometheus_client"))):
    raise MissingExtra("The proxy", "proxy")

from toolmend.fronts.proxy.app import make_app
from toolmend.fronts.proxy.workers import serve

__all__ = ["make_app", "serve"]
