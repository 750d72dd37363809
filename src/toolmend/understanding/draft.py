"""A call as it is being filled in."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from toolmend.core.conversation import Conversation
from toolmend.core.values import Json, Path, with_values
from toolmend.understanding.fields import Field
from toolmend.understanding.records import Entity
from toolmend.understanding.surroundings import withdrawn


class Draft:
    def __init__(self, conversation: Conversation, fields: Sequence[Field], entities: Sequence[Entity]) -> None:
        self.text, self.fields = conversation.request, fields
        self.is_reply = any(message.role == "assistant" for message in conversation.messages[-3:])
        """Whether a bare value may answer a question, and so be for any parameter."""
        self.entities = {entity.start: entity for entity in entities}
        self.withdrawn = withdrawn(entities, self.text)
        self.open: dict[Field, tuple[Any, ...]] = {}
        """The parameters that the message speaks of without settling, with the values that it leaves possible."""
        self.has_guess = False
        """Whether a number went to a parameter that the words around it and its unit do not clearly point to."""
        self._values: dict[Path, Any] = {}

    @property
    def arguments(self) -> Json:
        arguments: Json = with_values(
            {}, {one.path: self._values[one.path] for one in self.fields if one.path in self._values}
        )
        return arguments

    @property
    def vacant(self) -> list[Field]:
        return [field for field in self.fields if field.path not in self._values and field not in self.open]

    @property
    def in_order(self) -> list[Entity]:
        return [entity for _, entity in sorted(self.entities.items())]

    @property
    def unused(self) -> list[Entity]:
        return [entity for entity in self.in_order if not entity.parameters]

    def reopen(self, field: Field) -> None:
        del self._values[field.path]
        self.open[field] = ()

    def fill(self, field: Field, value: Any, *sources: Entity) -> None:
        """A value that the schema refuses is asked for again, never bent to fit."""
        if not field.node.accepts(value):
            self.open[field] = field.item.enum
            return
        self._values[field.path] = value
        for source in sources:
            # The same words may already be known as something vaguer, such as a quotation.
            known = next((one for one in self.entities.values() if one.start <= source.start < one.end), source)
            self.entities[known.start] = structs.replace(known, parameters=(*known.parameters, field.name))
