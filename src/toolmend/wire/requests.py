"""What every provider format offers for a request. No method changes its input."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, Literal

from msgspec import Struct

from toolmend.core.conversation import Conversation, Message
from toolmend.core.errors import InputError
from toolmend.core.values import Json
from toolmend.reading.messages import read_messages
from toolmend.schema.toolset import Offer
from toolmend.wire import hiding
from toolmend.wire.history_shape import HistoryShape
from toolmend.wire.reply import Result, without
from toolmend.wire.strict import Subset

ToolChoice = Literal["auto", "required", "none"]

_TOO_LONG = re.compile(
    r"context.(length|size|window|limit)|(prompt|input) is too long|input token count.{0,40}exceeds|request_too_large",
    re.IGNORECASE,
)


class OnServer(Struct, frozen=True):
    """What a request has to do with a history that the server keeps."""

    conversation: str | None
    """The id of the conversation that it adds to."""
    previous: str | None
    """The id of the reply that it goes on from."""
    keeps_reply: bool


class Requests(ABC):
    form: ClassVar[str]
    subset: ClassVar[Subset | None] = None
    """Of JSON Schema, if strict mode does not take schemas as they are."""
    shape: ClassVar[HistoryShape]
    legal_name: ClassVar[re.Pattern[str]] = re.compile(r"[A-Za-z0-9_-]{1,64}")
    history_key: ClassVar[str] = "messages"
    system_keys: ClassVar[tuple[str, ...]] = ()
    """Where the system prompt is, unless it is a message."""
    hidden_history_keys: ClassVar[tuple[str, ...]] = ()
    """With one of these, the server holds messages that the request does not show."""
    tool_keys: ClassVar[tuple[str, ...]] = ("tools", "tool_choice")
    """Where a request names tools, outside its history."""
    naming_keys: ClassVar[Collection[str]] = ("name", "function", "custom", "tools", "allowed_tools")
    """The keys below those that hold a tool's name, or lead to one."""
    needs_tools_for_history: ClassVar[bool] = False
    """Whether a history with calls is refused in a request without tools."""

    # Reading a request

    def history(self, body: Json) -> list[Any]:
        items = body.get(self.history_key) or []
        return items if isinstance(items, list) else [self.said("user", items) if isinstance(items, str) else items]

    def tools(self, body: Json) -> tuple[Any, Collection[str]]:
        """The request's own with those that its history defines, and the names that its history withdraws."""
        return body.get("tools"), ()

    def tool_sources(self, listed: Any) -> Any:
        """A list from `tools`, as the functions and plugins that a `Mender` takes."""
        return listed

    def conversation(self, body: Json) -> Conversation:
        try:
            messages = self._messages(self.history(body), body)
            for key in self.system_keys:
                if system := body.get(key):
                    content = system.get("parts") if isinstance(system, dict) else system
                    messages[:0] = self._messages([{"role": "system", "content": content}], body)
        except InputError:
            # A server may take roles of its own. The form of its calls can still be checked.
            return Conversation(complete=False)
        return Conversation(messages, not any(map(body.get, self.hidden_history_keys)))

    @abstractmethod
    def allowed(self, body: Json) -> list[str] | None:
        """The tools that the request's tool choice leaves, or None for all."""

    @abstractmethod
    def requires_call(self, body: Json) -> bool:
        """Whether the request's tool choice forbids a reply without a call."""

    @abstractmethod
    def is_structured(self, body: Json) -> bool:
        """Whether the request asks for JSON as the reply's text."""

    def is_streamed(self, body: Json) -> bool:
        return bool(body.get("stream"))

    def choice_count(self, body: Json) -> int:
        return 1

    def has_unlisted_tools(self, body: Json) -> bool:
        """Whether the model may rightly call a name that the request's tool list does not hold."""
        return False

    def is_out_of_reach(self, body: Json) -> bool:
        """Whether the model's calls will come in a way that we do not see."""
        return False

    def on_server(self, body: Json) -> OnServer | None:
        """None unless a request can go on from a reply that the server has kept."""
        return None

    def keeps_input(self, body: Json) -> bool:
        """Whether the server adds what this request holds to a conversation of its own."""
        return False

    def binds_reasoning(self, body: Json) -> bool:
        """Whether the reply's reasoning is only taken back after the very messages that it followed."""
        return False

    def start_over(self, body: Json) -> Json | None:
        """If the request goes on from calls that we cannot see, the 404 that has its client send everything."""
        return None

    def speaks_of_tools(self, body: Json) -> bool:
        return bool(body.get("tools"))

    def is_overflow(self, error: str) -> bool:
        """Whether a provider refused a request for its length. Most say so only in words."""
        return bool(_TOO_LONG.search(error))

    # Writing one

    def definitions(self, offers: Sequence[Offer], *, strict: bool = False) -> list[Json]:
        definitions = [self._definition(offer) for offer in offers]
        if strict and self.subset:
            self.subset.apply(definitions, [self.subset.restated(offer.advertised_schema) for offer in offers])
        return definitions

    def sends_null(self, offer: Offer) -> bool:
        """Whether, in strict mode, the model sends null for each parameter of this tool that it leaves out."""
        return bool(self.subset and self.subset.requires_all and self.subset.restated(offer.advertised_schema))

    def request(
        self,
        model: str,
        history: Sequence[Json],
        definitions: list[Json],
        *,
        choice: ToolChoice = "auto",
        parallel: bool | None = None,
        strict: bool = False,
        stream: bool = False,
        host: str = "",
    ) -> Json:
        tools = self._tool_fields(definitions, choice, parallel, strict) if definitions else {}
        return self._opening(model, stream, host) | tools | {self.history_key: list(history)}

    def plain_request(self, body: Json, model: str, instructions: str, text: str, max_tokens: int) -> Json:
        """One question with no tools and no stream, for the server that `body` is for."""
        asked = self.request(model, [self.said("user", text)], []) | self._plain_fields(body, model, max_tokens)
        return self.with_system_line(asked, instructions)

    def said(self, role: str, text: str) -> Json:
        return {"role": role, "content": text}

    @abstractmethod
    def results(self, results: Sequence[Result]) -> list[Json]: ...

    def failure_of(self, call: Json, text: str) -> Json:
        """A result for a call in a history."""
        result = Result(call.get(self.shape.call_id) or "", self.shape.function(call)["name"], text, is_error=True)
        return self.shape.results(self.results([result]))[0]

    # Changing one

    def extended(self, body: Json, items: Sequence[Json]) -> Json:
        return self._unresumed(body) | {self.history_key: [*self.history(body), *items]}

    def with_previous(self, body: Json, previous: str | None) -> Json:
        """The request going on from another of the server's replies, or from none."""
        return body

    def with_model(self, body: Json, model: str) -> Json:
        """Where the body names no model, the path does."""
        return body | {"model": model} if "model" in body else body

    def with_one_choice(self, body: Json) -> Json:
        return body

    def with_system_line(self, body: Json, line: str) -> Json:
        if not self.system_keys:
            # Many chat templates take one system message only, and only at the start.
            messages = self.history(body)
            if messages and messages[0].get("role") in ("system", "developer") and messages[0].get("content"):
                return body | {"messages": [self.with_note(messages[0], line), *messages[1:]]}
            return body | {"messages": [self.said("system", line), *messages]}
        (key,) = self.system_keys
        system = body.get(key)
        if isinstance(system, list):
            return body | {key: [*system, self._text_block(line)]}
        return body | {key: f"{system}\n\n{line}" if system else line}

    def with_note(self, item: Json, note: str) -> Json:
        """A user's message with `note` after its words."""
        content = item["content"]
        noted = f"{content}\n\n{note}" if isinstance(content, str) else [*content, self._text_block(note)]
        return item | {"content": noted}

    def noted(self, body: Json, note: str) -> Json:
        """The request with `note` after the user's latest words, or at its end if it does not show them."""
        history = self.history(body)
        for at in reversed(range(len(history))):
            if any(one.role == "user" for one in self.conversation({self.history_key: [history[at]]}).messages):
                return body | {self.history_key: [*history[:at], self.with_note(history[at], note), *history[at + 1 :]]}
        return self.extended(body, [self.said("user", note)])

    def after_cut(self, history: list[Json]) -> list[Json]:
        """What is left of a history whose older messages were dropped, as the provider takes it."""
        return history

    def self_contained(self, body: Json) -> Json:
        """The request without a wish that the server keep it, where later requests could then not be checked."""
        return body

    def renamed(self, body: Json, names: Mapping[str, str]) -> Json:
        return body | {key: self.with_names(body[key], names) for key in self.tool_keys if key in body}

    def with_names(self, value: Any, names: Mapping[str, str]) -> Any:
        """A tool list or a tool choice, with its tools renamed and without MCP's hints, which providers refuse."""
        if isinstance(value, list):
            return [self.with_names(item, names) for item in value]
        if not isinstance(value, dict):
            return names.get(value, value) if isinstance(value, str) else value
        kept = without(value, "annotations") if _are_hints(value.get("annotations")) else value
        return {key: self.with_names(item, names) if key in self.naming_keys else item for key, item in kept.items()}

    def shortlisted(self, body: Json, names: Sequence[str]) -> Json:
        return body | {"tools": self._only(body["tools"], names)}

    def _only(self, tools: list[Json], names: Sequence[str]) -> list[Json]:
        """The functions that `names` has, in that order, after every tool of another kind."""
        functions = {self._function_name(tool): tool for tool in tools}
        others = [tool for tool in tools if not self._function_name(tool)]
        return others + [functions[name] for name in names if name in functions]

    def without_parameters(self, body: Json, hidden: hiding.Hidden) -> Json:
        """The request with no trace of these parameters in its tools, or in the calls of its history."""
        changes = hiding.in_definitions(self.tools(body)[0], hidden)
        changes |= hiding.in_calls(self.history(body), self.shape, hidden)
        return hiding.changed(body, changes) if changes else body

    # What a format may spell otherwise

    def _messages(self, items: list[Any], body: Json) -> list[Message]:
        return read_messages(items)

    def _unresumed(self, body: Json) -> Json:
        """The request without a token that would resume the reply which it has had."""
        return body

    def _definition(self, offer: Offer) -> Json:
        return {"type": "function", "function": offer.definition("parameters")}

    def _function_name(self, tool: Json) -> str | None:
        return (tool.get("function") or tool).get("name") if tool.get("type") in (None, "function") else None

    def _opening(self, model: str, stream: bool, host: str) -> Json:
        return {"model": model} | ({"stream": True} if stream else {})

    def _tool_fields(self, tools: list[Json], choice: ToolChoice, parallel: bool | None, strict: bool) -> Json:
        return {"tools": tools, "tool_choice": choice} | ({} if parallel is None else {"parallel_tool_calls": parallel})

    @abstractmethod
    def _plain_fields(self, body: Json, model: str, max_tokens: int) -> Json:
        """The cap on a plain request's reply, and what that request keeps of `body`."""

    def _text_block(self, text: str) -> Json:
        return {"type": "text", "text": text}


def redefined(listed: Any, later: list[Json]) -> list[Json]:
    """A tool list, in which each of `later` takes the place of one of its name. Groups only add to each other."""
    tools = enumerate([*(listed or ()), *later])
    return list({at if "tools" in tool else tool.get("name", at): tool for at, tool in tools}.values())


def _are_hints(annotations: Any) -> bool:
    return isinstance(annotations, dict) and all(key == "title" or key.endswith("Hint") for key in annotations)
