"""Whether a day is one that some words name."""

from datetime import timedelta

from toolmend.core.conversation import Now
from toolmend.meaning.dates.parameters import Parameter, Role
from toolmend.meaning.dates.places import Value
from toolmend.meaning.dates.said import EVER, Days, Named
from toolmend.when.calendar import DAY
from toolmend.when.times import HOLIDAY, LOOSE, RANGE, Time

NEAR = 2
"""Days by which a model miscounts."""
_DAYS_OFF = 8
_HOUR, _DAY = 3600, 86400


def days_of(value: Value, now: Now | None) -> list[int]:
    """Every day that a value may stand for: as written, in the user's zone, and as the midnight that ends a day."""
    stamp, parameter = value.stamp, value.parameter
    if stamp is None or (stamp.seconds is None and not parameter.is_utc):
        return list(stamp.days) if stamp else []
    user = int((now.instant.utcoffset() or timedelta()).total_seconds()) if now and now.local else None
    if stamp.seconds is None:
        # A day in UTC overlaps two of the user's.
        steps = (0, -1, 1) if user is None else (0, (user > 0) - (user < 0))
        return list(dict.fromkeys(day + step for day in stamp.days for step in steps))
    is_zoned = stamp.offset is not None or parameter.is_utc
    shifts = [0]
    if user is None:
        shifts += [-12 * _HOUR, 14 * _HOUR] * is_zoned
    else:
        shift = user - int((stamp.offset or timedelta()).total_seconds())
        # A time with no zone that is the user's midnight in UTC was converted silently.
        if shift and (is_zoned or (stamp.seconds + shift) % _DAY in (0, _DAY - 1)):
            # The user's offset on that day may differ from today's by daylight saving.
            shifts += [shift] if (stamp.seconds + shift) % _DAY in (0, _DAY - 1) else [shift - _HOUR, shift + _HOUR]
    if parameter.role is Role.END:
        shifts += [shift - 1 for shift in shifts]
    return list(dict.fromkeys(day + (stamp.seconds + shift) // _DAY for day in stamp.days for shift in shifts))


def edge(days: Days, parameter: Parameter, time: Time, is_timed: bool) -> int | None:
    """The value that a reading calls for, if it calls for just one. A trip "next week" may begin on any of its days."""
    if parameter.role is Role.POINT or (parameter.is_trip and not time.names_its_ends):
        return days.first if days.first == days.last else None
    outside = bool(parameter.is_exclusive) and not is_timed and not parameter.is_trip
    found = days.first - outside if parameter.role is Role.START else days.last + outside
    return found if 0 < found < EVER else None


def fits(day: int, value: Value, named: Named, days: Days, today: int) -> bool:
    parameter, first, last = value.parameter, days.first, days.last
    role, time = parameter.role, named.time
    wanted = edge(days, parameter, time, value.is_timed)
    if day == wanted:
        return True
    if time.traits & LOOSE and time.grain >= DAY:
        return first - NEAR <= day <= last + NEAR
    if time.traits & HOLIDAY and not time.traits & RANGE and first - _DAYS_OFF <= day <= last + _DAYS_OFF:
        is_one_day = "day" in named.text.lower() or (role is Role.POINT and (day < first or named.text.isascii()))
        return not is_one_day
    if wanted is None:
        # An open end says nothing for a date. A stay ends on the morning after, and a weekend begins on Friday.
        is_open = first == 0 or last == EVER
        is_weekend = parameter.is_trip and role is Role.START and last == first + 1
        return day in (first, last) if is_open else first - is_weekend <= day <= last + (role is Role.END)
    if role is Role.POINT or parameter.is_trip:
        return False
    if role is Role.START:
        # A search for what is to come begins today, and "after" may or may not leave its day out.
        return 0 < first <= day == today <= last < EVER or (day == first - 1 and parameter.is_exclusive is None)
    if day == last + 1 and parameter.is_exclusive is None and not value.is_timed:
        return True
    # Users name the end that they want, inclusive or not; and there is nothing yet to report after today.
    names_its_end = day == last and time.names_its_ends
    is_so_far = (0 < first < today <= last or first == today < last) or (named.may_open and last < today)
    return names_its_end or (
        is_so_far and max(first, today - 1) <= day <= today + (parameter.is_exclusive is not False)
    )
