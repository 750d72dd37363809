"""A call's arguments, from the pieces that a stream brought."""

from collections.abc import Sequence
from typing import Any

from toolmend.core.values import text_of
from toolmend.wire.codec import decode


def joined_arguments(pieces: Sequence[str]) -> tuple[str, bool]:
    """The text, and whether it is the pieces in a row, as SDKs take it to be.

    Some servers send all that there is so far each time, cut off or closed to a whole object. Then the last counts.
    """
    joined = "".join(pieces)
    if not any(piece.startswith("{") for piece in pieces[1:]) or _is_object(joined):
        return joined, True
    latest: list[str] = []
    for piece in pieces:
        if piece.startswith("{") and sum(map(len, latest)) <= 2 * len(piece) and supersedes(piece, "".join(latest)):
            latest.clear()
        latest.append(piece)
    return (text, False) if _is_object(text := "".join(latest)) else (joined, True)


def _is_object(text: str) -> bool:
    return isinstance(decode(text), dict)


def supersedes(piece: str, earlier: str) -> bool:
    """Whether `piece` is a later snapshot of the arguments `earlier`."""
    if piece.startswith(earlier) or earlier.strip() == "{}":
        return True
    return isinstance(old := decode(earlier), dict) and _has_grown(old, decode(piece))


def _has_grown(old: Any, new: Any) -> bool:
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and _has_grown(old[key], new[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(old) <= len(new) and all(map(_has_grown, old, new))
    return old is None or text_of(new).startswith(text_of(old))
