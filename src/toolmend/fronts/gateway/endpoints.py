from toolmend.wire import WIRES, endpoint_of as _endpoint_of
from toolmend.wire.endpoints import Endpoint, plain_path

__all__ = ["Endpoint", "endpoint_of", "path_for", "plain_path"]


def path_for(path: str, model: str) -> str:
    for wire in WIRES.values():
        path = wire.path_for(path, model)
    return path


def endpoint_of(method: str, path: str, alt: str | None) -> Endpoint | None:
    found = _endpoint_of(method, path, alt)
    return None if found and found.asks_no_reply else found
