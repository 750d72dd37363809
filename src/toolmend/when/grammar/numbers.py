"""What a number is: an ordinal, an amount, a year, a month or a length of time."""

from toolmend.when import digits, periods, times
from toolmend.when.calendar import DAY, HALF, MINUTE, MONTH, QUARTER, WEEK, YEAR, Length, TimeUnit
from toolmend.when.clocks import Clock
from toolmend.when.rules import Result, Rules, senses_of
from toolmend.when.times import NEEDS_COMPANY, NEEDS_CUE, Time

rule = Rules()
_MOST = 100_000


@rule("ordinal_prefix number", "number ordinal_suffix")
def ordinal(number: float, ordinal_suffix: bool = False) -> Result:
    if not isinstance(number, int) or not number:
        return None
    return digits.ordinal(number) | {"suffixed": number} if ordinal_suffix else {"ordinal": number}


@rule(
    "label link? serial",
    "score time|clock",
    "score number hour_mark",
    "not_of_clocks at number !hour_mark|meridiem|month",
    "label number !unit|month|month_mark|day_mark|hour_mark|meridiem|dash|of",
    "number hour_mark number measure",
    "&date fraction of|measure",
    "^month number measure|counter",
    "<month number counter",
)
def other_number() -> Result:
    return {"word": True}


@rule("^month|comma year >word")
def round_amount(year: int) -> Result:
    """A round number counts the word after it."""
    return None if year % 50 else {"number": year}


@rule("<rolling|within|hour_letter brief", "brief >away")
def brief_length(brief: Length) -> Result:
    return brief


@rule("to present_mark !unit|day_part|weekday")
def to_date() -> Result:
    """至今 is no word of its own, because 至今年 is 至 and 今年."""
    return {"to_date": True}


@rule("serial")
def eight_digits(serial: Time) -> Result:
    return serial


@rule("<month|ordinal|comma century=spelled rest=number !unit|meridiem")
def year_in_pairs(century: int, rest: int) -> Result:
    """Nineteen ninety-six."""
    return {"year": century * 100 + rest} if century in (19, 20) and 0 < rest < 100 else None


@rule("^at century=spelled rest=spelled !unit|meridiem")
def lone_year_in_pairs(century: int, rest: int) -> Result:
    return year_in_pairs(century, rest) if rest >= 10 else None


@rule("era number year_mark")
def year_of_era(era: int, number: int) -> Result:
    return times.year(era + number) if number in range(1, 300) else None


@rule("year|far_year|padded year_mark", "^shift|ordinal|number|count|end_most year_prefix of? year")
def marked_year(year: int) -> Result:
    return times.year(year)


@rule("year=short_year year_mark", "year=spelled year_mark >number >month_mark")
def short_year(year: int) -> Result:
    """18年 is also eighteen years."""
    found = times.year(year).marked(NEEDS_CUE if year > 60 else NEEDS_COMPANY)
    return senses_of(found) | {"length": Length.of(year, YEAR)}


@rule("number century_mark year=short_year|spelled decade_mark")
def decade_of_century(number: int, year: int) -> Result:
    return decade(int(number - 1) * 100 + year) if 10 < number < 30 else None


@rule("shift century_mark year=short_year|spelled decade_mark")
def decade_of_last_century(shift: int, year: int) -> Result:
    return decade_of_century(21 + shift, year)


@rule("<among apostrophe year=short_year !decade_mark", "!unit year_prefix year=short_year")
def year_with_apostrophe(year: int) -> Result:
    return times.year(year)


@rule(
    "year decade_mark !unit|month",
    "^bound|in apostrophe? year=short_year|spelled decade_mark",
    "&definite year=short_year decade_mark",
)
def decade(year: int) -> Result:
    return None if year % 10 else times.year(year, 10).marked(NEEDS_CUE * (year < 100))


@rule("number month_mark")
def numbered_month(number: int) -> Result:
    """三月 is three months only after a word like 近."""
    counted = {"count_of_units": Length.of(min(number, _MOST), MONTH)}
    return counted | {"month": int(number), "numbered": True} if number in range(1, 13) else counted | {"unread": True}


@rule("^month|numbered number >to >numbered !number", "^month number >and >numbered !number")
def month_sharing_a_mark(number: int) -> Result:
    """The 1 of 1到9月."""
    return {"month": int(number)} if number in range(1, 13) else None


@rule("^shift|ordinal|number|end_most unit of month !day")
def month_of(unit: TimeUnit, month: int) -> Result:
    return {"month": month} if unit is MONTH else None


@rule("number part_suffix &short_year year=number !unit|measure|counter|month_mark|day_mark")
def quarter_then_year(number: int, year: int) -> Result:
    """1Q25."""
    is_quarter = number in range(1, 5) and year > 9
    return times.inside(times.year(year), times.part_of_year(number, QUARTER)) if is_quarter else None


@rule("^at|from|to|bound number hour_letter >year")
def half_then_year(number: int) -> Result:
    return {"part_of_year": (int(number), HALF)} if number in (1, 2) else None


@rule(
    "^shift|count|ordinal part_prefix number part_suffix? !unit|month|meridiem",
    "<shift !unit part_prefix number",
    "^rolling number part_suffix",
)
def numbered_part(number: int, part_prefix: TimeUnit | None = None, part_suffix: TimeUnit = QUARTER) -> Result:
    """Q3, H1, week 12."""
    unit = part_prefix or part_suffix
    exists = number in range(1, {HALF: 3, WEEK: 54}.get(unit, 5))
    return {"part_of_year": (int(number), unit), "prefixed": True} if exists else None


@rule("day mark=day_mark")
def marked_day(day: int, mark: TimeUnit | None) -> Result:
    """3日 is also three days."""
    return {"day": day, "marked_day": day} | ({"count_of_units": Length.of(day, DAY)} if mark is DAY else {})


@rule("<month number day_mark")
def impossible_day() -> Result:
    return {"unread": True}


@rule("<at|weekday|relative|from|to|bound hour hour_letter !away", "hour hour_letter >zone")
def hour_with_letter(hour: int) -> Result:
    return {"clock": Clock.of(hour, exact=True)}


@rule("^in|within|for|rolling|comparison hour hour_letter !away|number|length")
def late_hour_with_letter(hour: int) -> Result:
    return hour_with_letter(hour) if 12 < hour < 24 else None


@rule("<in|for number apostrophe")
def minutes_with_a_prime(number: int) -> Result:
    return Length.of(number, MINUTE) if number < _MOST else None


@rule("<greeting &first_name month !day|year|comma|shift")
def person() -> Result:
    return {"word": True}


@rule(
    "<at|to|from|bound|relative|weekday clock=figures hour_letter|plural",
    "clock hour_letter",
    "&padded clock=figures unit",
)
def military_time(clock: Clock) -> Result:
    return Clock((min(clock.options),))


@rule("<ordinal|end_most|shift &ranked number !unit|weekday|month|hour_mark|meridiem|measure")
def pronoun() -> Result:
    """The first one."""
    return {"word": True}


@rule("every number? unit?")
def recurring(unit: TimeUnit | None = None) -> Result:
    return {"unread": True, "every": True} | ({"recurring": max(unit, DAY)} if unit else {})


@rule("rolling number unit=whole_units")
def whole_units(rolling: int, number: int, unit: TimeUnit) -> Result:
    return periods.window(Length.of(number, unit), rolling, is_whole=True) if number in range(1, 1000) else None


@rule("unit=whole_units")
def other_whole_units(unit: TimeUnit) -> Result:
    return {"unit": unit}


@rule("several unit")
def vague_length(unit: TimeUnit) -> Result:
    return {"length": Length.of(3, unit), "vague": True}


@rule(
    "count unit or &spelled number !unit|word",
    "^month|hour_mark number dash|or number unit",
    "^month|hour_mark number to number unit >away",
)
def length_between_two(unit: TimeUnit) -> Result:
    return {"length": Length.of(3, unit), "vague": True, "spread": True}


@rule("^month number night >from")
def stay(number: float) -> Result:
    return {"length": nights(number), "stay": True}


@rule("^month number=number|count night")
def nights(number: float) -> Length:
    return Length(((int(min(number, _MOST)), DAY),), in_nights=True)


@rule("number and_a_half unit", "number|count unit and_a_half !unit", "number unit=half_more")
def length_and_a_half(number: float, unit: TimeUnit) -> Result:
    if unit is WEEK:
        return vague_length(unit)
    return length(number + 0.5, unit)


@rule("^month|hour_mark number=fraction|number|count dash? !definite unit", "<hour_mark number unit")
def length(number: float, unit: TimeUnit) -> Result:
    is_year = 1900 <= number <= 2099 and unit >= WEEK
    return None if unit is HALF or number > _MOST or is_year else Length.of(number, unit)


@rule("<rolling unit and_a_half")
def one_and_a_half(unit: TimeUnit) -> Result:
    return length_and_a_half(1, unit)


@rule("number|count units", "<rolling units")
def length_in_multiples(units: tuple[int, TimeUnit], number: float = 1) -> Result:
    return length(number * units[0], units[1])


@rule(*["first=length and? second=length"] * 2)
def compound_length(first: Length, second: Length) -> Result:
    """Listed twice, so that it joins up to four parts."""
    return Length(first.parts + second.parts) if first.unit > second.parts[0][1] else None


@rule("^at year", "<among !of year=far_year !word|plain|to")
def bare_year(year: int) -> Result:
    return None if not 1500 <= year < 2200 else senses_of(times.year(year).marked(NEEDS_CUE)) | {"bare_year": year}
