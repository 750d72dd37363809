"""Where requests go, and with whose key. Nothing in a request has a say in either."""

import hmac
import os
import re
from urllib.request import getproxies, proxy_bypass

from aiohttp import web
from multidict import CIMultiDict
from yarl import URL

from toolmend.core.errors import DefinitionError
from toolmend.core.policy.proxy import ProxyPolicy
from toolmend.fronts.gateway import OWN_HEADERS, path_for
from toolmend.fronts.gateway.scope import CREDENTIAL_HEADERS, credentials_in

HOP_BY_HOP = frozenset(
    """connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer transfer-encoding
    upgrade content-length content-encoding""".split()
)
_NOT_SENT = HOP_BY_HOP | {"host", "accept-encoding", "expect"}
_SAFE_ELSEWHERE = frozenset("content-type accept user-agent anthropic-version anthropic-beta alt api-version".split())
"""Any header or query parameter may hold a secret, so another host gets only these."""
_KEY_HEADERS = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}
_VERSIONED = re.compile(r"/v\d\w*(?:(?:/.*)?/openai)?\Z")


def credentials_of(request: web.BaseRequest) -> list[str]:
    return credentials_in(request.headers.get) + (request.query.getall("key", []) if request.query_string else [])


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

    def url_for(self, request: web.BaseRequest, model: str | None) -> URL:
        """A client's base URL may be the proxy's bare address, that and `/v1`, or that and the upstream's path."""
        given = request.rel_url
        path = path_for(given.raw_path, model) if model else given.raw_path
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

    def headers_for(self, request: web.BaseRequest, form: str | None) -> CIMultiDict[str]:
        headers = self._passed(request)
        if self._key is not None:
            used = [name for name in CREDENTIAL_HEADERS if headers.popall(name, None)]
            form = form or ("gemini" if "key" in request.query else "anthropic" * ("anthropic-version" in headers))
            name = used[0] if used else _KEY_HEADERS.get(form, "authorization")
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
        given = request.headers.items()
        if not self._is_upstreams_host:
            return CIMultiDict([pair for pair in given if pair[0].lower() in _SAFE_ELSEWHERE])
        return CIMultiDict(
            [pair for pair in given if (name := pair[0].lower()) not in _NOT_SENT and not name.startswith(OWN_HEADERS)]
        )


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
