"""A name or a place other than the one that the user said, or one that nothing in the conversation gives."""

import re

from toolmend.checks.base import PendingCall
from toolmend.checks.values.topic import is_off_topic
from toolmend.checks.values.wrong_identifier import holds_identifier
from toolmend.core.finding import Finding
from toolmend.core.patterns import LazyPattern
from toolmend.languages import language_of
from toolmend.schema.parameters import Argument, ValueKind
from toolmend.schema.stamps import looks_temporal
from toolmend.seen import Seen
from toolmend.seen.mentions import fact_of, mentions_in
from toolmend.seen.sources import LONGEST_VALUE, Sources
from toolmend.seen.unused import Unused
from toolmend.text.identifiers import Vocabulary
from toolmend.text.search import stands_in
from toolmend.text.words import STOP_WORDS, bare, fold, is_unspaced, words_in

_CLASSES = Vocabulary(lambda one: one.parameters.CLASSES)
_NAME = LazyPattern(r"[\w .,'’&()·-]+")
_SLUG = LazyPattern(r"[a-z]+(?:[-_][a-z]+)*[-_]?\d[\w-]*")
_ACRONYM = LazyPattern(r"\b[A-Z]{2,4}\b")
_LONGEST_CODE, _SAMPLED_WORDS, _OPENING, _MOSTLY = 5, 8, 4, 0.6


def wrong_name(argument: Argument, call: PendingCall, seen: Seen) -> Finding | None:
    _, parameter, value = argument
    sources, is_careful = seen.sources, seen.policy.caution == "careful"
    if not _is_a_name(argument) or (sources.have_new_results and not is_careful):
        return None
    text = fold(value)
    if sources.contain(text) or stands_in(text, parameter.stated) or not sources.are_binding:
        return None
    # A name with accents may be the local one, as München is.
    if not (value.isascii() or is_unspaced(value)) or (share := _share_said(text, sources)) is None or share > _MOSTLY:
        return None
    # A country follows from a city, and a genre from "funny".
    is_the_users = parameter.kind is ValueKind.FACT and not _CLASSES.meets(parameter.stems[-1:])
    named = seen.derived(Unused).of("name", "quoted")
    if is_the_users and len(named) == 1 and value[0].isupper():
        return argument.contradiction("name_other", fact_of(named[0]), named[0].value)
    if (is_the_users and (is_careful or parameter.required)) or is_off_topic(call.offer, seen):
        return argument.doubt("example_copied" if stands_in(text, parameter.examples) else "text_unsourced")
    return None


def _is_a_name(argument: Argument) -> bool:
    """Codes such as an airport's or a cloud region's are common knowledge."""
    _, parameter, value = argument
    if type(value) is not str or parameter.kind not in (ValueKind.FACT, ValueKind.KNOWLEDGE):
        return False
    is_code = (value.isupper() and len(value) <= _LONGEST_CODE) or _SLUG.fullmatch(value)
    is_wordy = 1 < len(value) <= LONGEST_VALUE and _NAME.fullmatch(value) and any(map(str.isalpha, value))
    return bool(is_wordy) and not (is_code or holds_identifier(argument) or looks_temporal(value))


def _share_said(text: str, sources: Sources) -> float | None:
    """How much of folded `text` the conversation holds, or None where it may be a translation."""
    if sources.language is not language_of(text):
        return None
    if bare(text) in sources.bare_dialogue:
        return 1
    # What follows a comma only says which Paris is meant.
    words = [word.text for word in words_in(text.partition(",")[0])][:_SAMPLED_WORDS]
    if is_unspaced(text):
        # One character in common may be the same name shortened, or in the other script.
        return float(any(word in sources.dialogue for word in words) or sources.contain("".join(words[:2])))
    if not (words := [word for word in words if len(word) > 1]) or not (text + sources.dialogue).isascii():
        return None
    held = [sources.contain(word[:_OPENING]) for word in words]
    # People shorten a name to one of its words, as in Vegas and Rio.
    names = {fold(one.text) for text in sources.latest("user") for one in mentions_in(text) if one.kind == "name"}
    if names & set(words) or (held == [False, True] and sources.hold(words[1])) or _is_abbreviated(words, sources):
        return 1
    return sum(held) / len(words)


def _is_abbreviated(words: list[str], sources: Sources) -> bool:
    """NYC for New York, or SFO for San Francisco."""
    whole, initials = "".join(words), "".join(word[0] for word in words)
    acronyms = (code.lower() for text in sources.latest("user", "assistant") for code in _ACRONYM.findall(text))
    if any(re.match(".*?".join(code[: max(2, len(code) - 1)]), whole) for code in set(acronyms)):
        return True
    short = [initials, f"{initials}c"] if len(words) > 1 else [whole[:3]]
    return any(one not in STOP_WORDS and stands_in(one, sources.dialogue) for one in short)
