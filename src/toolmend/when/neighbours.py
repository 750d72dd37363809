"""What the tokens around a time say of it: that it is only a part of what was meant, or that it is a time at all."""

from toolmend.when.calendar import DAY, WEEK
from toolmend.when.rewriting import Senses, Token
from toolmend.when.times import NEEDS_COMPANY, RELATIVE, Time

MODIFIERS = frozenset({"unread", "season", "edge", "lunar", "selector", "week_of", "from_last", "century_mark"})
_MODIFY_THE_LAST = frozenset(
    {"unread", "season", "meridiem", "hour_mark", "month_mark", "selector", "second_shift", "lunar", "from_last"}
)
_HARMLESS = frozenset(
    "word link time and or plain to dash bracket close apostrophe from between within for in bound label measure"
    " counter comparison count ranked greeting number to_date".split()
)
_HARMLESS_BEFORE = _HARMLESS | {"away", "year_prefix", "between_after"}
_AMOUNTS = frozenset({"unit", "several", "fraction"})
_OPENED = frozenset({"word", "ranked", "measure", "counter", "label", "owner", "hour_mark"})
_CUES = frozenset({"link", "bound", "from", "between"})
_TIES = frozenset({"dash", "to", "at"})
_NOTHING: Senses = {}


def senses_at(tokens: list[Token], at: int) -> Senses:
    return tokens[at].senses if 0 <= at < len(tokens) else _NOTHING


def is_spoiled(tokens: list[Token], at: int) -> bool:
    """Whether a word about time was left over beside it, and may change its meaning: every Monday, a week on Friday.

    A neighbour must be known to be harmless, so a construction that no rule reads gives nothing and not a part.
    """
    if len(tokens) == 1:
        return False
    return _is_modified_from_before(tokens, at) or _is_modified_from_after(tokens, at) or _has_stray_number(tokens, at)


def _is_modified_from_before(tokens: list[Token], at: int) -> bool:
    joint, is_weekday = senses_at(tokens, at - 1), "weekly" in tokens[at].senses
    is_joined = "of" in joint or "owner" in joint
    place = at - 1 - is_joined
    before = senses_at(tokens, place)
    if not MODIFIERS.isdisjoint(before) or (is_joined and "weekly" in before):
        return True
    if "daily" in tokens[at].senses and "date" in senses_at(tokens, at - 1 - ("close" in joint)):
        return True  # Its day was named, so it is not today's.
    if "link" in joint and not is_joined:
        far = senses_at(tokens, at - 2)
        is_weeks_on = is_weekday and "on" in joint and "length" in far and far["length"].unit is WEEK
        return "every" in far or is_weeks_on
    # The 中 of 其中 ends another word, and the 的 of 三天的 ends another phrase.
    ends_a_word = "owner" in joint or ("word" in senses_at(tokens, place - 1) and touch(tokens, place - 1, 1))
    if not is_joined and _leaves_alone(before, tokens[at].senses["time"]):
        return False
    return bool(before) and _HARMLESS_BEFORE.isdisjoint(before) and not ends_a_word


def _leaves_alone(before: Senses, time: Time) -> bool:
    """Nine hours yesterday, or any day next week. But a week tomorrow is another day."""
    if "length" in before:
        return time.grain > DAY or (time.grain is DAY and before["length"].unit <= DAY)
    if before.get("unit") is time.grain or ("third" in before and time.grain is DAY):
        return True
    return bool(time.traits & RELATIVE) and not _AMOUNTS.isdisjoint(before)


def _is_modified_from_after(tokens: list[Token], at: int) -> bool:
    joint = senses_at(tokens, at + 1)
    if "of" in joint:
        return "weekly" in tokens[at].senses and "period" in senses_at(tokens, at + 2)
    place = at + 1 + ("owner" in joint)
    after = senses_at(tokens, place)
    if "time" in after or "every" in after:
        return False
    opens_something_else = "owner" in joint or not _OPENED.isdisjoint(senses_at(tokens, place + 1))
    is_unknown = bool(after) and _HARMLESS.isdisjoint(after) and not opens_something_else
    return is_unknown or not _MODIFY_THE_LAST.isdisjoint(after)


def is_in_a_name(tokens: list[Token], at: int, text: str) -> bool:
    """August Wilson."""
    token = tokens[at]
    if "first_name" in token.senses and "word" in senses_at(tokens, at + 1):
        is_cued = not _CUES.isdisjoint(senses_at(tokens, at - 1)) or "definite" in token.senses
        return not is_cued and text[tokens[at + 1].start : tokens[at + 1].end].istitle()
    return False


def _has_stray_number(tokens: list[Token], at: int) -> bool:
    """Whether a number that counts nothing is tied to the time, and so was meant as a part of it."""
    before = senses_at(tokens, at - 1)
    if "number" in senses_at(tokens, at - 2) and "dash" in before and touch(tokens, at - 2, 2):
        return True
    place = at + 1 + (not _TIES.isdisjoint(senses_at(tokens, at + 1)))
    number = senses_at(tokens, place)
    is_bare = "number" in number and ("hour" in number or "day" in number or "figures" in number)
    return is_bare and senses_at(tokens, place + 1).keys().isdisjoint(
        ("word", "unit", "of", "measure", "counter", "to")
    )


def touch(tokens: list[Token], at: int, count: int) -> bool:
    return all(tokens[index].end == tokens[index + 1].start for index in range(at, at + count))


def is_vouched_for(tokens: list[Token], at: int, text: str) -> bool:
    """Whether a word or number that need not be a time is one here."""
    token = tokens[at]
    time: Time = token.senses["time"]
    if (
        len(text) < token.end - token.start + 4
        and not text[: token.start].strip()
        and not text[token.end :].strip(" .?!。")
    ):
        return not time.traits & NEEDS_COMPANY or "definite" in token.senses
    for side in (-1, 1):
        joint, other = senses_at(tokens, at + side), senses_at(tokens, at + 2 * side).get("time")
        if ("and" in joint or "or" in joint) and other and other.grain is time.grain:
            return time.grain > DAY or not other.traits & NEEDS_COMPANY
    if time.traits & NEEDS_COMPANY:
        return False
    before = senses_at(tokens, at - 1)
    is_cued = not _CUES.isdisjoint(before) and "comma" not in before
    if "bare_year" in token.senses:
        if not token.senses["bare_year"] % 100 and "word" in senses_at(tokens, at + 1):
            return False  # A round number counts the word after it.
        return is_cued or "definite" in token.senses
    word = text[token.start : token.end]
    return is_cued or (word.istitle() and len(word) > 3 and token.start > 0)
