"""What every provider format offers for a request. No method changes its input."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar

from toolmend.core.conversation import Conversation
from toolmend.core.errors import InputError
from toolmend.core.values import Json
from toolmend.reading.messages import read_messages
from toolmend.schema.toolset import Format
from toolmend.wire.reply import Result, without

_NAMING_KEYS = frozenset(
    """name function custom tools allowed_tools functionDeclarations function_declarations functionCallingConfig
    function_calling_config allowedFunctionNames allowed_function_names""".split()
)


class Requests(ABC):
    form: ClassVar[Format]
    legal_name: ClassVar[re.Pattern[str]] = re.compile(r"[A-Za-z0-9_-]{1,64}")
    history_key: ClassVar[str] = "messages"
    system_keys: ClassVar[tuple[str, ...]] = ()
    hidden_history_keys: ClassVar[tuple[str, ...]] = ()
    """With one of these, the server holds messages that the request does not show."""

    def history(self, body: Json) -> list[Any]:
        items = body.get(self.history_key) or []
        return items if isinstance(items, list) else [self.said("user", items) if isinstance(items, str) else items]

    def tools(self, body: Json) -> tuple[Any, Collection[str]]:
        """The request's own with those that its history defines, and the names that its history withdraws."""
        return body.get("tools"), ()

    def extended(self, body: Json, items: Sequence[Json]) -> Json:
        return body | {self.history_key: [*self.history(body), *items]}

    def conversation(self, body: Json) -> Conversation:
        try:
            messages = read_messages(self.history(body))
            for key in self.system_keys:
                if system := body.get(key):
                    content = system.get("parts") if isinstance(system, dict) else system
                    messages[:0] = read_messages([{"role": "system", "content": content}])
        except InputError:
            # A server may take roles of its own. The form of its calls can still be checked.
            return Conversation(complete=False)
        return Conversation(messages, not any(map(body.get, self.hidden_history_keys)))

    def said(self, role: str, text: str) -> Json:
        return {"role": role, "content": text}

    def with_model(self, body: Json, model: str) -> Json:
        """Where the body names no model, the path does."""
        return body | {"model": model} if "model" in body else body

    def with_system_line(self, body: Json, line: str) -> Json:
        (key,) = self.system_keys
        system = body.get(key)
        if isinstance(system, list):
            return body | {key: [*system, {"type": "text", "text": line}]}
        return body | {key: f"{system}\n\n{line}" if system else line}

    def with_note(self, item: Json, note: str) -> Json:
        """A user's message with `note` after its words."""
        content = item["content"]
        noted = f"{content}\n\n{note}" if isinstance(content, str) else [*content, self._user_text(note)]
        return item | {"content": noted}

    def with_names(self, value: Any, names: Mapping[str, str]) -> Any:
        """A tool list or a tool choice, with its tools renamed and without MCP's hints, which providers refuse."""
        if isinstance(value, list):
            return [self.with_names(item, names) for item in value]
        if not isinstance(value, dict):
            return names.get(value, value) if isinstance(value, str) else value
        kept = without(value, "annotations") if _are_hints(value.get("annotations")) else value
        return {key: self.with_names(item, names) if key in _NAMING_KEYS else item for key, item in kept.items()}

    def with_only(self, tools: list[Json], names: Sequence[str]) -> list[Json]:
        """The functions that `names` has, in that order, after every tool of another kind."""
        others, functions = [], {}
        for tool in tools:
            if group := next(filter(tool.get, ("functionDeclarations", "function_declarations")), None):
                others += [tool | {group: kept}] if (kept := self.with_only(tool[group], names)) else []
            elif tool.get("type") in (None, "function") and (name := (tool.get("function") or tool).get("name")):
                functions[name] = tool
            else:
                others.append(tool)
        return others + [functions[name] for name in names if name in functions]

    def choice_count(self, body: Json) -> int:
        return 1

    def with_one_choice(self, body: Json) -> Json:
        return body

    def has_unlisted_tools(self, body: Json) -> bool:
        """Whether the model may rightly call a name that the request's tool list does not hold."""
        return False

    def is_out_of_reach(self, body: Json) -> bool:
        """Whether the model's calls will come in a way that we do not see."""
        return False

    def keeps_input(self, body: Json) -> bool:
        """Whether the server adds what this request holds to a conversation of its own."""
        return False

    @abstractmethod
    def allowed(self, body: Json) -> list[str] | None:
        """The tools that the request's tool choice leaves, or None for all."""

    @abstractmethod
    def is_structured(self, body: Json) -> bool:
        """Whether the request asks for JSON as the reply's text."""

    @abstractmethod
    def results(self, results: Sequence[Result]) -> list[Json]: ...

    def _user_text(self, text: str) -> Json:
        return {"type": "text", "text": text}


def redefined(listed: Any, later: list[Json]) -> list[Json]:
    """A tool list, in which each of `later` takes the place of one of its name. Groups only add to each other."""
    tools = enumerate([*(listed or ()), *later])
    return list({at if "tools" in tool else tool.get("name", at): tool for at, tool in tools}.values())


def _are_hints(annotations: Any) -> bool:
    return isinstance(annotations, dict) and all(key == "title" or key.endswith("Hint") for key in annotations)
