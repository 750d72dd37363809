"""From a name that is not advertised to the tool that was meant, by lookup and never by splitting the name."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.tool import Tool
from toolmend.languages import words
from toolmend.repair.spelling import closest_first, fold, is_typo, within_two_edits
from toolmend.schema.toolset import Offer, Toolset
from toolmend.text.words import words_of

Resolver = Callable[[str, Sequence[Tool]], Tool | None]
"""Gets the name as called and the advertised tools; returns one of them, or None to leave it to toolmend."""

_LONGEST = 512
# Only markup. Words between tags may be arguments that the server failed to read, and must not vanish.
_DEBRIS = LazyPattern(
    r"""(?:^assistant)?<[|｜](?:channel|constrain|start)[|｜]>[\w ]*?(?=<|$|to=) | \b(?:to|function)=
      | <[/|｜][^<>\s=]{0,40}>? | <(?:tool|arg|function)_\w+> | \[(?:TOOL_CALLS|ARGS)\]
      | (?:/?>|\]|\(\)|:\d+)\s*$ | ["'`\u200b\ufeff]""",
    re.VERBOSE,
)
_SANITISED = LazyPattern(r"(?:functions|default_api)[_-](.+[_A-Z-].+)")
# Not with a plural first, as in `orders-refund`, which no verb is.
_TWO_PLAIN_WORDS = LazyPattern(r"(?:^|[.:/]|__)([a-z]+)(?<![^su]s)-([a-z]+)$")
_NAMESPACE = LazyPattern(r"\.|::?|/|__")
# Namespaces that models make up, and that say nothing about which tool is meant.
_GENERIC = frozenset("function functions func tool tools default api mcp".split())
# These may also be a tool's subject: `assistant.delete` is not `user.delete`.
_GENERIC_OR_SUBJECT = _GENERIC.union("assistant call action actions plugin".split())
_NOT_A_PLUGIN = words(lambda one: one.repairs.NAME_STARTS)


def resolve_name(sent: str, toolset: Toolset, resolver: Resolver | None = None) -> tuple[Offer | None, Finding]:
    """The tool, if there is one reading, and the finding that says how it was found or why not."""
    if not toolset.offers:
        return None, Finding("no_tools", Kind.FAULT, before=sent)
    if resolver and (chosen := resolver(sent, [offer.tool for offer in toolset.offers])):
        for offer in toolset.offers:
            if offer.tool == chosen:
                return offer, Finding("name_resolved", Kind.FORM, before=sent, after=offer.legal_name)
    candidates, kind = _candidates(sent, toolset)
    if len(candidates) == 1:
        code = "name_form" if kind is Kind.FORM else "name_guess"
        return candidates[0], Finding(code, kind, before=sent, after=candidates[0].legal_name)
    options = closest_first(sent, (offer.legal_name for offer in candidates or toolset.offers))
    return None, Finding("name_ambiguous" if candidates else "name_unknown", Kind.FAULT, before=sent, options=options)


def known_tool(name: str, toolset: Toolset) -> Offer | None:
    """The tool that `name` stands for, without a finding. Cheap enough to try on any word of a reply."""
    if offer := toolset.by_name.get(name):
        return offer
    candidates, _ = _candidates(name, toolset)
    return candidates[0] if len(candidates) == 1 else None


def _candidates(sent: str, toolset: Toolset) -> tuple[list[Offer], Kind]:
    pieces = _DEBRIS.sub(" ", sent).replace("\\_", "_").split() if len(sent) <= _LONGEST else []
    name = " ".join(dict.fromkeys(pieces))
    respelled = _respelled(name, toolset.whole)
    found = respelled or _guessed(name, toolset.whole)
    advertised = all(offer.name in toolset.by_name for offer in found)
    is_certain = respelled and not _may_lack_its_verb(name, respelled[0])
    return found if advertised else [], Kind.FORM if is_certain else Kind.INFERRED


def _may_lack_its_verb(name: str, offer: Offer) -> bool:
    """`balance` may be the function of a plugin `transfer`, or only the object of the tool `transfer-balance`."""
    found = None if offer.tool.plugin else _TWO_PLAIN_WORDS.search(offer.name)
    return found is not None and found[2] not in _NOT_A_PLUGIN and found[1] not in fold(name)


def _respelled(name: str, toolset: Toolset) -> list[Offer]:
    spellings = [name]
    if 0 < (period := (name + name).find(name, 1)) < len(name):
        spellings.append(name[:period])  # Some servers resend the name in each chunk of a stream.
    tails = {name[mark.end() :]: words_of(name[: mark.start()]) for mark in _NAMESPACE.finditer(name)}
    spellings += (tail for tail, namespace in tails.items() if _GENERIC_OR_SUBJECT.issuperset(namespace))
    if sanitised := _SANITISED.fullmatch(name):
        spellings.append(sanitised[1])
    for spelling in spellings:
        if offer := toolset.by_name.get(spelling):
            return [offer]
        if found := toolset.derived(_by_fold).get(fold(spelling)):
            return found
    bare = toolset.derived(_by_bare_name)
    spellings = [spelling for spelling in spellings if _GENERIC.issuperset(tails.get(spelling, ()))]
    return next((found for spelling in spellings if (found := bare.get(fold(spelling)))), [])


def _guessed(name: str, toolset: Toolset) -> list[Offer]:
    # A namespace that nothing advertises, or the method by which Llama calls its built-in tools.
    for spelling in (re.split(r"[.:]", name, maxsplit=1)[-1], name.removesuffix(".call")):
        if offer := toolset.by_name.get(spelling):
            return [offer]
    near = within_two_edits(name, toolset.by_name)
    if not any(is_typo(name, known) for known in near):
        return []
    return list(dict.fromkeys(toolset.by_name[known] for known in near))


def _by_fold(toolset: Toolset) -> dict[str, list[Offer]]:
    index = defaultdict(list)
    for offer in toolset.offers:
        for spelling in {fold(offer.name), fold(offer.legal_name), fold(f"{offer.tool.plugin} {offer.tool.name}")}:
            index[spelling].append(offer)
    return dict(index)


def _by_bare_name(toolset: Toolset) -> dict[str, list[Offer]]:
    index = defaultdict(list)
    for offer in toolset.offers:
        name = offer.name
        tails = [name[mark.end() :] for mark in _NAMESPACE.finditer(name)]
        plugin, hyphen, function = name.partition("-")
        if hyphen and "-" not in function and plugin.lower() not in _NOT_A_PLUGIN:
            tails.append(function)
        for tail in {fold(tail) for tail in ([offer.tool.name] if offer.tool.plugin else tails)} - {""}:
            index[tail].append(offer)
    return dict(index)
