"""Chat Completions chunks."""

from collections.abc import Callable
from typing import Any

from toolmend.core.values import Json, text_of
from toolmend.wire.chat import quirks
from toolmend.wire.reply import Reply, Sort, string, without
from toolmend.wire.sse import DONE
from toolmend.wire.streams import CALL, END, FREE, Piece, Reader, Stream

_HEAD = ("id", "created", "model", "system_fingerprint", "service_tier")
_FRAME = (*_HEAD, "object", "choices", "usage")
_CHOICE_FRAME = ("index", "delta", "message", "logprobs", "finish_reason")
_TEXTS = frozenset({"refusal", *quirks.REASONING})


def text_in(content: Any) -> str:
    """Mistral's reasoning models send a list, in which only some entries are text."""
    return content if type(content) is str else "".join(string(entry.get("text")) for entry in content)


def forces_one_tool(body: Json) -> bool:
    choice = body.get("tool_choice") or body.get("function_call")
    return isinstance(choice, dict) and bool((choice.get("function") or choice.get("custom") or choice).get("name"))


class ChatStream(Stream):
    ordered = False

    def __init__(self, wire: Reader, body: Json) -> None:
        super().__init__(wire, body)
        self._has_role = False
        self._text: list[str] = []
        self._fields: dict[str, list[Any]] = {}
        self._calls: list[_Fragments] = []
        self._by_index: dict[Any, _Fragments] = {}
        self._old_call: _Fragments | None = None
        self._others: Json = {}
        """The lists and objects of the message that we do not know, such as annotations and signatures."""
        self._ending: Json = {}
        self._tail: Json = {}
        """With `_ending`, which is the choice's, what came with the end or after it."""
        self._usage: Json | None = None

    def say(self, text: str, payload: Json) -> list[Json]:
        return [self._chunk({"content": text}, payload)]

    def finish(self, reply: Reply, *, last: bool = True) -> list[Json]:
        payload, sent = reply.payload, self._message()
        (choice,) = payload["choices"]
        message = choice["message"]
        skipped = ["function_call"] * bool(message.get("tool_calls"))
        fields = without(message, "role", "content", "tool_calls", *skipped).items()
        rest = {key: more for key, value in fields if (more := _after(value, sent.get(key))) is not None}
        calls = [part.raw for part in reply.parts if part.sort is Sort.CALL] if message.get("tool_calls") else []
        deltas = [rest] * bool(rest) + [{"tool_calls": [call | {"index": at}]} for at, call in enumerate(calls)]
        events = [self._chunk(delta, payload) for delta in deltas]
        events.append(self._chunk({}, payload, choice.get("finish_reason") or "stop"))
        events[-1]["choices"][0] |= without(choice, *_CHOICE_FRAME)
        if not last:
            return events
        # An application that did not ask for a chunk without choices may well index into it.
        if (usage := payload.get("usage")) and (self._body.get("stream_options") or {}).get("include_usage"):
            events.append(events[-1] | {"choices": [], "usage": usage})
        elif usage:
            events[-1]["usage"] = usage
        events[-1] |= without(payload, *_FRAME)
        return [*events, DONE]

    def _add(self, event: Json) -> Piece:
        if event is DONE:
            self.complete = True
            return END
        if usage := event.get("usage"):
            self._usage = usage
        if not (choices := event.get("choices")):
            self._tail |= event if self._head else {}
            return FREE
        if not self._head:
            self._head = event
        piece, text = FREE, ""
        for choice in choices:
            if not (delta := choice.get("delta") or {}) and (choice.get("message") or {}).get("tool_calls"):
                # A whole message in the place of a delta, or once more after the deltas.
                piece, self.irregular = CALL, True
                delta = {} if self._calls else {"tool_calls": choice["message"]["tool_calls"]}
            for key, value in delta.items():
                if not value and value != "":
                    continue
                if key == "content":
                    text += value if type(value) is str else text_in(value)
                elif key == "tool_calls":
                    piece = CALL
                    for fragment in value:
                        self._add_fragment(fragment)
                elif key in _TEXTS:
                    self._fields.setdefault(key, []).append(value)
                elif key == "role":
                    self._has_role = True
                elif key == "function_call":
                    if type(value) is dict and any(value.values()):
                        piece, self._old_call = CALL, self._old_call or _Fragments()
                        self.irregular |= not self._old_call.add({"function": value})
                elif type(value) is list and type(known := self._others.setdefault(key, [])) is list:
                    known += value
                elif type(value) is dict:
                    self._others[key] = value
            if finish := choice.get("finish_reason"):
                self._end(finish)
                piece, self._ending = END, choice
                self._tail |= event
        if not text:
            return piece
        self._text.append(text)
        return Piece(piece.flow, text)

    def _add_fragment(self, fragment: Json) -> None:
        index = fragment.get("index")
        call = self._by_index.get(index)
        function = fragment.get("function") or {}
        # Nearly every fragment is an index and some more of the arguments.
        if (
            call
            and (len(fragment), len(function)) == (2, 1)
            and index is not None
            and (more := string(function.get("arguments")))
        ):
            call.arguments.append(more)
            return
        if call is None or call.is_followed_by(fragment):
            # Mistral and Gemini's compatible endpoint give parallel calls one index, and some servers give none.
            self.irregular |= call is not None or index != len(self._calls)
            call = self._by_index[index] = _Fragments()
            self._calls.append(call)
        self.irregular |= not call.add(fragment)

    def _message(self) -> Json:
        message: Json = {"role": "assistant", "content": "".join(self._text) or None} | self._others
        if self._old_call:
            message["function_call"] = self._old_call.whole(self._joined)["function"]
        for key, values in self._fields.items():
            listed = [entry for value in values if isinstance(value, list) for entry in value]
            message[key] = listed or "".join(map(string, values))
        return message | ({"tool_calls": [call.whole(self._joined) for call in self._calls]} if self._calls else {})

    def _payload(self) -> Json:
        # OpenAI itself ends a forced call with "stop".
        finish = self._standard_reason(bool(self._calls) and not forces_one_tool(self._body), "tool_calls")
        choice = self._ending | {"index": self.index, "message": self._message(), "finish_reason": finish}
        choice.pop("delta", None)
        # Azure leaves the id and the model empty in a chunk without choices.
        known = {key: self._head[key] for key in ("id", "model") if key in self._head}
        whole = {"object": "chat.completion", "choices": [choice], "usage": self._usage}
        return self._head | self._tail | known | whole

    def _chunk(self, delta: Json, payload: Json, finish: str | None = None) -> Json:
        head = {key: value for key, value in (self._head or payload).items() if key in _HEAD}
        role = {} if self._has_role else {"role": "assistant"}
        choice = {"index": self.index, "delta": role | delta, "finish_reason": finish}
        return self._sent([head | {"object": "chat.completion.chunk", "choices": [choice]}])[0]


def _after(value: Any, sent: Any) -> Any:
    """What an SDK, which appends strings and lists, still lacks of `value`, or None."""
    if sent is None:
        return value
    return (value[len(sent) :] or None) if isinstance(value, (str, list)) and value[: len(sent)] == sent else None


class _Fragments:
    """The pieces of one call."""

    def __init__(self) -> None:
        self._fields: Json = {"type": "function"}
        self._key = "function"
        self._name = ""
        self.arguments: list[str] = []

    def is_followed_by(self, fragment: Json) -> bool:
        """Whether `fragment` starts another call, although it has this one's index."""
        name = (fragment.get(self._key) or {}).get("name")
        if not (name and self._name):
            return False
        if fragment.get("id") and self._fields.get("id") not in (None, fragment["id"]):
            return True
        return bool(self.arguments) and name != self._name

    def add(self, fragment: Json) -> bool:
        """False if a client would get something else, by appending every string or by taking the latest id and name."""
        regular = not (fragment.get("id") and "id" in self._fields)
        self._key = "custom" if fragment.get("custom") else self._key
        for key, value in fragment.items():
            if value and key not in ("index", "function", "custom") and (key != "id" or regular):
                self._fields[key] = value
        function = fragment.get(self._key) or {}
        if "" in (fragment.get("id"), function.get("name")) or not (self._name or function.get("name")):
            regular = False
        if name := string(function.get("name")):
            # Some servers send the whole name with every fragment, and others split it.
            regular &= name != self._name
            self._name += name if name != self._name else ""
        arguments = function.get("arguments", function.get("input"))
        if arguments not in (None, ""):
            regular &= type(arguments) is str
            self.arguments.append(text_of(arguments))
        return regular

    def whole(self, joined: Callable[[list[str]], str]) -> Json:
        field = "input" if self._key == "custom" else "arguments"
        return self._fields | {self._key: {"name": self._name, field: joined(self.arguments)}}
