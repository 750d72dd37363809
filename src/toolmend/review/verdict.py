"""From findings to a verdict. The whole table is here, and only `decide` lets a call go ahead.

    finding            read              write             irreversible
    none, or form      run               run               confirm
    inferred           run               retry             retry
    doubt              retry once        retry once        retry once
    fault              retry             retry             retry
    question           ask               ask               ask

"Once" needs no state: the correction is in the conversation, where `Told` finds it.
"""

from collections.abc import Sequence

from toolmend.core.call import Verdict
from toolmend.core.conversation import Conversation, paired
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.core.values import value_at
from toolmend.languages import Language
from toolmend.reading import decoded
from toolmend.repair.names import known_tool
from toolmend.schema.toolset import Offer, Toolset
from toolmend.wording.findings import explain


def is_applied(finding: Finding, offer: Offer) -> bool:
    """Whether a finding is a repair that toolmend makes by itself."""
    if finding.kind is Kind.INFERRED:
        return offer.effect is Effect.READ
    return finding.kind is Kind.FORM


def decide(problems: Sequence[Finding], offer: Offer) -> Verdict:
    """`problems` are the findings that were neither applied nor stood by."""
    if problems:
        return Verdict.ASK if any(problem.kind is Kind.QUESTION for problem in problems) else Verdict.RETRY
    return Verdict.CONFIRM if offer.needs_confirmation else Verdict.RUN


class Told:
    """The corrections that the model has had about one tool since the user last spoke."""

    def __init__(self, conversation: Conversation, offer: Offer, toolset: Toolset) -> None:
        self._corrected: list[tuple[object, str]] = []
        turn = conversation.turn
        for _, call, answered_at in paired(turn):
            if not (message := turn[answered_at]).is_correction:
                continue
            if known_tool(call.name, toolset) is offer:
                self._corrected.append((decoded(call.arguments), message.text))

    def of(self, finding: Finding, language: Language) -> bool:
        return bool(self._corrected) and any(explain(finding, language) in text for _, text in self._corrected)

    def stands_by(self, finding: Finding, language: Language, *versions: object) -> bool:
        """Whether the model was given this reason and sent the same value there again.

        `versions` are the arguments as sent and as mended, since a history may hold either.
        """
        values = [value_at(version, finding.path) for version in versions]
        return any(
            value_at(arguments, finding.path) in values and explain(finding, language) in text
            for arguments, text in self._corrected
        )
