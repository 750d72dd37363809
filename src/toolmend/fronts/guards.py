"""Guards that would lapse unseen, because the policy spells a tool's name a little otherwise than the tool does.

Other entries that name no tool are no mistake, since one policy may serve several sets of tools.
"""

import logging
from collections.abc import Sequence
from typing import Any

from msgspec import structs

from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect, Policy, ToolPolicy
from toolmend.repair.spelling import fold, is_typo
from toolmend.review.mender import Mender
from toolmend.schema.toolset import Toolset

_WHOLE_WORD = LazyPattern(r"[^\Wa-z_]")
"""A digit or a Chinese character says too much to be a slip."""
_log = logging.getLogger("toolmend")


def guarding_mender(tools: Sequence[Any], policy: Policy) -> Mender:
    """For tools that come while a front is running, too late to refuse the policy, so a misspelt guard is applied.

    One letter may also set two tools apart, so then only its question is.
    """
    mender, guards = Mender(tools, policy, lenient=True), {}
    for name, key in misspelt_guards(policy, mender.toolset).items():
        _log.warning("there is no tool %r, which the policy guards, but there is %r", key, name)
        if fold(key) == fold(name):
            guards[name] = policy.tools[key]
        elif _asks(policy.tools[key]):
            guards[name] = ToolPolicy(confirm=True)
    return Mender(tools, structs.replace(policy, tools={**policy.tools, **guards}), lenient=True) if guards else mender


def misspelt_guards(policy: Policy, toolset: Toolset) -> dict[str, str]:
    """For each tool that the policy has no entry for, the key of a guard that seems to be meant for it."""
    guards = [key for key, entry in policy.tools.items() if _is_guard(entry)]
    spellings = {offer.name: offer.policy_keys for offer in toolset.offers} if guards else {}
    strays = [key for key in guards if not any(key in keys for keys in spellings.values())]
    return {
        name: stray
        for name, keys in spellings.items()
        for stray in strays
        if policy.tools.keys().isdisjoint(keys) and any(is_near(stray, key) for key in keys)
    }


def _asks(entry: ToolPolicy) -> bool:
    return entry.effect is Effect.IRREVERSIBLE if entry.confirm is None else entry.confirm


def _is_guard(entry: ToolPolicy) -> bool:
    return bool(entry.confirm or entry.effect is Effect.IRREVERSIBLE or entry.rules or entry.context)


def is_near(key: str, name: str) -> bool:
    """Whether they differ only in case and separators, or by a letter added, dropped or moved.

    One letter in place of another mostly makes another word, as in `get_user` and `set_user`.
    """
    from rapidfuzz.distance import OSA

    one, other = fold(key), fold(name)
    if OSA.distance(one, other, score_cutoff=1) > 1 or _WHOLE_WORD.findall(one) != _WHOLE_WORD.findall(other):
        return False
    return len(one) != len(other) or sorted(one) == sorted(other) or is_typo(key, name)
