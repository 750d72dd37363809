"""A sign is one observation about a call. Some are doubts by themselves; the others are weighed together."""

from typing import Any

from msgspec import Struct

from toolmend.core.finding import Finding, Kind
from toolmend.core.values import ABSENT, Path

CERTAIN = frozenset(
    """placeholder identifier_unsourced identifier_unsourced/small number_unsourced/amount value_markup value_escaped
    value_backslashes value_encoded value_incomplete fraction_as_percentage percentage_as_fraction
    text_unsourced/agreed""".split()
)
"""Each is a doubt by itself."""

OPENING = frozenset(
    """identifier_unsourced/word number_unsourced number_unsourced/optional text_unsourced text_unsourced/partly
    text_unsourced/optional example_copied value_empty""".split()
)
"""A value that is the user's to give has no source. Under `standard`, nothing is weighed without one of these."""

_UNANSWERED = "tool_unfit choice_other request_uncarried request_uncarried/flag request_uncarried/number"

SUFFICIENT = {"standard": CERTAIN, "careful": CERTAIN | OPENING | frozenset(_UNANSWERED.split())}
"""The signs that need no others, under each caution."""


class Sign(Struct, frozen=True):
    name: str
    """A finding's code, then after a slash any circumstance that has a weight of its own."""
    path: Path = ()
    value: Any = ABSENT
    evidence: str = ""
    options: tuple[Any, ...] = ()

    @property
    def code(self) -> str:
        return self.name.partition("/")[0]

    def as_doubt(self) -> Finding:
        return Finding(self.code, Kind.DOUBT, self.path, self.evidence, self.value, options=self.options)
