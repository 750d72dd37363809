"""Whether the tokens around a time show it to be only a part of what was meant."""

from toolmend.when.calendar import DAY, MONTH, WEEK, YEAR, TimeUnit
from toolmend.when.rules import Senses, Token
from toolmend.when.times import DEPENDENT, NEEDS_COMPANY, NEEDS_CUE, RANGE, RELATIVE, WEEKDAY, Time

LONGEST_LIST = 24
MODIFIERS = frozenset({"unread", "season", "edge", "lunar", "selector", "week_of", "from_last", "century_mark"})
"""The kinds that change the time after them."""
_TRAILING_MODIFIERS = frozenset(
    {"unread", "season", "meridiem", "hour_mark", "month_mark", "selector", "second_shift", "lunar", "from_last"}
)
_HARMLESS = frozenset(
    "word link time and or plain to dash bracket close apostrophe from between within for in bound label measure"
    " counter comparison count ranked greeting number to_date pause score".split()
)
"""The kinds of neighbour that leave a time's meaning as it is."""
_HARMLESS_BEFORE = _HARMLESS | {"away", "year_prefix", "between_after"}
_AMOUNTS = frozenset({"unit", "several", "fraction"})
_NOUNS = frozenset({"word", "ranked", "measure", "counter", "label", "owner", "hour_mark"})
_LIST_PARTS = frozenset({"link", "and", "or", "from", "between", "number", "weekly", "monthly", "daily", "weekdays"})
_DETERMINED = frozenset({"definite", "possessive", "determiner", "every"})
_HALF_READ = frozenset({"length", "third", "edge", "selector", "unread", "season"})
_TIES = frozenset({"dash", "to", "at"})


def senses_at(tokens: list[Token], at: int) -> Senses:
    return tokens[at].senses if 0 <= at < len(tokens) else {}


def is_partial(tokens: list[Token], at: int) -> bool:
    """Whether a word about time was left over beside it, and may change its meaning: every Monday, a week on Friday.

    A neighbour must be known to be harmless, so a construction that no rule reads gives nothing and not a part.
    """
    time: Time = tokens[at].senses["time"]
    before, after = senses_at(tokens, at - 1), senses_at(tokens, at + 1)
    return (
        _is_modified_from_before(tokens, at)
        or _is_modified_from_after(tokens, at)
        or _has_stray_number(tokens, at)
        or _is_counted_from_something_else(tokens, at, time)
        or _is_one_end(tokens, at, time)
        or ("time" in before and _abuts(time, before["time"]))
        or ("time" in after and _abuts(time, after["time"]))
        or any(_is_nested(time, senses_at(tokens, at + side), senses_at(tokens, at + 2 * side)) for side in (-1, 1))
        or (time.cycle is not None and _recurs(tokens, at, time.cycle))
    )


def _is_counted_from_something_else(tokens: list[Token], at: int, time: Time) -> bool:
    """The last week of my trip, the Monday after the fair, 出院后第二天: none is counted from the present."""
    before, after, far = senses_at(tokens, at - 1), senses_at(tokens, at + 1), senses_at(tokens, at + 2)
    if time.traits & DEPENDENT and ("counted_after" in before or "possessive" in before or "minutes_to" in after):
        return True  # Also "her last day" and "the last day to register".
    if time.cycle and "owner" in before and "counted_after" in senses_at(tokens, at - 2):
        return True
    is_open = bool(time.traits & DEPENDENT) or (time.cycle or DAY) > DAY
    is_picked = "definite" in tokens[at].senses and time.grain >= DAY
    if "of" in after:
        # The last two weeks of sales are the last two weeks.
        return is_open or "time_taken" in tokens[at].senses or (is_picked and not _DETERMINED.isdisjoint(far))
    is_dated = time.cycle in (MONTH, YEAR) and time.grain is DAY
    return is_picked and not is_dated and "counted" in after and "from" not in after and "time" not in far


def _abuts(time: Time, other: Time) -> bool:
    """Two times with nothing between them are one that no rule reads, unless they name one thing twice."""
    if (time.traits | other.traits) & (NEEDS_CUE | NEEDS_COMPANY) or time.traits & other.traits & WEEKDAY:
        return False
    return other.grain is not time.grain and DAY not in (time.cycle, other.cycle)


def _is_nested(time: Time, joint: Senses, far: Senses) -> bool:
    """Tomorrow's tomorrow, 明年的明年."""
    other = far.get("time") if "owner" in joint else None
    return bool(other and other.grain is time.grain >= DAY and other.traits & time.traits & RELATIVE)


def _is_one_end(tokens: list[Token], at: int, time: Time) -> bool:
    """Whether it is one end of something that was not read: mid to late June, at least a day before Friday."""
    before = senses_at(tokens, at - 1)
    if "comparison" in before or "within" in before:
        return bool(time.sources) and not time.traits & RANGE
    if "to" not in before:
        return "between" in before and "to" in senses_at(tokens, at + 1) and not time.traits & RANGE
    far = senses_at(tokens, at - 2)
    opening = senses_at(tokens, at - 3)
    if "length" in far and "bound" in opening:
        return False  # Put it back by a day to Friday.
    return not _HALF_READ.isdisjoint(far) or ("day" in far and ("time" in opening or "between" in opening))


def _recurs(tokens: list[Token], at: int, cycle: TimeUnit) -> bool:
    """Every Monday and Friday at 7, the 5th of each month. But "each day in March" has one March."""
    for side in (-1, 1):
        for place in range(at + side, at + side * LONGEST_LIST, side):
            senses = senses_at(tokens, place)
            unit = WEEK if "weekdays" in senses else senses.get("recurring")
            if unit is not None:
                is_attribute = side > 0 and "word" in senses and "word" in senses_at(tokens, place + 1)
                return bool(cycle <= unit) and not is_attribute
            if side < 0 and "every" in senses:
                return cycle <= MONTH
            if _LIST_PARTS.isdisjoint(senses):
                break
    return False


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
        is_weeks_on = is_weekday and "on" in joint and "length" in far and far["length"].unit >= WEEK
        return "every" in far or is_weeks_on
    if before.get("unit") is DAY and "a_year" in tokens[at].senses and "word" in senses_at(tokens, place - 1):
        return True  # A holiday that is not listed: Arbor Day next year.
    # The 中 of 其中 ends another word, and the 的 of 三天的 ends another phrase.
    ends_a_word = "owner" in joint or ("word" in senses_at(tokens, place - 1) and touch(tokens, place - 1, 1))
    if not is_joined and _leaves_alone(before, tokens[at].senses["time"]):
        return False
    return bool(before) and _HARMLESS_BEFORE.isdisjoint(before) and not ends_a_word


def _leaves_alone(before: Senses, time: Time) -> bool:
    """Nine hours yesterday, or any day next week. But a week tomorrow is another day."""
    if "length" in before:
        return time.grain > DAY or (time.grain is DAY and before["length"].unit <= DAY)
    if before.get("shift") == 0 and time.grain <= DAY and time.traits & (RELATIVE | RANGE):
        return True  # Do this tomorrow.
    if before.get("nearest") == 1 and time.traits & RELATIVE:
        return True  # What is already placed cannot be a coming one, so somebody is coming then.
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
    opens_something_else = "owner" in joint or not _NOUNS.isdisjoint(senses_at(tokens, place + 1))
    is_unknown = bool(after) and _HARMLESS.isdisjoint(after) and not opens_something_else
    return is_unknown or not _TRAILING_MODIFIERS.isdisjoint(after)


def _has_stray_number(tokens: list[Token], at: int) -> bool:
    """Whether a number that counts nothing is tied to the time, and so was meant as a part of it."""
    before = senses_at(tokens, at - 1)
    if "number" in senses_at(tokens, at - 2) and "dash" in before and touch(tokens, at - 2, 2):
        return True
    place = at + 1 + (not _TIES.isdisjoint(senses_at(tokens, at + 1)))
    number = senses_at(tokens, place)
    is_bare = "number" in number and ("hour" in number or "day" in number or "figures" in number)
    following = senses_at(tokens, place + 1)
    if "word" in following and "at" in senses_at(tokens, at + 1):
        return number.get("hour") in range(13)  # "Friday at 3 downtown" has an hour, and "at 3 sites" has none.
    return is_bare and following.keys().isdisjoint(("word", "unit", "of", "measure", "counter", "to"))


def touch(tokens: list[Token], at: int, count: int) -> bool:
    return all(tokens[index].end == tokens[index + 1].start for index in range(at, at + count))
