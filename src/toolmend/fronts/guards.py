"""Guards that would lapse unseen, because the policy spells a tool's name a little otherwise than the tool does.

Other entries that name no tool are no mistake, since one policy may serve several sets of tools.
"""

from toolmend.core.policy import Effect, Policy, ToolPolicy
from toolmend.repair.spelling import fold, is_typo
from toolmend.schema.toolset import Toolset


def misspelt_guards(policy: Policy, toolset: Toolset) -> dict[str, str]:
    """For each tool that the policy has no entry for, the key of a guard that seems to be meant for it."""
    keys = [key for key, entry in policy.tools.items() if _is_guard(entry) and key not in toolset.by_name]
    unnamed = (offer for offer in toolset.offers if offer.policy is offer.tool.policy) if keys else ()
    return {
        offer.name: key
        for offer in unnamed
        for key in keys
        if any(is_near(key, name) for name in {offer.name, offer.tool.name, offer.tool.full_name})
    }


def _is_guard(entry: ToolPolicy) -> bool:
    return bool(entry.confirm or entry.effect is Effect.IRREVERSIBLE or entry.rules or entry.context)


def is_near(key: str, name: str) -> bool:
    """Whether they differ only in case and separators, or by a letter added, dropped or moved.

    One letter in place of another mostly makes another word, as in `get_user` and `set_user`.
    """
    from rapidfuzz.distance import OSA

    one, other = fold(key), fold(name)
    if OSA.distance(one, other, score_cutoff=1) > 1:
        return False
    return len(one) != len(other) or sorted(one) == sorted(other) or is_typo(key, name)
