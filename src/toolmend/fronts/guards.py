"""Guards that would lapse unseen: those that a function declares where a request has only its JSON definition, and
those of a policy that spells a tool's name a little otherwise than the tool does.

Other entries that name no tool are no mistake, since one policy may serve several sets of tools.
"""

import logging
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from msgspec import structs

from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect, Policy, ToolPolicy
from toolmend.core.tool import Tool
from toolmend.fronts.declared import declaration_of
from toolmend.repair.spelling import fold, is_typo
from toolmend.review.mender import Mender
from toolmend.schema.toolset import Offer, Toolset
from toolmend.text.words import words_of

_WHOLE_WORD = LazyPattern(r"[^\Wa-z_]")
"""A digit or a Chinese character says too much to be a slip."""
_log = logging.getLogger("toolmend")


def declarations_in(tools: Any, policy: Policy) -> list[Tool]:
    """The name and the declared policy of each of `tools`: whatever a `Mender` takes, a framework's tools, or
    functions by name."""
    if isinstance(tools, Mapping) and all(callable(one) or declaration_of(one) for one in tools.values()):
        return [Tool(name, policy=found.policy) for name, one in tools.items() if (found := declaration_of(one))]
    sources = [_bare(one) for one in tools] if isinstance(tools, list | tuple) else _bare(tools)
    return [Tool(offer.name, policy=offer.tool.policy) for offer in Toolset.of(sources, policy).offers]


def _bare(source: Any) -> Any:
    """The request has a function's schema, so its signature may be one that none can be made of."""
    name = getattr(source, "name", None) or getattr(source, "__name__", None)
    if isinstance(source, Tool) or not (name and (declared := declaration_of(source))):
        return source
    return Tool(getattr(source, "name", None) or declared.name or name, policy=declared.policy)


def with_declarations(policy: Policy, declared: Mapping[str, ToolPolicy]) -> Policy:
    """The policy with an entry for each declared tool. What it says itself still wins, also by a wildcard."""
    entries = dict(policy.tools)
    for name, own in declared.items():
        if own.output and name in policy.tools:
            continue  # A tool that the operator guards does not pass as a framework's output.
        merged = offer_named(name, policy, own).policy
        # Rules add up, so a wildcard's would count twice.
        entries[name] = structs.replace(merged, rules=(*own.rules, *entries.get(name, ToolPolicy()).rules))
    return structs.replace(policy, tools=entries)


def offer_named(name: str, policy: Policy, declared: ToolPolicy | None = None) -> Offer:
    """The policy's word on a tool of which only the name is known."""
    return Offer(Tool(name, policy=declared or ToolPolicy()), name, name, "", policy)


def guarding_mender(tools: Sequence[Any], policy: Policy) -> Mender:
    """For tools that come while a front is running, too late to refuse the policy, so a misspelt guard is applied.

    One letter may also set two tools apart, so then only its question is.
    """
    mender, guards = Mender(tools, policy, lenient=True), {}
    for name, key in misspelt_guards(policy, mender.toolset).items():
        _log.warning("there is no tool %r, which the policy guards, but there is %r", key, name)
        if _is_respelt(key, name):
            guards[name] = policy.tools[key]
        elif _asks(policy.tools[key]):
            guards[name] = ToolPolicy(confirm=True)
    return Mender(tools, structs.replace(policy, tools={**policy.tools, **guards}), lenient=True) if guards else mender


def misspelt_guards(policy: Policy, toolset: Toolset) -> dict[str, str]:
    """For each tool that the policy has no entry for, the key of a guard that seems to be meant for it."""
    applied = {key for offer in toolset.offers for key in offer.entries}
    strays = [key for key, entry in policy.tools.items() if key not in applied and _is_guard(entry)]
    return {
        offer.name: stray
        for stray in strays
        for offer in toolset.offers
        if policy.tools.keys().isdisjoint(offer.policy_keys) and any(_is_meant(stray, key) for key in offer.policy_keys)
    }


def _is_meant(key: str, name: str) -> bool:
    return is_near(key, name) or _is_respelt(key, name)


def _is_respelt(key: str, name: str) -> bool:
    """As `refundOrder` is for `refund_order` and for `refund_*`."""
    return fold(key) == fold(name) or fnmatchcase("_".join(words_of(name)), key.lower())


def _asks(entry: ToolPolicy) -> bool:
    return entry.effect is Effect.IRREVERSIBLE if entry.confirm is None else bool(entry.confirm)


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
