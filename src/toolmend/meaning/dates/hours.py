"""Findings on times of day: morning for evening, the wrong zone, and a time that nobody named."""

from datetime import datetime, timedelta

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_READINGS
from toolmend.core.values import Path
from toolmend.meaning.dates import records
from toolmend.meaning.dates.hearing import Hearing
from toolmend.meaning.dates.places import Value
from toolmend.meaning.dates.said import Named
from toolmend.meaning.dates.stamps import Stamp
from toolmend.meaning.dates.today import ANY_DAY
from toolmend.meaning.scene import Scene
from toolmend.when.calendar import DAY, Calendar
from toolmend.when.times import LOOSE, RELATIVE

_DAY, _HALF_DAY = 86400, 43200
_DAY_EDGES = (0, _DAY - 60, _DAY - 1, _DAY)


def judge_hours(scene: Scene, values: list[Value], judged: set[Path]) -> list[Finding]:
    timed = [
        (value, value.stamp)
        for value in values
        if value.stamp and value.is_timed and value.parameter.is_declared and not value.is_default
        if value.path not in judged and not (value.stamp.days and value.stamp.seconds in _DAY_EDGES)
    ]
    if not timed or not scene.conversation.is_in_full_view:
        return []
    hearing = Hearing(scene)
    return [finding for value, stamp in timed if (finding := _judge(hearing, value, stamp, len(timed) == 1))]


def _judge(hearing: Hearing, value: Value, stamp: Stamp, is_alone: bool) -> Finding | None:
    scene, seconds = hearing.scene, stamp.seconds or 0
    offset = timedelta() if stamp.offset is None and value.parameter.is_utc else stamp.offset
    if offset is not None and not (scene.now and scene.now.local):
        return None
    calendar = Calendar(scene.now.instant if scene.now else ANY_DAY)
    missed: list[tuple[Named, list[datetime]]] = []
    for speech in hearing.speeches:
        for named in (one for one in speech.said.named if one.time.grain < DAY):
            moments = [end for span in named.phrase.readings(calendar) for end in (span.start, span.end)]
            offsets = (None, calendar.now.utcoffset()) if offset is None else (offset,)
            if any(_seconds(moment, one) == seconds for moment in moments for one in offsets):
                return None
            if speech.message.role == "user" and named.phrase.is_sure:
                if named.time.traits & LOOSE or _moves_with_the_clock(named, calendar):
                    return None
                missed.append((named, moments))
    if any(one.said.mentions_time and (one.said.derives or one.said.has_unread) for one in hearing.by_user):
        return None
    is_careful = scene.policy.caution == "careful"
    for named, moments in missed:
        as_said = {_seconds(moment, None) for moment in moments}
        is_in_wrong_half = (seconds + _HALF_DAY) % _DAY in as_said and offset in (None, calendar.now.utcoffset())
        is_suspect = is_in_wrong_half or (is_careful and (is_alone or seconds in as_said))
        if is_suspect and not _has_source(hearing, seconds):
            length = 5 if offset is None else None
            shown = tuple(dict.fromkeys(moment.isoformat("T", "minutes")[11:][:length] for moment in moments))
            return Finding(
                "time_mismatch", Kind.DOUBT, value.path, named.text, value.sent, options=shown[:MAX_READINGS]
            )
    # The time in a timestamp is often the model's to choose.
    is_invented = (
        not missed and not stamp.days and (is_careful or not any(one.said.mentions_time for one in hearing.by_user))
    )
    if is_invented and not _has_source(hearing, seconds):
        return Finding("date_unsourced", Kind.DOUBT, value.path, before=value.sent)
    return None


def _moves_with_the_clock(named: Named, calendar: Calendar) -> bool:
    """The model may have read the clock at another minute."""
    later = calendar.on(calendar.now + timedelta(seconds=1))
    return bool(named.time.traits & RELATIVE) and named.phrase.readings(calendar) != named.phrase.readings(later)


def _has_source(hearing: Hearing, seconds: int) -> bool:
    """Whether a result or a call of an earlier turn has that time."""
    conversation = hearing.scene.conversation
    earlier = conversation.messages[: max(conversation.turn_start, 0)]
    calls = (str(call.arguments) for message in earlier for call in message.calls)
    text = "\n".join([*records.results(hearing.scene), *hearing.unparsed, *calls])
    hour, minute = divmod(seconds // 60, 60)
    return f"{hour}:{minute:02}" in text or f"{hour % 12 or 12}:{minute:02} " in text


def _seconds(moment: datetime, offset: timedelta | None) -> int:
    """The time of day at that offset, or with none, as it was said."""
    shift = timedelta() if offset is None else offset - (moment.utcoffset() or timedelta())
    return (moment.hour * 3600 + moment.minute * 60 + moment.second + int(shift.total_seconds())) % _DAY
