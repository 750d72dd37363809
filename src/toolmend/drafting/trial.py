"""The second reading of the logs: each candidate against each call, judged by the code that will enforce it.

A rule that merely held proves little, since nobody may have tried to break it. One is supported when no accepted call
broke it, and the calls that did were refused more often than chance would have it.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from math import prod
from typing import NamedTuple

from toolmend.core.call import Call, Verdict
from toolmend.core.conversation import Conversation
from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy
from toolmend.drafting.records import Kinds
from toolmend.drafting.shapes import DraftRule, candidates
from toolmend.drafting.survey import Survey, calls_in
from toolmend.logs import Transcript
from toolmend.rules.expression import Absent, Expression
from toolmend.rules.rule import BoundRule
from toolmend.rules.scope import Scope, Unseen
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen import Seen
from toolmend.seen.calls import PastCall
from toolmend.text.words import terms_of

_MOST_CANDIDATES, _MOST_COMMENTS = 500, 3
"""For one tool."""
_MOST_TRIED = 200
"""Writes in one conversation. Each costs a pass over the history before it."""
_MOST_REMEMBERED = 1000
"""Refusals of one tool that are told apart. Later ones are only counted."""
_FEWEST_HELD, _FEWEST_HELD_IF_SWEEPING = 3, 10
_CHANCE, _CHANCE_IF_NAMED, _CHANCE_IF_NAMED_ONCE = 0.01, 0.2, 0.05
"""A refusal that names the field or the state is evidence of its own."""
_LOST = 5
"""A candidate is given up once accepted calls have broken it this much more often than refused ones."""


class Refusal(NamedTuple):
    conversation: int
    number: int


def _conversations(refusals: set[Refusal]) -> int:
    """A model that tries the same thing five times is one piece of evidence."""
    return len({one.conversation for one in refusals})


class Tally:
    """How one candidate fared."""

    def __init__(self, candidate: DraftRule, offer: Offer) -> None:
        self.candidate, self._rule = candidate, BoundRule(candidate.must, offer)
        self.passes_unseen = candidate.unseen == "pass" and bool(Expression(candidate.must, offer).uses.records)
        self._cues = [set(terms) for cue in candidate.cues if (terms := terms_of(cue))]
        self.held = self.broken = self.refused = self.named = 0
        """Accepted calls that kept and broke it, refused calls that broke it, and refusals that had its cue."""
        self._all_refusals = 0
        self.refusals: set[Refusal] = set()
        self._other_refusals: set[Refusal] = set()
        """Those of calls that kept it."""

    def add(self, call: PastCall, scope: Scope, refusal: Refusal | None) -> None:
        if (holds := self._holds(scope)) is None:
            return
        if refusal is None:
            self.held += holds
            self.broken += not holds
            return
        self._all_refusals += 1
        if refusal.number < _MOST_REMEMBERED:
            (self._other_refusals if holds else self.refusals).add(refusal)
        if not holds:
            self.refused += 1
            self.named += any(cue.issubset(terms_of(call.refusal)) for cue in self._cues)

    def is_supported(self, explained: set[Refusal]) -> bool:
        """Refusals that another rule explains are evidence for this one only if they name it."""
        is_named = 2 * self.named > self.refused and not self.refusals <= explained
        own = self.refusals if is_named else self.refusals - explained
        times, refusals = _conversations(own), len(own) + len(self._other_refusals - explained)
        # Where only some refusals are remembered, they stand beside as large a share of the accepted calls.
        held = self.held * (len(self.refusals) + len(self._other_refusals)) / max(self._all_refusals, 1)
        # That so many calls, picked blindly, would all have been refused.
        chance = prod((refusals - n) / (refusals + held - n) for n in range(times))
        if is_named:
            is_clear = chance <= (_CHANCE_IF_NAMED if times > 1 else _CHANCE_IF_NAMED_ONCE)
        else:
            is_clear = times > 1 and chance <= _CHANCE
        has_held = self.held >= (_FEWEST_HELD_IF_SWEEPING if self.candidate.is_sweeping else _FEWEST_HELD)
        return is_clear and has_held and not self.broken

    def _holds(self, scope: Scope) -> bool | None:
        """None if the rule does not concern the call."""
        try:
            return self._rule.judge(scope) is None
        except Absent:
            return None
        except Unseen as unseen:
            return None if self.passes_unseen and not unseen.is_field else False
        except Exception:  # As when it is enforced.
            return False


class Judged(NamedTuple):
    supported: list[Tally]
    uncertain: list[Tally]


class Trial:
    def __init__(self, survey: Survey, kinds: Kinds) -> None:
        self._policy = Policy(records=kinds.paths)
        self._toolset = Toolset(
            Offer(one.tool, one.name, one.legal_name, one.description, self._policy) for one in survey.toolset.offers
        )
        self._tallies: dict[str, list[Tally]] = {}
        self._refusals = dict.fromkeys(kinds.named_by, 0)
        for name, named in kinds.named_by.items():
            offer = self._toolset.by_name[name]
            distinct = {one.must: one for one in candidates(offer, survey, named) if one.must}
            self._tallies[name] = list(islice(_tallies(distinct.values(), offer), _MOST_CANDIDATES))

    def add(self, transcript: Transcript) -> None:
        calls = calls_in(transcript, self._toolset)
        new = (call for call in calls if call.at >= transcript.new_from and self._tallies.get(call.name))
        for call in islice((one for one in new if one.refusal or (one.ran and one.may_have_acted)), _MOST_TRIED):
            refusal = None
            if call.refusal:
                refusal = Refusal(_identity(transcript, calls), self._refusals[call.name])
                self._refusals[call.name] += 1
            offer, seen = self._toolset.by_name[call.name], self._seen_before(call, calls, transcript)
            scope, tallies = Scope(offer, call.arguments, seen), self._tallies[call.name]
            for tally in tallies:
                tally.add(call, scope, refusal)
            tallies[:] = [one for one in tallies if one.broken < one.refused + _LOST]

    def verdicts(self) -> dict[str, Judged]:
        return {name: _judged(tallies) for name, tallies in self._tallies.items()}

    def _seen_before(self, call: PastCall, calls: list[PastCall], transcript: Transcript) -> Seen:
        seen = Seen(Conversation(transcript.messages[: call.at]), self._toolset, self._policy)
        earlier = calls[: calls.index(call)]
        seen.attempts = [one for one in earlier if one.answered_at < call.at]
        seen.decided = [Call("", one.name, one.arguments, Verdict.RUN) for one in earlier if one.at == call.at]
        return seen


def _tallies(proposed: Iterable[DraftRule], offer: Offer) -> Iterator[Tally]:
    for candidate in proposed:
        # A key inside a logged argument may be none of the schema's.
        with suppress(DefinitionError):
            yield Tally(candidate, offer)


def _identity(transcript: Transcript, calls: list[PastCall]) -> int:
    """The same for each request of one conversation."""
    opening = next((message.text for message in transcript.messages if message.role == "user"), "")
    return hash(transcript.conversation or (opening, repr(calls[0].arguments)))


def _judged(tallies: list[Tally]) -> Judged:
    """The rule that explains the most refusals comes first, then the best for those that are left."""
    explained: set[Refusal] = set()

    def strength(tally: Tally) -> tuple[bool, int, int]:
        return not tally.broken, _conversations(tally.refusals - explained), tally.named

    supported, uncertain = [], []
    while ready := [one for one in tallies if one.is_supported(explained)]:
        supported.append(best := max(ready, key=strength))
        explained |= best.refusals
    for one in sorted(tallies, key=strength, reverse=True):
        is_hinted = _conversations(one.refusals - explained) > one.broken and (one.named or one.candidate.is_likely)
        is_untested = one.candidate.is_likely and not (one.broken or one.refused)
        if one.held >= _FEWEST_HELD * (1 + one.broken) and (is_hinted or is_untested):
            uncertain.append(one)
            explained |= one.refusals
    return Judged(supported, uncertain[:_MOST_COMMENTS])
