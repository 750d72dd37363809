"""What a check is: a function of a call and of what has been seen. It returns findings, and changes nothing."""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum

from msgspec import Struct

from toolmend.core.finding import Finding
from toolmend.core.memo import Deriving, lazy
from toolmend.core.policy import Effect
from toolmend.core.values import Json
from toolmend.schema.parameters import Argument, arguments_of
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen import Seen


class PendingCall(Deriving):
    """A call that is being checked, with the repairs of its form already made."""

    def __init__(self, offer: Offer, arguments: Json) -> None:
        self.offer, self.arguments = offer, arguments

    @property
    def name(self) -> str:
        return self.offer.name

    @property
    def effect(self) -> Effect:
        return self.offer.effect

    @lazy
    def values(self) -> Sequence[Argument]:
        """Each string, number and boolean in the arguments, with its place and its parameter."""
        return arguments_of(self.offer, self.arguments)


CheckFunction = Callable[[PendingCall, Seen], Iterable[Finding] | None]


class Stage(IntEnum):
    """When a check runs. Until `VALID` the arguments may be invalid, and each check sees the repairs before it."""

    SUPPLY = 1
    """For values that the model left out."""
    RESOLVE = 2
    """For words that stand in a value's place."""
    VALID = 3
    LAST = 4
    """For weak signs, which must not hide a firmer finding about the same value."""


class Check(Struct, frozen=True):
    run: CheckFunction
    stage: Stage = Stage.VALID
    applies: Callable[[Offer], object] | None = None
    """Asked once for each tool, so that a call pays only for the checks that concern it. It raises `DefinitionError`
    for a declaration that does not fit the tool."""
    after_calls: bool = False
    """Whether it needs another call, earlier or in the same reply, to find anything."""
    verify: Callable[[Toolset], None] | None = None
    """Raises `DefinitionError` for a declaration that does not fit a complete set of tools."""


def check(
    stage: Stage = Stage.VALID,
    *,
    applies: Callable[[Offer], object] | None = None,
    after_calls: bool = False,
    verify: Callable[[Toolset], None] | None = None,
) -> Callable[[CheckFunction], Check]:
    """Marks a function in a file of `checks/` as one of toolmend's own checks."""
    return lambda run: Check(run, stage, applies, after_calls, verify)
