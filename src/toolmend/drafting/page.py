"""The draft as TOML. A line that only needs its `#` removed has no space after it."""

import json
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from toolmend.core.policy import Effect
from toolmend.drafting.records import Kinds, is_python_name, policy_name
from toolmend.drafting.survey import Survey, looked_up_by, noun_of
from toolmend.drafting.trial import Judged, Tally
from toolmend.languages import Templates
from toolmend.lint.danger import danger_of
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen.actions import is_write

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_FIRST_WORD = re.compile(r"[^_]+_")
_WIDTH, _FEWEST_FOR_WILDCARD = 110, 3


def page_of(survey: Survey, kinds: Kinds, verdicts: dict[str, Judged], wording: Templates) -> str:
    toolset = survey.toolset
    about = wording.FROM_LOGS if survey.calls else wording.FROM_TOOLS
    head = about.format(tools=len(toolset.offers), calls=survey.calls, refusals=survey.refusals)
    blocks = [[*_comment(head), *_comment(wording.HOW_TO_USE)]]
    rules = " ".join(one.candidate.must for judged in verdicts.values() for group in judged for one in group)
    if records := [_array(*one) for one in kinds.paths.items() if one[0] in kinds.whole or f"{one[0]}(" in rules]:
        blocks.append([*_comment(wording.RECORDS), "[records]", *records])
    elif guesses := dict(_likely_records(toolset)):
        blocks.append(
            [*_comment(wording.LIKELY_RECORDS), "[records]", *(f"#{_array(*one)}" for one in guesses.items())]
        )
    blocks += [["[tools]"], *_effects(toolset, wording)]
    sources = [
        f"{_key(policy_name(offer))}.sources.{_key(parameter)} = {_text(path)}"
        for offer in toolset.offers
        for parameter, path in kinds.sources(offer).items()
    ]
    blocks += [[*_comment(wording.SOURCES), *sources]] if sources else []
    for name, judged in verdicts.items():
        offer = toolset.by_name[name]
        blocks += [_rule(offer, one, "", wording) for one in judged.supported]
        blocks += [_rule(offer, one, "#", wording) for one in judged.uncertain]
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _effects(toolset: Toolset, wording: Templates) -> Iterator[list[str]]:
    # An entry for `cancel` would also speak for a plugin's tool of that name.
    uses = Counter(key for offer in toolset.offers for key in offer.policy_keys)
    declared, dangerous, reads, others = [], [], [], []
    for offer in toolset.offers:
        if offer.policy.effect:
            declared += [_effect(policy_name(offer), offer.effect)] if uses[policy_name(offer)] == 1 else []
        elif offer.policy.confirm is None and danger_of(offer):
            dangerous.append(offer)
        elif is_write(offer):
            others.append(offer)
        else:
            reads.append(offer)
    groups = {
        wording.DECLARED: declared,
        wording.DANGEROUS: _entries(dangerous, Effect.IRREVERSIBLE, toolset),
        wording.LIKELY_READS: _entries(reads, Effect.READ, toolset, "#"),
        wording.WRITES: _comment(", ".join(map(policy_name, others))),
    }
    return ([*_comment(heading), *lines] for heading, lines in groups.items() if lines)


def _entries(chosen: Sequence[Offer], effect: Effect, toolset: Toolset, mark: str = "") -> list[str]:
    """One line for all the tools that begin with one word, if that word begins no other tool."""
    everywhere = Counter(_wildcard(key) for one in toolset.offers for key in {policy_name(one), one.tool.name})
    groups = defaultdict(list)
    for offer in chosen:
        groups[_wildcard(policy_name(offer))].append(policy_name(offer))
    lines = []
    for wildcard, names in groups.items():
        if wildcard and everywhere[wildcard] == len(names) >= _FEWEST_FOR_WILDCARD:
            lines += [*_comment(", ".join(names) + ":"), mark + _effect(wildcard, effect)]
        else:
            lines += [mark + _effect(name, effect) for name in names]
    return lines


def _wildcard(name: str) -> str:
    return f"{found[0]}*" if (found := _FIRST_WORD.match(name)) else ""


def _likely_records(toolset: Toolset) -> Iterator[tuple[str, list[str]]]:
    """`get_order(order_id)` probably answers with an order."""
    for offer in toolset.offers:
        key = "" if is_write(offer) else looked_up_by(offer.name, offer.schema.root.properties)
        if key and is_python_name(noun := noun_of(key, offer.name)):
            yield noun, [f"{policy_name(offer)}.{key}"]


def _rule(offer: Offer, tally: Tally, mark: str, wording: Templates) -> list[str]:
    evidence = wording.EVIDENCE.format(held=tally.held, accepted=tally.held + tally.broken, refused=tally.refused)
    doubt = wording.NOT_ALWAYS if tally.broken else wording.TOO_FEW if tally.refused else wording.NEVER_BROKEN
    lines = [f"[[tools.{_key(policy_name(offer))}.rules]]", f"must = {_text(tally.candidate.must)}"]
    lines += ['unseen = "pass"'] if tally.passes_unseen else []
    return [*_comment(f"{evidence} {doubt}" if mark else evidence), *(mark + line for line in lines)]


def _effect(name: str, effect: Effect) -> str:
    return f"{_key(name)}.effect = {_text(effect)}"


def _array(name: str, items: Sequence[str]) -> str:
    line = f"{_key(name)} = [{', '.join(map(_text, items))}]"
    if len(items) == 1 or len(line) <= _WIDTH:
        return line
    return "\n".join([f"{_key(name)} = [", *(f"  {_text(item)}," for item in items), "]"])


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, _WIDTH, break_on_hyphens=False, break_long_words=False)]


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else _text(name)


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
