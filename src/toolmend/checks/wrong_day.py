"""A valid date that is another day than the user named, or that nobody named.

    "Tuesday of next week", and the call has the Wednesday: a contradiction.
    "Book me a table", and the call has a day in 2023: a doubt.

The date is never changed, since the model may know better. The facts go to a second draft.
"""

from collections.abc import Iterator
from datetime import date

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Fact, Finding, Kind
from toolmend.core.limits import MAX_READINGS
from toolmend.core.policy import Effect
from toolmend.schema.layouts import Edge
from toolmend.schema.stamps import ISO, spell
from toolmend.seen import Seen
from toolmend.seen.times import Times
from toolmend.seen.times.days import are_given_in_full
from toolmend.seen.times.facts import MOST_FACTS, meanings
from toolmend.seen.times.named import EVER, NamedLength, NamedTime
from toolmend.seen.times.sent import SentDate, dates_of, may_take_dates
from toolmend.seen.times.sent_day import SentDay, day_after
from toolmend.text.clauses import sentences
from toolmend.when.calendar import DAY, WEEK, YEAR
from toolmend.when.times import WEEKDAY

_CREDIBLE = range(date(1901, 1, 1).toordinal(), date(2999, 1, 1).toordinal())
"""Days outside these stand for "always" and "never"."""
_RECENT, _STALE = 400, 60
_MISSES = (-1, 1, -7, 7)
"""Days by which a model miscounts."""


@check(applies=may_take_dates)
def wrong_day(call: PendingCall, seen: Seen) -> Iterator[Finding] | None:
    dates = [one for one in call.derived(dates_of) if one.stamp and one.stamp.days]
    if not dates or not seen.conversation.is_in_full_view or are_given_in_full(dates, seen.request):
        return None
    return _findings(dates, call, seen)


def _findings(dates: list[SentDate], call: PendingCall, seen: Seen) -> Iterator[Finding]:
    for sent in dates:
        this = SentDay(sent, dates, call.effect is Effect.READ, seen.derived(Times))
        if this.day in _CREDIBLE and (finding := _judge(this)):
            yield finding


def _judge(this: SentDay) -> Finding | None:
    sent, asked = this.sent, this.asked
    requested = asked.in_request(sent)
    if not requested and asked.is_on_record(sent, asked.at):
        return None
    # The user's earlier words spare a look at the assistant's, which are far longer.
    said = () if requested else asked.sources(sent, asked.at, "user")
    if any(one.at < this.times.request.at and not _is_last_year(this, one.named) for one in said):
        return None
    sources = [one.named for one in requested or asked.sources(sent, asked.at)]
    if sources and not _is_coincidence(this, sources):
        return _mismatch(this, sources[:1]) if all(_is_last_year(this, one) for one in sources) else None
    # A day that was said or sent before the user named another is out of date, even if an old result echoes it.
    is_old = bool(asked.sources(sent)) or asked.was_sent_earlier(sent)
    # Nor does an old result excuse the only day of a write, when the request names just one.
    is_answer = not this.is_read and len(this.in_call) == 1 and asked.unused == this.times.request.times.days
    since = asked.at if is_old or (is_answer and len(asked.unused) == 1) else 0
    if this.layout.is_default(sent.value) or asked.is_on_record(sent, since) or this.is_derived():
        return None
    if missed := asked.unused[:MOST_FACTS]:
        return None if all(_is_background(this, one) for one in missed) else _mismatch(this, missed)
    if is_old or (asked.wanted and not this.is_only_call):
        return None
    if this.partner and asked.lengths and this.layout.edge is Edge.END and not this.has_two_ends(this.partner):
        return _miscounted(this, asked.lengths[0])
    if nearly := _nearly_carried(this):
        return _mismatch(this, [nearly])
    return None if _is_free_to_choose(this) else Finding("date_unsourced", Kind.DOUBT, sent.path, before=sent.value)


def _is_coincidence(this: SentDay, sources: list[NamedTime]) -> bool:
    """Whether only words that ask for no day give this one, while a day that the request does ask for is unused."""
    request = this.times.request.times
    if all(map(request.is_stray, sources)):
        return any(one in request.days for one in this.asked.unused)
    # "I can't come on Monday" is also how a day off is asked for, but not when another day comes with an hour.
    if this.sent.is_timed and not this.is_read and all(map(request.is_negated, sources)):
        return any(one in request.days and one.time.grain < DAY for one in this.asked.unused)
    return False


def _is_last_year(this: SentDay, named: NamedTime) -> bool:
    """Nobody books last year's 5 March, though the words alone could mean it."""
    if named.time.cycle is not YEAR or this.day > (today := min(this.todays, default=0)) - _STALE:
        return False
    is_plan = named.phrase.tense > 0 if this.is_read and not this.layout.is_trip else named.phrase.tense >= 0
    is_ahead = all(one.last >= today for one in this.readings(named)[:1])
    return is_plan and is_ahead and named in this.asked.wanted and not this.asked.is_on_record(this.sent)


def _is_background(this: SentDay, named: NamedTime) -> bool:
    """Whether a past time only says what a call for today or later is about: "pay the April invoice"."""
    today, request = min(this.todays, default=EVER), this.times.request.times
    nearest = min(this.readings(named), key=lambda one: abs(one.last - today), default=None)
    if nearest is None or not nearest.last < today <= this.day or named.time.cycle is WEEK:
        return False
    if named.time.traits & WEEKDAY and nearest.first == nearest.last and (this.day - nearest.last) % 7 == 0:
        return False  # The coming Friday, for last Friday.
    if not this.is_read:
        return this.layout.edge is Edge.POINT and (this.day not in this.todays or nearest.first < nearest.last)
    # "I wrote yesterday. What is the status?"
    is_in_last_sentence = named in request.days and named.phrase.end > sentences(request.text)[-1][0]
    return this.day in this.todays and not is_in_last_sentence


def _nearly_carried(this: SentDay) -> NamedTime | None:
    """The period whose other end is right, or else a day of the dialogue that the call just misses."""
    period, asked = this.partner, this.asked
    gives_both_ends = period and (this.layout.is_window_edge or period.time.names_its_ends) and this.days_for(period)
    if gives_both_ends and period in asked.wanted:
        return period
    carried = {one.named for sent in this.in_call for one in asked.sources(sent)}
    near = (one for step in _MISSES for one in asked.named_on(this.sent, this.day + step))
    # Today needs no source, so only a day that is still being spoken of tells against it.
    since = asked.at if this.day in this.todays else -1
    return next((one.named for one in near if one.at >= since and one.named not in carried), None)


def _is_free_to_choose(this: SentDay) -> bool:
    layout, asked, is_careful = this.layout, this.asked, this.times.seen.policy.caution == "careful"
    if not layout.is_declared or asked.lengths:
        return True
    if this.partner and this.day == this.other_day + 1:
        return True  # A room for one day is left on the next.
    if not is_careful and this.times.results().has_any_day:
        return True  # It may be counted from a record: 30 days after delivery.
    # A time of day alone is today's, or else tomorrow's.
    named = (named for one in this.times.by_user if one.at >= asked.at for named in one.times.sure)
    names_an_hour = any(one.time.cycle is DAY for one in named)
    if any(0 <= this.day - today <= names_an_hour for today in this.todays):
        return True
    # The window of a search is the model's to choose, as is the other end of one that the user began.
    is_recent = any(abs(this.day - today) <= _RECENT for today in this.todays)
    return layout.is_window_edge and (this.is_read or not is_careful) and (is_recent or bool(asked.wanted))


def _mismatch(this: SentDay, missed: list[NamedTime]) -> Finding:
    nearest = min(missed, key=lambda one: min((abs(day - this.day) for day in this.days_for(one)), default=EVER))
    options = [spell(day, this.layout.day or ISO) for day in this.days_for(nearest)]
    options = options or meanings(nearest, this.asked.calendars_for(this.sent), this.times.seen.language)
    return _contradiction(this, nearest.text, options, this.times.facts(missed))


def _miscounted(this: SentDay, named: NamedLength) -> Finding | None:
    counts_its_start = not (named.length.in_nights or this.layout.is_trip or this.layout.is_exclusive)
    if not (end := day_after(this.other_day - counts_its_start, named.length)):
        return None
    wording = this.times.seen.language.wording.times
    fact = Fact(named.text, wording.LASTING.format(start=spell(this.other_day, ISO), end=spell(end, ISO)))
    return _contradiction(this, named.text, [spell(end, this.layout.day or ISO)], [fact])


def _contradiction(this: SentDay, words: str, options: list[str], facts: list[Fact]) -> Finding:
    # With no today, a day that has no year gives no fact to draft from.
    kind, shown = Kind.CONTRADICTION if facts else Kind.DOUBT, tuple(options[:MAX_READINGS])
    return Finding("date_mismatch", kind, this.sent.path, words, this.sent.value, options=shown, facts=tuple(facts))
