from toolmend.wire import WIRES, endpoint_of
from toolmend.wire.endpoints import Endpoint, plain_path

__all__ = ["Endpoint", "endpoint_of", "path_for", "plain_path"]


def path_for(path: str, model: str) -> str:
    for wire in WIRES.values():
        path = wire.path_for(path, model)
    return path
