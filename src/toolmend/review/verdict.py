"""From findings to a verdict. The whole table is here, and only `Ruling` lets a call go ahead.

    finding            read              write                  irreversible
    none, or form      run               run                    confirm
    inferred           run               retry                  retry
    doubt              retry once        retry once             retry once
    contradiction      retry once        retry once, then ask   retry once, then confirm
    fault              retry             retry                  retry
    question           ask               ask                    ask

Under `careful`, a doubt that the model repeats on a write is asked as well. A turn makes a second draft of the retry
after a contradiction. A second draft with another contradiction is put to the user, on a read too.

"Once" needs no state: the correction and the question are in the conversation.
"""

from collections.abc import Iterable
from typing import Any

from msgspec import structs

from toolmend.core.call import Call, Preview, Verdict
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect, Handling
from toolmend.core.values import value_at
from toolmend.languages import LANGUAGES, Language
from toolmend.review.context import filled_from_context, without_values
from toolmend.rules.confirming import needs_confirmation, preview_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.wording.copies import bare
from toolmend.wording.findings import correction, explain, question_about

DOUBTS = (Kind.DOUBT, Kind.CONTRADICTION)
REPAIRS = (Kind.FORM, Kind.INFERRED)

_PRECEDENCE = (Verdict.RUN, Verdict.CONFIRM, Verdict.RETRY, Verdict.ASK)
_LONGEST_QUESTION, _ASKED_WITHIN = 8000, 8
"""Characters at the end of a message, and messages before the request, in which a question is looked for."""


def verdict_on_reply(calls: Iterable[Call]) -> Verdict:
    """The calls of a reply go ahead together or not at all. A question comes first: its answer may change them all."""
    return max((call.verdict for call in calls), key=_PRECEDENCE.index, default=Verdict.RUN)


def handling_of(finding: Finding, offer: Offer) -> Handling:
    """What the policy's `findings` say. A tool's entry wins over the policy's, and a code over a kind."""
    for chosen in (offer.policy.findings, offer.settings.findings):
        if chosen and (handling := chosen.get(finding.code) or chosen.get(finding.kind)):
            return "enforce" if finding.kind is Kind.FAULT or finding.code == "context_filled" else handling
    return "enforce"


def held_back(call: Call, faults: Iterable[Finding], language: Language, name: str | None = None) -> Call:
    """`call` with faults that were found outside the checks. `name` is what the model called it."""
    faults = tuple(faults)
    told = correction(call.name if name is None else name, faults, language)
    return structs.replace(call, verdict=Verdict.RETRY, problems=faults, correction=told, question=None)


class Ruling:
    """The findings on one call, sorted by what becomes of them."""

    def __init__(self, offer: Offer, seen: Seen, sent: Any) -> None:
        self._offer, self._seen = offer, seen
        self.versions = [sent]
        """The arguments as sent and after each repair, since a history may hold any of them."""
        self.repairs: list[Finding] = []
        self.problems: list[Finding] = []
        """Those that hold the call back."""
        self.stood_by: list[Finding] = []
        self.observed: list[Finding] = []
        self._asked: list[Finding] = []

    @classmethod
    def reopened(cls, call: Call, offer: Offer, seen: Seen) -> "Ruling":
        """For more findings on a call that was to go ahead."""
        ruling = cls(offer, seen, call.arguments)
        ruling.repairs, ruling.stood_by, ruling.observed = [*call.repairs], [*call.problems], [*call.observed]
        return ruling

    @property
    def findings(self) -> list[Finding]:
        """All that count."""
        return [*self.repairs, *self.problems, *self._asked, *self.stood_by]

    def file_form(self, findings: Iterable[Finding]) -> None:
        """For what was found in reading a call. It needs its repairs, so one that is not enforced is suggested."""
        for finding in findings:
            if finding.kind not in REPAIRS:
                self.file(finding)
            elif self._is_applied(finding) and handling_of(finding, self._offer) == "enforce":
                self.repairs.append(finding)
            else:
                self.problems.append(finding)

    def file(self, finding: Finding) -> bool:
        """For a check's finding. Returns whether it is a repair that later checks should see, if only as suggested."""
        if (handling := handling_of(finding, self._offer)) != "enforce":
            if handling == "shadow":
                self.observed.append(finding)
        elif self._is_applied(finding):
            self.repairs.append(without_values(finding))
            return True
        elif finding.kind in DOUBTS:
            self._file_doubt(finding)
        else:
            self.problems.append(finding)
            return finding.kind in REPAIRS
        return False

    def ask_for_what_is_still_missing(self) -> None:
        for at, problem in enumerate(self.problems):
            if problem.code.startswith("missing_value") and self._corrections_of(problem):
                self.problems[at] = structs.replace(problem, kind=Kind.QUESTION)

    def call(self, call: Call, name: str) -> Call:
        """`call`, which was to go ahead, with the findings and their verdict. `name` is for a correction."""
        problems, told, asked = self.problems, None, None
        confirms = not problems and needs_confirmation(self._offer, call.arguments, self._seen)
        if not (confirms or problems or self._asked or self.stood_by or self.observed):
            return structs.replace(call, repairs=tuple(self.repairs)) if self.repairs else call
        verdict = Verdict.CONFIRM if confirms else Verdict.RUN
        # What the model can mend comes first, and a confirmation shows a doubt without a question of its own.
        if held := problems or ([] if confirms else self._asked):
            language = self._seen.language
            for_user = [one for one in problems if one.kind is Kind.QUESTION] if problems else held
            verdict = Verdict.ASK if for_user else Verdict.RETRY
            told = correction(name, held, language, self._seen.request)
            asked = "\n".join(dict.fromkeys(question_about(one, language) for one in for_user)) or None
        return structs.replace(
            call,
            verdict=verdict,
            repairs=tuple(self.repairs),
            problems=(*problems, *self._asked, *self.stood_by),
            observed=tuple(self.observed),
            correction=told,
            question=asked,
            preview=self._preview(call) if confirms else None,
        )

    def _preview(self, call: Call) -> Preview:
        arguments = call.arguments if isinstance(call.arguments, dict) else {}
        preview = preview_of(self._offer, arguments, self._seen)
        return Preview(preview.text, (*preview.covers, *filled_from_context(self.repairs)))

    def _is_applied(self, finding: Finding) -> bool:
        return finding.kind is Kind.FORM or (finding.kind is Kind.INFERRED and self._offer.effect is Effect.READ)

    def _file_doubt(self, finding: Finding) -> None:
        offer = self._offer
        is_grave = finding.kind is Kind.CONTRADICTION or offer.settings.caution == "careful"
        is_for_user = is_grave and offer.effect is not Effect.READ
        is_redrafted = finding.kind is Kind.CONTRADICTION and self._seen.conversation.is_second_draft
        if self._seen.is_approved or ((is_for_user or is_redrafted) and self._was_asked(finding)):
            self.stood_by.append(finding)
        elif self._is_repeated(finding):
            (self._asked if is_for_user else self.stood_by).append(finding)
        elif is_redrafted:
            # The model has had the facts and now says something else again. Further tries seldom mend that.
            self._asked.append(finding)
        else:
            self.problems.append(finding)

    def _is_repeated(self, finding: Finding) -> bool:
        """Whether the model was given this reason, and sent the same value there again."""
        values = [value_at(version, finding.path) for version in self.versions]
        return any(value_at(sent, finding.path) in values for sent in self._corrections_of(finding))

    def _corrections_of(self, finding: Finding) -> list[Any]:
        """The arguments of each call that was sent back for this reason since the user last spoke."""
        seen = self._seen
        told = (one for one in seen.attempts if one.is_current and not one.ran and one.offer is self._offer)
        return [one.arguments for one in told if explain(finding, seen.language) in one.result]

    def _was_asked(self, finding: Finding) -> bool:
        """In any language, since the user's answer may have changed it."""
        conversation = self._seen.conversation
        earlier = conversation.messages[: max(conversation.turn_start, 0)]
        said = [bare(one.text[-_LONGEST_QUESTION:]) for one in earlier[-_ASKED_WITHIN:] if one.role == "assistant"]
        asked = [bare(question_about(finding, language)) for language in LANGUAGES.values()] if said else []
        return any(one in text for text in said for one in asked)
