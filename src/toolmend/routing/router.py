"""The public face of routing."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.policy import Naming, Policy, checked_policy
from toolmend.languages import language_of
from toolmend.routing.calibration import confidences
from toolmend.routing.evidence import CONTENDERS, Basis, Embedder, Evidence
from toolmend.schema.toolset import Offer, Toolset
from toolmend.text.quoting import sentence
from toolmend.wording.routing import summary, which_tool

if TYPE_CHECKING:
    from toolmend.routing.witness import Witness

_CONFIDENCE = attrgetter("confidence")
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
        self._names = [offer.name for offer in self.toolset.offers]
        if not (embedder is None or callable(embedder)):
            raise DefinitionError("embedder must be a function, such as toolmend.load_embedder(model)")
        self._witness = self.toolset.derived(_witness) if embedder is None else _witness(self.toolset, embedder)

    def route(self, text: str, *, limit: int = 10) -> Route:
        """Rank the `limit` best tools for a request, and decide."""
        evidence, shares, candidates = self._contenders(text, limit)
        ranked, rules = tuple(sorted(candidates, key=_CONFIDENCE, reverse=True)), self.policy.routing
        shown = ranked[: limit if limit > 0 else 1]
        if not (total := sum(shares)) or total < rules.none_below:
            return Route(Decision.NONE, shown, evidence.basis)
        best = ranked[0].confidence
        if best >= rules.pick_above and (len(ranked) == 1 or best - ranked[1].confidence >= rules.margin):
            return Route(Decision.PICK, shown, evidence.basis)
        least = min(best - rules.margin, best * _OPTION_SHARE)
        options = tuple([one.name for one in ranked[:_MOST_OPTIONS] if one.confidence >= least])
        described = [self.toolset.by_name[name].derived(_described) for name in options]
        question = which_tool(options, described, self.policy.wording_language or language_of(text))
        return Route(Decision.ASK, shown, evidence.basis, question, options)

    def search(self, text: str, *, limit: int = 10) -> list[Candidate]:
        """The best tools, less those that have nothing in common with `text`."""
        evidence, _, candidates = self._contenders(text, limit)
        matches = [one for at, one in enumerate(candidates) if evidence.is_match(at)]
        return sorted(matches, key=_CONFIDENCE, reverse=True)[:limit]

    def answer(self, asked: Route | Sequence[str], reply: str) -> str | None:
        """The tool that `reply` chooses from a question, or from its stored `options`. None if that is not clear."""
        from toolmend.routing.answers import chosen  # Most routers are never asked, and it is slow to import.

        names = asked.options if isinstance(asked, Route) else asked
        try:
            offer = chosen(reply, [self.toolset.by_name[name] for name in names])
        except KeyError as error:
            raise DefinitionError(f"no tool is advertised as {error}") from None
        return offer.name if offer else None

    def _contenders(self, text: str, limit: int) -> tuple[Evidence, list[float], Iterator[Candidate]]:
        if not isinstance(text, str):
            raise InputError(f"a request must be text, not {type(text).__name__}")
        evidence = self._witness.weigh(text, limit if limit > CONTENDERS else CONTENDERS)
        shares = confidences(evidence)
        return evidence, shares, map(Candidate, map(self._names.__getitem__, evidence.tools), shares)


def _described(offer: Offer) -> str:
    return sentence(summary(offer.name, offer.tool.description))


def _witness(toolset: Toolset, embedder: Embedder | None = None) -> "Witness":
    # NumPy is slow to import, and this package is also imported for its word lists alone.
    from toolmend.routing.witness import Witness

    return Witness(toolset.offers, embedder)
