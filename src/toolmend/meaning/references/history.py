"""The recent part of a conversation, as the values that have been seen in it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct

from toolmend.core.conversation import Conversation, paired
from toolmend.core.values import Json
from toolmend.meaning.references.tables import TABLES, Table
from toolmend.meaning.scene import Scene
from toolmend.reading import decoded

WINDOW = 60
"""How many messages back a reference may reach."""

Takes = Callable[[str, tuple[str, ...], str], bool]
"""Whether a field holds the values that are sought, given the tool, the field's parents and its key."""


class Column(Struct, frozen=True):
    at: int
    """The index of the message that has it."""
    table: Table
    key: str
    tool: str

    @property
    def values(self) -> dict[Any, int]:
        return self.table.column[self.key]


class History:
    def __init__(self, conversation: Conversation) -> None:
        self.messages = conversation.messages[-WINDOW:]
        self.turn_start = Conversation(self.messages).turn_start
        self.request = conversation.request

    def results(self, takes: Takes) -> Iterator[Column]:
        """The matching columns of results, the latest first."""
        for at in reversed(range(len(self.messages))):
            message = self.messages[at]
            if message.is_result:
                yield from _columns(at, TABLES[message.text], self._callers.get(at, ""), takes)

    def arguments(self, takes: Takes) -> Iterator[Column]:
        """The matching arguments of calls that ran, the latest first."""
        for at, name, arguments in reversed(list(self.calls())):
            lists = ((key, value) for key, value in arguments.items() if type(value) is list and value)
            tables = [Table((key,), [{"": item} for item in value], merged=False) for key, value in lists]
            yield from _columns(at, [Table((), [arguments], merged=False), *tables], name, takes)

    def calls(self, start: int = 0) -> Iterator[tuple[int, str, Json]]:
        """The calls that were not sent back, with the index of their message."""
        for at in range(start, len(self.messages)):
            for call in self.messages[at].calls:
                if id(call) not in self._refused and type(arguments := decoded(call.arguments)) is dict:
                    yield at, call.name, arguments

    @cached_property
    def _callers(self) -> dict[int, str]:
        return {at: call.name for _, call, at in paired(self.messages)}

    @cached_property
    def _refused(self) -> set[int]:
        """By identity, since parallel calls may share an id."""
        return {id(call) for _, call, at in paired(self.messages) if self.messages[at].is_correction}


def other_calls(scene: Scene) -> Iterator[tuple[str, Any]]:
    """The name and arguments of each call of the reply, and of each that has run since the user spoke."""
    for proposal in scene.proposals:
        yield proposal.name, proposal.arguments
    history = History(scene.conversation)
    for _, name, arguments in history.calls(history.turn_start + 1):
        yield name, arguments


def _columns(at: int, tables: Iterable[Table], tool: str, takes: Takes) -> Iterator[Column]:
    for table in tables:
        for key in table.keys:
            if takes(tool, table.parents, key):
                yield Column(at, table, key, tool)
