"""One request to a chat model whose client `wrap` does not know."""

from collections.abc import AsyncGenerator, Iterator
from functools import reduce
from typing import Any

from langchain_core import messages as lc
from langchain_core.messages.ai import add_ai_message_chunks, add_usage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import ValidationError

from toolmend.core.conversation import Message
from toolmend.core.values import Json
from toolmend.fronts.frameworks.driver import Driver
from toolmend.fronts.frameworks.subclassing import unguarded
from toolmend.fronts.frameworks.transcript import CHAT, FrameworkMessages, advertised, name_of, opinion, sent_call
from toolmend.turn import Purpose, Send
from toolmend.wire import Reply
from toolmend.wire.chat.quirks import MALFORMED_CALL
from toolmend.wire.codec import decode
from toolmend.wire.reply import without
from toolmend.wire.usage import added

_ROLES: dict[str, Any] = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant", "tool": "tool"}
_NAME_FIELDS = ("model", "model_name", "model_id")
_FINISH_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason")
_SAID_BLOCKS = ("text", "tool_use", "tool_call", "tool_call_chunk", "function_call", "input_json_delta")
_RAW_CALLS = ("tool_calls", "function_call")


class ChatModelRequest(FrameworkMessages[Any]):
    def __init__(self, model: Any, messages: list[lc.BaseMessage], options: Json) -> None:
        super().__init__(messages)
        self._model, guard = unguarded(model)
        self._options = options
        self.result = ChatResult(generations=[])
        self._others: list[ChatGeneration] = []
        self._info: Json | None = None
        # Tools also come without `bind_tools`, as `bind(tools=...)` or an option of one request.
        bound: Any = bound_tools(model, options) or (options["tools"], {"tool_choice": options.get("tool_choice")})
        self._tools, self._binding = bound
        self._described = [convert_to_openai_tool(tool) for tool in self._tools]
        self._field = next((name for name in _NAME_FIELDS if name in type(model).model_fields), "")
        choice = self._binding.get("tool_choice")
        name: Any = (choice.get("function") or choice).get("name") if isinstance(choice, dict) else choice
        allowed = [] if name == "none" else [name] if name in [*map(name_of, self._described)] else None
        is_json = any(map(options.get, ("response_format", "format")))
        self.driver = Driver(guard, CHAT, self.body(getattr(model, self._field, ""), self._described, allowed, is_json))

    def read(self, message: Any) -> Message:
        role: Any = _ROLES.get(message.type) or ("user" if getattr(message, "role", "") == "user" else "system")
        if role != "assistant":
            opaque = any(block["type"] != "text" for block in message.content_blocks)
            return Message(role, str(message.text), answers=getattr(message, "tool_call_id", ""), opaque=opaque)
        # LangChain closes the cut JSON of a stream, so only the chunks tell what the model wrote.
        sent = getattr(message, "tool_call_chunks", None) or [*message.tool_calls, *message.invalid_tool_calls]
        return Message(role, str(message.text), tuple(sent_call(one["id"], one["name"], one["args"]) for one in sent))

    def write(self, said: Message, like: Any, tool: str = "") -> Any:
        if said.role == "tool":
            failure = lc.ToolMessage(said.text, tool_call_id=said.answers, status="error")
            return (like or failure).model_copy(update={"tool_call_id": said.answers, "name": tool})
        if said.role != "assistant":
            return lc.HumanMessage(said.text) if said.role == "user" else lc.SystemMessage(said.text)
        like = like or lc.AIMessage("")
        blocks = _unsaid(like)
        return lc.AIMessage(
            [*blocks, *[{"type": "text", "text": said.text}] * bool(said.text)] if blocks else said.text,
            tool_calls=[{"id": call.id, "name": call.name, "args": decode(call.arguments)} for call in said.calls],
            additional_kwargs=without(like.additional_kwargs, *_RAW_CALLS),
            response_metadata=like.response_metadata,
        )

    def choices(self) -> Iterator[None]:
        """Pauses for the driver to settle each choice of the response, and adds it to `result`."""
        while True:
            yield
            self.result.generations.append(ChatGeneration(message=self.reply(), generation_info=self._info))
            if not self._others:
                return
            self.replies = []
            self.driver.turn_to(self._received([self._others.pop(0)]))

    def ask(self, send: Send) -> Iterator[Any]:
        model, messages, options = self._arguments(send)
        try:
            yield self._first(model._generate(messages, **options), send)
        except ValidationError as error:
            yield self._unreadable(error)

    async def aask(self, send: Send) -> AsyncGenerator[Any]:
        model, messages, options = self._arguments(send)
        try:
            yield self._first(await model._agenerate(messages, **options), send)
        except ValidationError as error:
            yield self._unreadable(error)

    def ask_streamed(self, send: Send) -> Iterator[Any]:
        model, messages, options = self._arguments(send)
        chunks = []
        for chunk in model._stream(messages, **options):
            chunks.append(chunk)
            yield from _pieces(chunk.message)
        yield self._received(chunks)

    async def aask_streamed(self, send: Send) -> AsyncGenerator[Any]:
        model, messages, options = self._arguments(send)
        chunks = []
        async for chunk in model._astream(messages, **options):
            chunks.append(chunk)
            for piece in _pieces(chunk.message):
                yield piece
        yield self._received(chunks)

    def consult(self, send: Send) -> Reply:
        return _opinion(self._model_for(send)._generate(self.messages(send)))

    async def aconsult(self, send: Send) -> Reply:
        return _opinion(await self._model_for(send)._agenerate(self.messages(send)))

    def reply(self) -> Any:
        reply = self.delivered(self.driver.outcome)
        usages = [one.usage_metadata for one in self.replies if one.usage_metadata]
        reply.usage_metadata = reduce(add_usage, usages) if usages else None
        reply.response_metadata = reply.response_metadata | self.driver.metadata
        return reply

    def last_chunk(self) -> ChatGenerationChunk:
        reply = self.reply()
        calls = enumerate(self.read(reply).calls)
        chunk = lc.AIMessageChunk(
            content="",
            tool_call_chunks=[
                {"id": one.id, "name": one.name, "args": one.arguments, "index": at} for at, one in calls
            ],
            usage_metadata=reply.usage_metadata,
            response_metadata=reply.response_metadata,
            chunk_position="last",
        )
        return ChatGenerationChunk(message=chunk)

    def _first(self, result: ChatResult, send: Send) -> Reply:
        if send.purpose is Purpose.FIRST:
            self._others, self.result.llm_output = result.generations[1:], result.llm_output
        elif (own := self.result.llm_output) and (usage := (result.llm_output or {}).get("token_usage")):
            self.result.llm_output = own | {"token_usage": added(own.get("token_usage"), usage)}
        return self._received(result.generations[:1])

    def _received(self, generations: list[Any]) -> Reply:
        self._info = generations[-1].generation_info
        first, *rest = (one.message for one in generations)
        message = add_ai_message_chunks(first, *rest) if rest else first
        for one in generations:
            message.response_metadata = (one.generation_info or {}) | message.response_metadata
        finish = next(filter(None, map(message.response_metadata.get, _FINISH_KEYS)), None)
        return self.received(message, finish)

    def _unreadable(self, error: ValidationError) -> Reply:
        """LangChain cannot build a message around arguments that are JSON but no object."""
        if error.title != "AIMessage":
            raise error
        return self.received(lc.AIMessage(""), None, MALFORMED_CALL)

    def _model_for(self, send: Send) -> Any:
        changes: Json = {"n": 1} if send.purpose is not Purpose.FIRST and getattr(self._model, "n", None) else {}
        if send.is_optional:
            changes[self._field] = send.model
        return self._model.model_copy(update=changes) if changes else self._model

    def _arguments(self, send: Send) -> tuple[Any, list[Any], Json]:
        model, options, chosen = self._model_for(send), self._options, advertised(send)
        if send.purpose is not Purpose.FIRST and "n" in options:
            options = options | {"n": 1}
        tools = [_as_advertised(self._tools[at], self._described[at], function) for at, function in chosen]
        if list(map(id, tools)) != list(map(id, self._tools)):
            options = options | model.bind_tools(tools, **self._binding).kwargs
        return model, self.messages(send), options


def bound_tools(model: Any, options: Json) -> Any:
    """The arguments of `bind_tools`, unless the request has been given other tools since."""
    sent = vars(model).get("_toolmend_sent")
    return model._toolmend_tools if sent is None or options.get("tools") in (None, sent) else None


def _as_advertised(tool: Any, described: Json, function: Json) -> Any:
    return tool if described.get("function", function) == function else described | {"function": function}


def _opinion(result: ChatResult) -> Reply:
    message: Any = result.generations[0].message
    return opinion(str(message.text), message.usage_metadata or {})


def _unsaid(message: Any) -> list[Any]:
    """The content that is neither text nor a call, such as reasoning."""
    blocks = message.content if isinstance(message.content, list) else ()
    return [block for block in blocks if isinstance(block, dict) and block.get("type") not in _SAID_BLOCKS]


def _pieces(chunk: Any) -> list[Any]:
    blocks, extras = _unsaid(chunk), without(chunk.additional_kwargs, *_RAW_CALLS)
    others = [lc.AIMessageChunk(content=blocks or "", additional_kwargs=extras)] if blocks or extras else []
    return [*others, str(chunk.text)]
