"""Whether a word or number that need not be a time is one here."""

from toolmend.when.calendar import DAY
from toolmend.when.partial import senses_at
from toolmend.when.rules import Token
from toolmend.when.times import NEEDS_COMPANY, NEEDS_CUE, Time

_CUES = frozenset({"link", "bound", "from", "between"})


def is_surely_a_time(tokens: list[Token], at: int, text: str) -> bool:
    time: Time = tokens[at].senses["time"]
    if time.traits & (NEEDS_CUE | NEEDS_COMPANY) and not _has_cue(tokens, at, text):
        return False
    return "first_name" not in tokens[at].senses or not _is_in_a_name(tokens, at, text)


def _is_in_a_name(tokens: list[Token], at: int, text: str) -> bool:
    """August Wilson."""
    if "word" not in senses_at(tokens, at + 1):
        return False
    is_cued = not _CUES.isdisjoint(senses_at(tokens, at - 1)) or "definite" in tokens[at].senses
    return not is_cued and text[tokens[at + 1].start : tokens[at + 1].end].istitle()


def _has_cue(tokens: list[Token], at: int, text: str) -> bool:
    """Whether it is all that was said, is listed with a time, follows a preposition or is spelled like a month."""
    token = tokens[at]
    time: Time = token.senses["time"]
    word = text[token.start : token.end]
    if len(text) < len(word) + 4 and text.lstrip().rstrip(" .?!。") == word.rstrip("."):
        return not time.traits & NEEDS_COMPANY or "definite" in token.senses
    for side in (-1, 1):
        joint, other = senses_at(tokens, at + side), senses_at(tokens, at + 2 * side).get("time")
        if ("and" in joint or "or" in joint) and other and other.grain is time.grain:
            return time.grain > DAY or not other.traits & NEEDS_COMPANY
    if time.traits & NEEDS_COMPANY:
        return False
    before = senses_at(tokens, at - 1)
    is_cued = not _CUES.isdisjoint(before) and "comma" not in before
    if time.grain > DAY and ("record" in before or "record" in senses_at(tokens, at + 1)):
        return "homonym" not in token.senses or text[token.start].isupper()
    if "bare_year" in token.senses:
        return is_cued or "definite" in token.senses
    return is_cued or (word.istitle() and len(word) > 3 and token.start > 0)
