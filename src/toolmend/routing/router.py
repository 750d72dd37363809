"""The public face of routing."""

from collections.abc import Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Naming, Policy, checked_policy
from toolmend.languages import language_of
from toolmend.routing.calibration import CONTENDERS, Basis, Embedder, ranked
from toolmend.schema.toolset import Offer, Toolset
from toolmend.text.quoting import sentence
from toolmend.wording.routing import summary, which_tool

if TYPE_CHECKING:
    from toolmend.routing.evidence import ToolIndex

_MOST_OPTIONS = 4
_OPTION_SHARE = 0.25
"""A tool is offered if it has this share of the best one's confidence, or is within the margin of it."""


class Decision(StrEnum):
    PICK = "pick"
    ASK = "ask"
    NONE = "none"


class Candidate(Struct, frozen=True, gc=False):
    name: str
    confidence: float
    """The probability that this is the tool meant. Over all tools, they add up to at most 1."""


class Route(Struct, frozen=True):
    decision: Decision
    ranked: tuple[Candidate, ...]
    basis: Basis
    question: str | None = None
    """For `ask`: the text to show to the user."""
    options: tuple[str, ...] = ()
    """For `ask`: the tools that the question offers, in its order."""

    @property
    def name(self) -> str | None:
        """The tool that was picked."""
        return self.ranked[0].name if self.decision is Decision.PICK else None


class Router:
    """Finds the tool that a request is for. It keeps no conversation, so threads can share one."""

    def __init__(
        self,
        tools: Any,
        policy: Policy | None = None,
        *,
        naming: Naming | None = None,
        embedder: Embedder | None = None,
    ) -> None:
        """
        Args:
            tools: Whatever a `Mender` takes, or its `toolset`.
            policy: Its `routing` section, its language, and the tools' examples and vocabulary.
            naming: How plugins' functions are named, if not as the policy says.
            embedder: From `load_embedder`, or any function from texts to vectors. None routes by words alone.
        """
        self.policy = checked_policy(policy)
        self.toolset = tools if isinstance(tools, Toolset) else Toolset.of(tools, self.policy, naming)
        if not (embedder is None or callable(embedder)):
            raise DefinitionError("embedder must be a function, such as toolmend.load_embedder(model)")
        self._index = self.toolset.derived(_index) if embedder is None else _index(self.toolset, embedder)

    def route(self, text: str, *, limit: int = 10) -> Route:
        """Rank the `limit` best tools for a request, and decide."""
        evidence, rules = self._index.weigh(text, limit), self.policy.routing
        tools = ranked(evidence)
        shown = tuple([Candidate(one.offer.name, one.confidence) for one in tools[: max(limit, 1)]])
        shares = [one.confidence for one in tools]
        if not (total := sum(shares)) or total < rules.none_below:
            return Route(Decision.NONE, shown, evidence.basis)
        best = shares[0]
        is_clear = best >= rules.pick_above and (len(shares) == 1 or best - shares[1] >= rules.margin)
        # However low the policy sets the bar, a question is never taken for an order.
        if is_clear and not tools[0].is_at_odds:
            return Route(Decision.PICK, shown, evidence.basis)
        least = min(best - rules.margin, best * _OPTION_SHARE)
        # One that does another kind of thing than was asked for is offered only if nothing else comes near.
        fitting = [one for one in tools[:CONTENDERS] if one.is_match and not one.is_at_odds]
        offered = fitting if fitting and fitting[0].confidence >= best * _OPTION_SHARE else tools
        options = tuple([one.offer.name for one in offered[:_MOST_OPTIONS] if one.confidence >= least])
        return Route(Decision.ASK, shown, evidence.basis, self.question(options, text), options)

    def question(self, options: Sequence[str], text: str) -> str:
        """What to ask the writer of `text`, to choose between some tools."""
        described = [self.toolset.by_name[name].derived(_described) for name in options]
        return which_tool(options, described, self.policy.wording_language or language_of(text))

    def search(self, text: str, *, limit: int = 10) -> list[Candidate]:
        """The best tools, less those that have nothing in common with `text`."""
        tools = ranked(self._index.weigh(text, limit))
        return [Candidate(one.offer.name, one.confidence) for one in tools if one.is_match][:limit]

    def answer(self, asked: Route | Sequence[str], reply: str) -> str | None:
        """The tool that `reply` chooses from a question, or from its stored `options`. None if that is not clear."""
        from toolmend.routing.answers import chosen  # Most routers are never asked, and it is slow to import.

        names = asked.options if isinstance(asked, Route) else asked
        try:
            offer = chosen(reply, [self.toolset.by_name[name] for name in names])
        except KeyError as error:
            raise DefinitionError(f"no tool is advertised as {error}") from None
        return offer.name if offer else None


def _described(offer: Offer) -> str:
    return sentence(summary(offer.name, offer.tool.description))


def _index(toolset: Toolset, embedder: Embedder | None = None) -> "ToolIndex":
    from toolmend.routing.evidence import ToolIndex  # NumPy is slow to import, and only a Router needs it.

    return ToolIndex(toolset, embedder)
