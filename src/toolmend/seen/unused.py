"""What the request mentions and no call carries. Such a value is the rival of one that nothing explains."""

from itertools import islice
from typing import TYPE_CHECKING, Any

from toolmend.core.memo import lazy
from toolmend.core.values import leaves
from toolmend.seen.mentions import ValueMention, mentions_in
from toolmend.text.arithmetic import conversions, is_close
from toolmend.text.identifiers import CODE
from toolmend.text.numbers import figures_in
from toolmend.text.search import stands_in
from toolmend.text.words import bare, fold

if TYPE_CHECKING:
    from toolmend.seen import Seen

_MOST_CALLS, _MOST_VALUES, _LONGEST = 32, 200, 400


class Unused:
    """Take it from `seen.derived(Unused)`. The calls are those of the reply, and those since the user spoke."""

    def __init__(self, seen: "Seen") -> None:
        self.sent: list[Any] = [sent for one in seen.proposals for sent in (one.arguments, *one.positional)]
        self.sent += [call.arguments for call in seen.calls if call.is_current]
        self._request = seen.request if len(self.sent) <= _MOST_CALLS else ""
        self._values = [value for call in self.sent[:_MOST_CALLS] for _, value in islice(leaves(call), _MOST_VALUES)]

    @lazy
    def carried(self) -> str:
        """The values of the calls, as folded text."""
        return fold(" ; ".join(dict.fromkeys(str(value)[:_LONGEST] for value in self._values)))

    @lazy
    def mentions(self) -> list[ValueMention]:
        """Those that stand."""
        return [one for one in mentions_in(self._request) if one.stands and not self._is_carried(one)]

    def of(self, *kinds: str) -> list[ValueMention]:
        """The different ones of these kinds."""
        return list({one.value: one for one in self.mentions if one.kind in kinds}.values())

    def _is_carried(self, mention: ValueMention) -> bool:
        if mention.kind in ("number", "ordinal"):
            value = abs(mention.value)
            forms = conversions(value, mention.unit) if mention.unit else {value}
            is_measure = mention.unit and mention.unit.dimension != "money"
            is_rounded = is_measure and any(is_close(number, form) for number in self.figures for form in forms)
            is_sent = (
                is_rounded
                or any(one.endswith(mention.text) for one in self._codes if len(mention.text) > 2)
                or not self.figures.isdisjoint(forms)
            )
            return is_sent or (not mention.text.isdigit() and stands_in(fold(mention.text), self.carried))
        if mention.kind == "name":
            return any(stands_in(word, self.carried) for word in fold(mention.text).split())
        return bare(mention.value) in self._bare

    @lazy
    def figures(self) -> set[float]:
        """The numbers in the calls, without their signs."""
        return figures_in(self.carried)

    @lazy
    def _codes(self) -> list[str]:
        """A number may be the short form of one of these."""
        return [code for code in CODE.findall(self.carried) if not code.isdigit()]

    @lazy
    def _bare(self) -> str:
        return bare(self.carried)
