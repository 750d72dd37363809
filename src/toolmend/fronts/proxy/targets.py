"""Where requests go, and with whose key. Nothing in a request has a say in either."""

import hmac
import os
import re
from urllib.request import getproxies, proxy_bypass

from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from toolmend.core.errors import DefinitionError
from toolmend.core.policy.proxy import ProxyPolicy
from toolmend.fronts.gateway.scope import CREDENTIAL_HEADERS, OWN_HEADERS, credentials_in
from toolmend.turn.http.effects import Open
from toolmend.wire import Wire, wire_by_habit

_HOP_BY_HOP = frozenset(
    """connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer transfer-encoding
    upgrade content-length content-encoding""".split()
)
_NOT_SENT = ("host", "accept-encoding", "expect")
_SAFE_ELSEWHERE = frozenset("content-type accept user-agent anthropic-version anthropic-beta alt api-version".split())
"""Any header or query parameter may hold a secret, so another host gets only these."""
_VERSIONED = re.compile(r"/v\d\w*(?:(?:/.*)?/(?:openai|openapi|endpoints/[^/]+))?\Z")
"""A base URL that stands for OpenAI's, `/v1` included. One that only begins with a version may be a gateway's."""


def credentials_of(request: web.BaseRequest) -> list[str]:
    return credentials_in(request.headers.get) + (request.query.getall("key", []) if request.query_string else [])


def end_to_end(headers: CIMultiDictProxy[str]) -> CIMultiDict[str]:
    """Without those about one connection, among them any that `Connection` names (RFC 9110, section 7.6.1)."""
    named = {name.strip() for value in headers.getall("connection", ()) for name in value.lower().split(",")}
    kept = headers.copy()
    for name in (*_HOP_BY_HOP, *named):
        kept.popall(name, None)
    return kept


class Target:
    def __init__(self, url: str, key: str | None, token: str | None, main: "Target | None" = None) -> None:
        """`main` is the upstream, if this is the place of its fallback."""
        self.url = _base_url(url)
        self.host = self.url.host or ""
        self.proxy = None if proxy_bypass(self.host) else getproxies().get(self.url.scheme)
        self._origin, self._prefix = str(self.url.origin()), self.url.raw_path.rstrip("/")
        self._is_upstreams_host = main is None or main._origin == self._origin
        self._key: str | None = key or (main._key if main and self._is_upstreams_host else None)
        self._token = token
        self._foreign_prefix = main._prefix if main and main._prefix != "/v1" else ""

    def url_for(self, request: web.BaseRequest, wire: Wire | None, effect: Open) -> URL:
        """A client's base URL may be the proxy's bare address, that and `/v1`, or that and the upstream's path."""
        given = request.rel_url
        path = (
            wire.path_for(given.raw_path, effect.model, not effect.is_opinion)
            if wire and effect.model
            else given.raw_path
        )
        given = given.without_query_params("alt") if effect.is_opinion else given
        if path.startswith(f"{self._foreign_prefix}/"):
            path = path.removeprefix(self._foreign_prefix)
        if not f"{path}/".startswith(f"{self._prefix}/"):
            repeats_version = path.startswith("/v1/") and _VERSIONED.search(self._prefix)
            path = self._prefix + (path.removeprefix("/v1") if repeats_version else path)
        if not self._is_upstreams_host:
            given = given.with_query({name: value for name, value in given.query.items() if name in _SAFE_ELSEWHERE})
        elif self._key is not None or (self._token and _is_token(given.query.get("key", ""), self._token)):
            given = given.without_query_params("key")
        query = "&".join(filter(None, (self.url.raw_query_string, given.raw_query_string)))
        return URL(f"{self._origin}{path}{'?' * bool(query)}{query}", encoded=True)

    def headers_for(self, request: web.BaseRequest, wire: Wire | None) -> CIMultiDict[str]:
        headers = self._passed(request)
        if self._key is not None:
            used = [name for name in CREDENTIAL_HEADERS if headers.popall(name, None)]
            name = used[0] if used else (wire or _wire_of(request)).key_header
            headers[name] = f"Bearer {self._key}" if name == "authorization" else self._key
        elif self._token:
            for name in CREDENTIAL_HEADERS:
                if _is_token(headers.get(name, ""), self._token):
                    del headers[name]
        return headers

    def way_back(self, location: str) -> str | None:
        """A redirect's target as a path of the proxy's, or None if a client that followed it would leave us out."""
        path = location.removeprefix(self._origin)
        return path if re.match(r"/[^/\\\s]", path) else None

    def _passed(self, request: web.BaseRequest) -> CIMultiDict[str]:
        headers = end_to_end(request.headers)
        for name in map(str.lower, request.headers):
            if (
                name in _NOT_SENT
                or name.startswith(OWN_HEADERS)
                or not (self._is_upstreams_host or name in _SAFE_ELSEWHERE)
            ):
                headers.popall(name, None)
        return headers


class Targets:
    def __init__(self, upstream: str, policy: ProxyPolicy) -> None:
        key, fallback_key = _secret(policy.upstream_key_env), _secret(policy.fallback_key_env)
        self._token = _secret(policy.token_env)
        if (key or fallback_key) and not self._token:
            raise DefinitionError("proxy.token_env is needed too: without it, anyone could spend the proxy's key")
        if self._token and not (key or fallback_key):
            raise DefinitionError("proxy.token_env needs upstream_key_env or fallback_key_env: it stands in for a key")
        self.main = Target(upstream, key, self._token)
        self.fallback = Target(policy.fallback_upstream or upstream, fallback_key, self._token, self.main)

    def admits(self, request: web.BaseRequest) -> bool:
        """The token takes the place of the key, or has a header of its own where the client's key goes upstream."""
        if self._token is None:
            return True
        given = [request.headers.get(f"{OWN_HEADERS}token", ""), *credentials_of(request)[:1]]
        return any(_is_token(one, self._token) for one in given)


def _wire_of(request: web.BaseRequest) -> Wire:
    return wire_by_habit([*request.query, *map(str.lower, request.headers)])


def _is_token(given: str, token: str) -> bool:
    bare = re.sub(r"(?i)\Abearer +", "", given)
    return hmac.compare_digest(bare.encode(errors="replace"), token.encode(errors="replace"))


def _base_url(text: str) -> URL:
    try:
        url = URL(text)
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host or url.user or url.password:
        raise DefinitionError("an upstream is a URL like https://api.openai.com/v1, with no credentials in it")
    return url


def _secret(variable: str | None) -> str | None:
    if variable is None:
        return None
    if not (value := os.environ.get(variable, "").strip()):
        raise DefinitionError(f"the environment variable {variable}, which the policy names, is not set")
    return value
