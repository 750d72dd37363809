"""The calls that have gone to the server, and their results. For rules and records, they are the conversation."""

import threading
from collections import deque
from itertools import count

from msgspec import Struct

from toolmend.core.call import SentCall
from toolmend.core.conversation import Message
from toolmend.core.values import Json, text_of
from toolmend.fronts.mcp.messages import Id, part
from toolmend.seen.results import reports_failure, says_no

RECENT_CALLS, RECENT_TEXT = 256, 4 * 2**20
"""How many calls are kept with their results, and how many characters of those."""

OLDER_WRITES, OLDER_TEXT = 2048, 4 * 2**20
"""The same for earlier calls that could change something. They lose their results, but still count in a total."""


class _Forwarded(Struct):
    call: SentCall
    is_write: bool
    begun: int
    """With `ended`, its place among all that has happened: a read that overlaps a write may not show its effect."""
    ended: int = 0
    result: Message | None = None
    """None while the call is running, and for good if the host cancelled it, since it may have acted."""

    @property
    def size(self) -> int:
        return len(self.call.arguments) + (len(self.result.text) if self.result else 0)


class CallHistory:
    """Threads can share one."""

    def __init__(self) -> None:
        self._recent: deque[_Forwarded] = deque()
        self._older: deque[_Forwarded] = deque()
        self._numbers, self._lock = count(), threading.Lock()
        self._writes = 0
        self.running: dict[Id, _Forwarded] = {}

    def view(self) -> tuple[list[Message], int]:
        """The messages so far, and a mark for `begin`."""
        with self._lock:
            entries, mark = [*self._older, *self._recent], self._writes
        placed = {entry.begun: Message("assistant", calls=(entry.call,)) for entry in entries}
        placed |= {entry.ended: entry.result for entry in entries if entry.result}
        return [placed[at] for at in sorted(placed)], mark

    def begin(self, request_id: Id, name: str, arguments: Json, is_write: bool, mark: int) -> bool:
        """Add a call. False for a write that another has got ahead of since `mark`: it must be judged again."""
        with self._lock:
            if is_write and mark != self._writes:
                return False
            self._writes += is_write
            number = next(self._numbers)
            entry = _Forwarded(SentCall(f"call-{number}", name, text_of(arguments)), is_write, number)
            self._recent.append(entry)
            self.running[request_id] = entry
            self._trim()
        return True

    def end(self, response: Json) -> None:
        result = part(response, "result")
        if result.get("resultType") == "input_required":
            return self.drop(response["id"])  # The host sends the call again.
        with self._lock:
            entry = self.running.pop(response["id"], None)
            # A task's result comes by other requests, so its call stays open.
            if entry and "task" not in result and result.get("resultType") != "task":
                is_error = "error" in response or result.get("isError") is True
                entry.ended = next(self._numbers)
                entry.result = Message("tool", _text_of(result), answers=entry.call.id, is_error=is_error)
                self._trim()
        return None

    def drop(self, request_id: Id) -> None:
        """Take out a call that did not run after all."""
        with self._lock:
            if (entry := self.running.pop(request_id, None)) and entry in self._recent:
                self._recent.remove(entry)

    def _trim(self) -> None:
        """Results go oldest first, so that no record falls back to an earlier sighting."""
        for entry in _cut(self._recent, RECENT_CALLS, RECENT_TEXT):
            if entry.result:
                entry.result = _outcome_only(entry.result)
            if entry.is_write:
                self._older.append(entry)
                _cut(self._older, OLDER_WRITES, OLDER_TEXT)
        if len(self.running) > RECENT_CALLS:
            del self.running[next(iter(self.running))]


def _cut(entries: deque[_Forwarded], most: int, text: int) -> list[_Forwarded]:
    """Remove and return the oldest entries that are past a limit. The latest stays, whatever its size."""
    size, gone = sum(entry.size for entry in entries), []
    while len(entries) > 1 and (len(entries) > most or size > text):
        gone.append(entries.popleft())
        size -= gone[-1].size
    return gone


def _outcome_only(result: Message) -> Message:
    """Without its data, a failure or a no must not turn into a success."""
    has_failed = result.is_error or reports_failure(result.text)
    return Message("tool", text_of(not says_no(result.text)), answers=result.answers, is_error=has_failed)


def _text_of(result: Json) -> str:
    """The SDK's servers wrap what is no object as `{"result": ...}`, which the tool's author never wrote."""
    if (structured := result.get("structuredContent")) is not None:
        is_wrapped = isinstance(structured, dict) and structured.keys() == {"result"}
        return text_of(structured["result"] if is_wrapped else structured)
    blocks = content if isinstance(content := result.get("content"), list) else ()
    texts = (part(block).get("text") or part(block, "resource").get("text") for block in blocks)
    return "\n".join(text for text in texts if isinstance(text, str))
