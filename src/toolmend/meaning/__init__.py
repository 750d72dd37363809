"""Arguments held against what the user said and what the operator declared.

A check is `check(scene, arguments) -> findings`, and changes nothing: the judge applies each repair's `after`.
Each module has `plan(offer, policy)`, which does the work that depends on the tool alone and returns its check,
or None where the tool gives it nothing to look at. That keeps a sound call cheap.
"""

from collections.abc import Callable

from msgspec import Struct

from toolmend.core.policy import Policy
from toolmend.meaning import dates, doubts, missing, references, rules, vocabulary
from toolmend.meaning.scene import Check
from toolmend.schema.toolset import Offer

Planner = Callable[[Offer, Policy], Check | None]


class Checks(Struct, frozen=True):
    resolving: tuple[Check, ...]
    """Run in order before validation, so the arguments may be invalid. Each sees the repairs of those before it."""
    judging: tuple[Check, ...]
    """Run on valid arguments."""


def plan_checks(offer: Offer, policy: Policy) -> Checks:
    """Raises `DefinitionError` for a rule, vocabulary or source that does not fit the tool."""

    def planned(*planners: Planner) -> tuple[Check, ...]:
        return tuple(check for planner in planners if (check := planner(offer, policy)))

    return Checks(planned(missing.plan, vocabulary.plan, references.plan, dates.plan), planned(rules.plan, doubts.plan))
