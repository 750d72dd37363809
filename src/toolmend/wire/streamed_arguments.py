"""A call's arguments, from the pieces that a stream brought."""

from collections.abc import Sequence

from toolmend.reading.arguments import grows_into
from toolmend.wire.codec import decode


def joined_arguments(pieces: Sequence[str]) -> tuple[str, bool]:
    """The text, and whether it is the pieces in a row, as SDKs take it to be.

    Some servers send all that there is so far each time, cut off or closed to a whole object. Then the last counts.
    """
    joined = "".join(pieces)
    if not any(piece.startswith("{") for piece in pieces[1:]) or _is_object(joined):
        return joined, True
    start = size = 0
    for at, piece in enumerate(pieces):
        # A snapshot is about as long as all before it, which keeps this linear.
        if piece.startswith("{") and size <= 2 * len(piece) and supersedes(piece, "".join(pieces[start:at])):
            start, size = at, 0
        size += len(piece)
    return (text, False) if _is_object(text := "".join(pieces[start:])) else (joined, True)


def _is_object(text: str) -> bool:
    return isinstance(decode(text), dict)


def supersedes(piece: str, earlier: str) -> bool:
    """Whether `piece` is a later snapshot of the arguments `earlier`."""
    if piece.startswith(earlier) or earlier.strip() == "{}":
        return True
    return isinstance(old := decode(earlier), dict) and grows_into(old, decode(piece))
