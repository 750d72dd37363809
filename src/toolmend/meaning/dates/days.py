"""Findings on the days of a call: a wrong one, one with no source, and a start after its end."""

from datetime import date

from msgspec import structs

from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.core.values import Json
from toolmend.meaning.dates import attachment, plainness
from toolmend.meaning.dates.calls import OtherCalls
from toolmend.meaning.dates.fitting import days_of, fits
from toolmend.meaning.dates.hearing import Heard, Hearing
from toolmend.meaning.dates.leeway import Leeway
from toolmend.meaning.dates.order import misordered
from toolmend.meaning.dates.parameters import Role
from toolmend.meaning.dates.places import Place, Value
from toolmend.meaning.dates.said import EVER, Days, Named, said_in
from toolmend.meaning.dates.slips import Slip, mismatch, slips_for
from toolmend.meaning.scene import Scene
from toolmend.when.calendar import WEEK, YEAR
from toolmend.when.times import RANGE

_RECENT, _STALE, _A_WEEK = 400, 60, 7
_CREDIBLE = range(date(1901, 1, 1).toordinal(), date(2999, 1, 1).toordinal())
"""Days outside these stand for "always" and "never"."""


def judge_days(scene: Scene, arguments: Json, values: list[Value], place: Place) -> list[Finding]:
    dated = [value for value in values if value.stamp and value.stamp.days]
    found = []
    conversation = scene.conversation
    if dated and conversation.complete and not _are_plainly_said(scene, dated) and conversation.is_in_full_view:
        found = _Trial(scene, arguments, dated, place).findings()
    return misordered(dated, found) if len(dated) > 1 else found


def _are_plainly_said(scene: Scene, values: list[Value]) -> bool:
    """Whether the call's dates are the request's, no more and no fewer. The work on most sound calls ends here."""
    now = scene.now
    if now is None:
        return False
    heard = said_in(scene.conversation.request).on(now.instant, scene.policy.week_start)
    today, used = now.instant.toordinal(), set()
    for value in values:
        if (named := _source_of(days_of(value, now)[0], value, heard, today)) is None:
            return False
        used.add(named)
    return len(used) == len(heard) or all(named in used or not named.phrase.is_sure for named, _ in heard)


def _source_of(day: int, value: Value, heard: list[tuple[Named, list[Days]]], today: int) -> Named | None:
    for named, readings in heard:
        for days in readings[:1] if named.time.cycle else readings:
            if fits(day, value, named, days, today):
                return named
    return None


class _Trial:
    def __init__(self, scene: Scene, arguments: Json, values: list[Value], place: Place) -> None:
        self._scene, self._arguments, self._values = scene, arguments, values
        self._hearing = Hearing(scene)
        self._calls = OtherCalls(scene, values, place)
        self._leeway = Leeway(self._hearing, values, self._calls)
        self._is_careful = scene.policy.caution == "careful"
        self._is_read = scene.offer.effect is Effect.READ
        self._days = {value.path: days_of(value, scene.now) for value in values}
        self._sent = {day for days in self._days.values() for day in days}
        self._todays = {moment.toordinal() for moment in self._hearing.todays}

    def findings(self) -> list[Finding]:
        return [finding for value in self._values if (finding := self._judge(value))]

    def _judge(self, value: Value) -> Finding | None:
        days = self._days[value.path]
        if days[0] not in _CREDIBLE or value.is_default:
            return None
        heard = self._hearing.heard(days[0])
        asked = [one for one in heard if one.is_asked]
        spoken = [one for one in asked if one.speech.message.role != "system"]
        is_today = not self._todays.isdisjoint(days)
        # Being told what day it is gives no reason to send that day in the place of another.
        sources = [one for one in (asked if is_today else heard) if self._carries(value, one)]
        unused = self._unused(spoken)
        if sources and not unused:
            return self._in_the_wrong_year(value, sources)
        if self._leeway.is_left_to_the_model(value, days[0], spoken, unused):
            return None
        if self._leeway.derives(value, days, unused if sources else heard):
            return None
        slips = slips_for(value, days[0], spoken)
        if any(slip.wanted in self._calls.beside for slip in slips):
            return None
        if sources or self._calls.sent_in_earlier_turn(days) or self._hearing.is_on_record(days):
            return self._superseded(value, [one for one in unused if one.speech is spoken[0].speech], sources)
        if is_today and self._may_be_today(value, slips):
            return None
        is_checkout = value.parameter.is_trip and value.parameter.role is Role.END and days[0] - 1 in self._sent
        if is_checkout and len(spoken) == 1 and not unused and not spoken[0].named.time.traits & RANGE:
            return None  # A room for tomorrow is left the day after.
        around = [one for one in spoken if one.holds(days[0])]
        if around and not any(self._is_more_than_a_part(value, slip, around, unused) for slip in slips):
            # A part of a period, such as its working days or a first page.
            is_whole_meant = self._is_careful and not self._calls.beside and slips
            return mismatch(value, around[0], spoken) if is_whole_meant else None
        return self._wrong(value, slips, spoken, unused) if slips else self._unsourced(value, spoken, unused)

    def _is_more_than_a_part(self, value: Value, slip: Slip, around: list[Heard], unused: list[Heard]) -> bool:
        """Whether a day inside a period is still a slip: one day in, a named start missed, or another day meant."""
        if slip.heard not in around:
            # "April, but the 1st is corrupt" names the edge of a period so as to leave it out.
            beside = (days for one in around if one.speech is slip.heard.speech for days in one.readings)
            is_edge = slip.size == 1 and any(slip.wanted in (days.first, days.last) for days in beside)
            is_left_out = (
                is_edge and value.parameter.role is not Role.POINT and slip.heard.speech.said.tells_of_an_event
            )
            return not is_left_out and (slip.size == 1 or slip.heard in unused)
        names_its_start = slip.heard.named.time.names_its_ends and value.parameter.role is Role.START
        may_be_trimmed = slip.heard.speech.said.tells_of_an_event and not names_its_start
        return (
            not self._calls.beside and not may_be_trimmed and (slip.size == 1 or (names_its_start and slip.size == 7))
        )

    def _carries(self, value: Value, one: Heard) -> bool:
        days = self._days[value.path]
        return any(fits(day, value, one.named, reading, one.today) for day in days for reading in one.readings)

    def _unused(self, spoken: list[Heard]) -> list[Heard]:
        """The times that no value carries, on any of the days that today may be."""
        used = {one.named for one in spoken if any(self._carries(value, one) for value in self._values)}
        return [one for one in spoken if one.named not in used]

    def _in_the_wrong_year(self, value: Value, sources: list[Heard]) -> Finding | None:
        """Nobody books last year's 5 March, though the words alone could mean it."""
        day, (one, *others) = self._days[value.path][0], sources
        is_ahead = one.named.time.cycle is YEAR and one.named.phrase.tense > 0 and one.speech.message.role == "user"
        if (
            others
            or not is_ahead
            or self._is_read
            or not self._todays
            or day > one.today - _STALE
            or one.readings[0].last < one.today
        ):
            return None
        if self._hearing.is_on_record([day]) or "birth" in value.parameter.stem or "dob" in value.parameter.stem:
            return None
        return mismatch(value, structs.replace(one, readings=one.readings[:1]), [])

    def _superseded(self, value: Value, latest: list[Heard], sources: list[Heard]) -> Finding | None:
        """The day has a source, but the call leaves out one that was named more recently."""
        days = self._days[value.path]
        if not latest or (latest[0].speech.message.role != "user" and latest[0].speech.is_current):
            return None
        as_recent = [one for one in sources if one.speech.age <= latest[0].speech.age]
        is_shared = len(self._values) > 1 and all(set(days) & set(other) for other in self._days.values())
        if (as_recent and not is_shared) or self._hearing.is_on_record(days, within=latest[0].speech.age):
            return None
        slips = slips_for(value, days[0], latest)
        if self._is_careful:
            return mismatch(value, slips[0].heard if slips else latest[0], latest)
        # A day that only a tool has named is data, and the words about another day are beside the point.
        is_remembered = bool(sources) or self._calls.sent_in_earlier_turn(days)
        is_aside = self._is_read and latest[0].speech.said.may_mean_today and latest[0].holds(latest[0].today)
        return mismatch(value, slips[0].heard, latest) if slips and is_remembered and not is_aside else None

    def _may_be_today(self, value: Value, slips: list[Slip]) -> bool:
        """Today needs no source, unless it is plainly a slip for the day that was asked for."""
        if not slips:
            return True
        if all(slip.wanted in self._sent for slip in slips):
            return self._is_read or (value.parameter.is_trip and not self._is_careful)
        return self._is_read and all(slip.heard.speech.said.may_mean_today for slip in slips)

    def _wrong(self, value: Value, slips: list[Slip], spoken: list[Heard], unused: list[Heard]) -> Finding:
        slip, named = slips[0], slips[0].heard.named
        rivals = [one for one in unused if one.speech.is_current and one.named is not named]
        is_certain = (
            slip.is_the_one_reading(value, spoken)
            and slip.is_invited
            and self._is_plainly_asked_for(value, slip)
            and not self._may_be_deliberate(value, slip, unused)
            and not rivals
            and slip.wanted not in self._sent
            and self._calls.is_first
            and value.parameter.is_declared
            and len(self._days[value.path]) == 1
        )
        return (is_certain and slip.repair(value)) or mismatch(value, slip.heard, spoken)

    def _is_plainly_asked_for(self, value: Value, slip: Slip) -> bool:
        """Whether the words are this parameter's value, and nothing else that was said bears on it."""
        one, said, offer = slip.heard, slip.heard.speech.said, self._scene.offer
        if not one.speech.is_current or one.speech.message.role != "user" or not said.is_all_read:
            return False
        others = [speech for speech in self._hearing.speeches if speech is not one.speech]
        given = [speech.said.text for speech in others if speech.message.role in ("system", "user")]
        is_period = one.is_period and any(map(str.isalpha, one.named.text))
        # What has come of a past event cannot explain a day before it.
        outline = plainness.without_sequel(said.outline) if slip.sent < slip.wanted < one.today else said.outline
        return (
            plainness.is_plain(outline, is_period=is_period, is_relative=one.named.needs_today)
            and attachment.is_about(value.parameter.stem, said.text, offer.name)
            and not any(map(plainness.redefines_days, (offer.description, value.parameter.own_words, *given)))
            and not any(plainness.clauses(speech.said.outline) for speech in others if speech.is_current)
        )

    def _may_be_deliberate(self, value: Value, slip: Slip, unused: list[Heard]) -> bool:
        """Whether a model that read the words rightly could have reasoned its way to this day. None does to a year."""
        if slip.size > _A_WEEK:
            return False
        one = slip.heard
        # Counting the days of a week from the wrong today moves both its ends. A month's are not counted.
        has_moved_whole = one in unused and len(self._values) > 1 and one.is_period and one.readings[0].last != EVER
        return (
            (has_moved_whole and (one.named.time.grain > WEEK or not one.named.needs_today))
            or one.speech.said.names_the_night
            or not attachment.is_attached(slip, value, self._scene.offer, self._arguments, self._todays)
        )

    def _unsourced(self, value: Value, spoken: list[Heard], unused: list[Heard]) -> Finding | None:
        parameter = value.parameter
        if not parameter.is_declared:
            return None
        if asked := [one for one in unused if one.speech.message.role == "user"]:
            return mismatch(value, asked[0], spoken)
        # The window of a search is the model's to choose, as is the other end of one that the user began.
        is_window = parameter.role is not Role.POINT and not parameter.is_trip
        is_recent = any(abs(self._days[value.path][0] - today) <= _RECENT for today in self._todays)
        if is_window and (spoken or is_recent) and (self._is_read or not self._is_careful):
            return None
        return Finding("date_unsourced", Kind.DOUBT, value.path, before=value.sent)
