"""The part of a large catalogue that a model is shown.

The list is worked out from the conversation alone, so no front stores it. A longer conversation gives the same list
with more at its end, which keeps prompt caches working. Only a list at the provider's limit ever loses a tool.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Self

from toolmend.core.call import SentCall
from toolmend.core.conversation import Message
from toolmend.core.memo import TextMemo
from toolmend.core.policy import Effect, Policy, ToolPolicy
from toolmend.core.tool import Tool
from toolmend.fronts.embeddings import embedder_for
from toolmend.languages import language_of
from toolmend.languages.marks import NOTE
from toolmend.reading import decoded
from toolmend.repair.names import known_tool
from toolmend.routing import Basis, Router
from toolmend.routing.request import clipped
from toolmend.schema.toolset import Offer, Toolset
from toolmend.wording import routing as wording

_WORTH_GROWING = 0.05
"""Tools precede the messages in a prompt, so growing has a price. This much confidence in unlisted tools pays it."""
_GUESSED_SHARE = 0.75
"""Of the limit. The rest is kept for tools that are known to be needed."""
_FOUND = 8
_NAMES_SHOWN = 8000
_NAME = re.compile(r"[^\s,，、;\"'`]+")


class Shortlist:
    """Threads can share one."""

    def __init__(self, toolset: Toolset, policy: Policy, *, searchable: bool, limit: int) -> None:
        self._toolset, self._rules, self._limit = toolset, policy.routing, limit
        self._router = Router(toolset, policy, embedder=embedder_for(policy))
        self._language = policy.wording_language or language_of(
            " ".join(one.description[:40] for one in toolset.offers[:20])
        )
        self._guesses = TextMemo(self._guess, budget=2**18)
        self._results = TextMemo(self._find, budget=2**16)
        self.search_tool = self._search_tool() if searchable else None
        """A read, for the front to run like any other tool."""
        own = Toolset.of(self.search_tool or ()).offers
        outputs = [offer for offer in toolset.offers if offer.is_output]  # No request names the way to end a run.
        self._always = [*own, *outputs, *filter(None, map(toolset.by_name.get, self._rules.always))]

    @classmethod
    def of(cls, toolset: Toolset, policy: Policy, *, searchable: bool = False, limit: int | None = None) -> Self | None:
        """None where the whole catalogue is to be advertised.

        Args:
            searchable: Whether the front runs `search_tool`. One that does shortlists unless the policy says not to;
                the others only when it says so.
            limit: The provider's limit on tools, less any that the front advertises besides these.
        """
        rules = policy.routing
        limit = rules.max_tools if limit is None else min(limit, rules.max_tools)
        wanted = searchable if rules.shortlist is None else rules.shortlist
        if not wanted or len(toolset.offers) <= min(rules.shortlist_above, limit):
            return None
        return cls(toolset, policy, searchable=searchable, limit=limit)

    def offers(self, messages: Iterable[Message], *, forced: Iterable[str] = ()) -> list[Offer]:
        """The tools to advertise next, in order. `forced` are those that the request's tool choice names."""
        listed = dict.fromkeys(self._always[: self._limit - 1])
        opening = True
        for message in messages:
            if message.role == "user" and not message.text.startswith(NOTE):
                self._add_guesses(listed, clipped(message.text), opening)
                opening = False
            for call in message.calls:
                self._add_needed(listed, self._needed_by(call))
        if opening:
            self._add_guesses(listed, "", opening)
        self._add_needed(listed, [*filter(None, map(self._toolset.by_name.get, forced))])
        return list(listed)

    def search(self, query: str) -> str:
        """What the model is told. The same tools are on the list from then on."""
        if found := self._results[clipped(query)]:
            lines = (f"- {one.legal_name}: {wording.summary(one.name, one.description)}" for one in found)
            return "\n".join([self._language.wording.routing.FOUND, *lines])
        names = ", ".join(offer.legal_name for offer in self._toolset.offers)
        shown = names if len(names) <= _NAMES_SHOWN else names[:_NAMES_SHOWN].rpartition(" ")[0] + " …"
        return self._language.wording.routing.NOT_FOUND.format(names=shown)

    def _add_guesses(self, listed: dict[Offer, None], text: str, opening: bool) -> None:
        ranked, confidences = self._guesses[text]
        unlisted = sum(confidence for offer, confidence in confidences.items() if offer not in listed)
        is_blind = len(ranked) > self._rules.shortlist_size
        if not (opening or is_blind or unlisted >= _WORTH_GROWING):
            return
        if self.search_tool is None:
            # The model cannot search, so a likely tool has to be there.
            self._add_needed(listed, [offer for offer, share in confidences.items() if share >= _WORTH_GROWING])
        room = self._limit if is_blind else max(1, int(self._limit * _GUESSED_SHARE))
        for offer in ranked if opening or is_blind else confidences:
            if len(listed) < room:
                listed[offer] = None

    def _add_needed(self, listed: dict[Offer, None], needed: Sequence[Offer]) -> None:
        """A full list gives up its oldest tools: a cache miss is better than a task that cannot be done."""
        listed.update(dict.fromkeys(needed))
        if (excess := len(listed) - self._limit) > 0:
            for offer in sorted(listed, key=lambda one: (one in needed, one in self._always))[:excess]:
                del listed[offer]

    def _needed_by(self, call: SentCall) -> Sequence[Offer]:
        if self.search_tool and call.name == self.search_tool.name:
            arguments = decoded(call.arguments)
            query = arguments.get("query") if isinstance(arguments, dict) else None
            return self._results[clipped(query)] if isinstance(query, str) else ()
        return [offer] if (offer := known_tool(call.name, self._toolset)) else ()

    def _guess(self, text: str) -> tuple[list[Offer], dict[Offer, float]]:
        """The best tools for a message, and the confidence of those that match it at all."""
        size, by_name = self._rules.shortlist_size, self._toolset.by_name
        route = self._router.route(text, limit=size)
        if route.basis is Basis.NOTHING and self.search_tool is None:
            route = self._router.route(text, limit=self._limit)
        matches = {by_name[one.name]: one.confidence for one in self._router.search(text, limit=size)}
        return [by_name[one.name] for one in route.ranked], matches

    def _find(self, query: str) -> list[Offer]:
        by_name = self._toolset.by_name
        count = max(1, min(_FOUND, self._rules.shortlist_size, self._limit - len(self._always)))
        names = [*_NAME.findall(query), *(one.name for one in self._router.search(query, limit=count))]
        return list(dict.fromkeys(by_name[name] for name in names if name in by_name))[:count]

    def _search_tool(self) -> Tool:
        name = "search_tools"
        while name in self._toolset.by_name:
            name = f"more_{name}"
        query = {"type": "string", "description": self._language.wording.routing.SEARCH_QUERY}
        schema = {"type": "object", "properties": {"query": query}, "required": ["query"]}
        description = self._language.wording.routing.SEARCH_TOOL.format(count=len(self._toolset.offers))
        return Tool(name, description, schema, ToolPolicy(effect=Effect.READ), self.search)
