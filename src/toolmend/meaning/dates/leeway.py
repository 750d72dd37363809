"""Reasons why a day that nobody named may still be right."""

from contextlib import suppress
from datetime import UTC, date, datetime

from toolmend.core.policy import Effect
from toolmend.meaning.dates import cues, records
from toolmend.meaning.dates.calls import OtherCalls
from toolmend.meaning.dates.cues import Cue
from toolmend.meaning.dates.fitting import NEAR, days_of, fits
from toolmend.meaning.dates.hearing import Heard, Hearing
from toolmend.meaning.dates.parameters import Role
from toolmend.meaning.dates.places import Value
from toolmend.meaning.dates.said import EVER, Days, Said
from toolmend.meaning.dates.today import around_the_world
from toolmend.when.calendar import DAY, WEEK, Calendar, WeekStart
from toolmend.when.phrases import Phrase
from toolmend.when.times import DEPENDENT, PRESENT, RELATIVE

_RESUMED_WITHIN = 2
"""Days by which an earlier turn may precede this one."""
_AROUND_AN_EVENT = 14
_MONDAY, _FRIDAY = 0, 4
_MOST = 20
"""The latest times and lengths that are combined with each other."""


class Leeway:
    def __init__(self, hearing: Hearing, values: list[Value], calls: OtherCalls) -> None:
        self._hearing, self._scene, self._values, self._calls = hearing, hearing.scene, values, calls
        self._is_window = {Role.START, Role.END} <= {one.parameter.role for one in values if not one.parameter.is_trip}

    def is_left_to_the_model(self, value: Value, day: int, spoken: list[Heard], unused: list[Heard]) -> bool:
        """Whether the user asked for dates to be worked out, or named some that cannot be resolved here."""
        hearing, is_careful = self._hearing, self._scene.policy.caution == "careful"
        if not hearing.todays and any(one.needs_today for speech in hearing.speeches for one in speech.said.asked):
            return True
        # Words count back to the latest date that the user named; under `careful`, that anyone named.
        newest = next((one.speech.age for one in spoken if is_careful or one.speech.message.role == "user"), EVER)
        has_a_base = bool(spoken or hearing.todays or any(records.results(self._scene)))
        gap, overshoots = _departure(value, day, spoken, unused)
        for speech in hearing.by_user:
            said = speech.said
            if speech.is_current or (speech.age <= newest and said.mentions_days):
                is_dependent = len(hearing.by_user) > 1 and any(one.time.traits & DEPENDENT for one in said.asked)
                is_unread = said.has_unread and not (overshoots and not said.tells_of_an_event)
                if is_unread or is_dependent or (has_a_base and _explains(said, gap, overshoots)):
                    return True
        if self._repeats_a_derivation or self._skips_a_weekend(day, gap):
            return True
        if any(one.named.time.grain > DAY for one in spoken) and (
            cues.sets_conventions(self._scene.offer.description)
            or any(speech.said.sets_conventions for speech in hearing.speeches)
        ):
            return True
        return self._calls.is_looking_further

    @property
    def _repeats_a_derivation(self) -> bool:
        """After "the day before 5 May" comes "and the same for 12 May"."""
        if len(self._hearing.by_user) < 2:
            return False
        latest, earlier = (speech.said for speech in self._hearing.by_user[:2])
        return bool(earlier.asked) and (earlier.has_derived or earlier.derives) and cues.repeats_a_request(latest.text)

    def _skips_a_weekend(self, day: int, gap: int) -> bool:
        """Sunday's share price is Friday's."""
        weekday = date.fromordinal(day).weekday()
        is_beside = (weekday == _FRIDAY and -NEAR <= gap < 0) or (weekday == _MONDAY and 0 < gap <= NEAR)
        texts = (self._scene.conversation.request, self._scene.offer.description)
        return is_beside and self._scene.offer.effect is Effect.READ and any(map(cues.is_about_markets, texts))

    def derives(self, value: Value, days: list[int], heard: list[Heard]) -> bool:
        heard = heard[:_MOST]
        return any(self._is_in_a_sunday_week(one) for one in heard) or any(
            self._is_part_of_a_phrase(day, heard)
            or self._is_counted(value, day, heard)
            or self._was_meant_earlier(value, day, heard)
            or self._follows_on(value, day, heard)
            or self._is_today_elsewhere(day, heard)
            or self._counts_from_the_prompt(value, day, heard)
            for day in days
        )

    def _is_part_of_a_phrase(self, day: int, heard: list[Heard]) -> bool:
        """One end of "from Monday to Friday", or the holiday in "a week before Easter"."""
        return not self._is_window and any(
            Days.of(span) == Days(day, day)
            for one in heard
            for part in one.named.time.sources
            for span in Phrase(0, 0, part).readings(self._calendar(one.today))
        )

    def _is_in_a_sunday_week(self, one: Heard) -> bool:
        """English speakers may count weeks from Sunday. All the call's dates must agree, and no plan may be past."""
        time = one.named.time
        if not (time.traits & RELATIVE and one.named.text.isascii() and one.readings):
            return False
        if self._scene.policy.week_start != "monday" or (time.grain is WEEK and not self._is_window):
            return False
        sent = [(value, days_of(value, self._scene.now)) for value in self._values]
        return any(
            all(any(fits(day, value, one.named, reading, 0) for day in days) for value, days in sent)
            for reading in one.named.days(self._calendar(one.today, "sunday"))
            if reading not in one.readings and not reading.last < one.today <= one.readings[0].first
        )

    def _is_counted(self, value: Value, day: int, heard: list[Heard]) -> bool:
        """So many days from another date: three nights from Friday, or a trip of a week."""
        lengths = [length for speech in self._hearing.speeches for length in speech.said.lengths][:_MOST]
        asked = [one for one in heard if one.is_asked]
        if not lengths or (asked and value.parameter.is_trip and value.parameter.role is Role.START):
            return False
        bases = {other for one in self._values if one is not value for other in days_of(one, self._scene.now)}
        is_ranged = bool(bases) and value.parameter.role is not Role.POINT
        if not is_ranged:
            named = {end for one in asked for days in one.readings[:2] for end in (days.first, days.last)}
            bases |= named or {moment.toordinal() for moment in self._hearing.todays}
        for base, length, sign in ((base, length, sign) for base in bases for length in lengths for sign in (1, -1)):
            with suppress(ValueError, OverflowError):
                reached = length.after(_noon(base), sign).toordinal()
                if day == reached or (is_ranged and day == reached - sign):
                    return True
        return False

    def _was_meant_earlier(self, value: Value, day: int, heard: list[Heard]) -> bool:
        """Yesterday's "tomorrow" is today. But a plan does not move into the past, nor once it has been dated."""
        spoken = [one for one in heard if one.speech.message.role != "system" and one.readings]
        dated = min((one.speech.age for one in spoken if one.is_asked and not one.named.needs_today), default=EVER)
        for one in spoken if self._hearing.todays else ():
            if one.speech.is_current or one.speech.age >= dated or day < one.today <= one.readings[0].first:
                continue
            for then in range(one.today - _RESUMED_WITHIN, one.today):
                if any(fits(day, value, one.named, days, then) for days in one.named.days(self._calendar(then))):
                    return True
        return False

    def _is_today_elsewhere(self, day: int, heard: list[Heard]) -> bool:
        """Today in Honolulu."""
        now = self._scene.now
        if now is None or all(moment.toordinal() != day for moment in around_the_world(now.instant)):
            return False
        present = (one for one in heard if one.speech.is_current and one.named.time.traits & PRESENT)
        return any(one.named.time.grain is DAY and cues.names_a_place(one.speech.said.text) for one in present)

    def _counts_from_the_prompt(self, value: Value, day: int, heard: list[Heard]) -> bool:
        """A system message may give today in words that are not recognised as doing so."""
        given = [
            one for one in heard if one.speech.message.role == "system" and one.is_asked and not one.named.needs_today
        ]
        return any(
            fits(day, value, one.named, days, anchor)
            for anchor in _first_days([one for one in given if one.named.time.grain <= DAY])
            for one in heard
            if one.speech.message.role == "user"
            for days in one.named.days(self._calendar(anchor))
        )

    def _follows_on(self, value: Value, day: int, heard: list[Heard]) -> bool:
        """After "last week's orders", Wednesday is that week's, and the previous week is the one before that."""
        for one in heard:
            time = one.named.time
            others = [
                other for other in heard if other.named is not one.named and other.speech.message.role != "system"
            ]
            if time.cycle and time.cycle > DAY:
                anchors = self._calls.latest | _first_days(others)
            elif time.traits & RELATIVE and not time.traits & PRESENT:
                # 6月9日到期，到期前两天: what looks counted from today may be counted from its neighbour.
                anchors = _first_days([other for other in others if other.speech is one.speech and other.is_asked])
                anchors |= self._calls.latest if time.grain > DAY or time.traits & DEPENDENT else set()
            else:
                continue
            for anchor in sorted(anchors, key=lambda anchor: abs(anchor - day))[:3]:
                if any(fits(day, value, one.named, days, 0) for days in one.named.days(self._calendar(anchor))):
                    return True
        return False

    def _calendar(self, day: int, week_start: WeekStart | None = None) -> Calendar:
        return Calendar(_noon(day), week_start or self._scene.policy.week_start)


def _departure(value: Value, day: int, spoken: list[Heard], unused: list[Heard]) -> tuple[int, bool]:
    """How far the day lies outside the nearest time that was named, and whether it is an edge that just overshoots."""
    gaps = (
        (day - min(max(day, days.first), days.last), days.first < days.last and one not in unused)
        for one in spoken[:_MOST]
        for days in one.readings
    )
    gap, has_other_edge = min(gaps, key=lambda found: abs(found[0]), default=(EVER, False))
    outward = {Role.START: -gap, Role.END: gap}.get(value.parameter.role, 0)
    return gap, has_other_edge and 0 < outward <= NEAR


def _explains(said: Said, gap: int, overshoots: bool) -> bool:
    enough = Cue.MOVES if overshoots else Cue.MOVES | Cue.COMPARES
    if not 0 < abs(gap) <= NEAR or said.tells_of_an_event:
        enough |= Cue.HINTS
    if 0 < abs(gap) <= _AROUND_AN_EVENT and said.tells_of_an_event:
        enough |= Cue.FOLLOWS if gap > 0 else Cue.PREPARES
    return bool(said.cues & enough)


def _first_days(heard: list[Heard]) -> set[int]:
    return {days.first for one in heard for days in one.readings[:1] if days.first}


def _noon(day: int) -> datetime:
    return datetime.fromordinal(day).replace(hour=12, tzinfo=UTC)
