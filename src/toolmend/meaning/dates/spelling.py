"""Findings on values that are not written as the tool wants: words, another layout, or a day that does not exist."""

from datetime import UTC, timedelta

from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_READINGS
from toolmend.core.values import Path
from toolmend.meaning.dates.fitting import edge
from toolmend.meaning.dates.parameters import Parameter, Role
from toolmend.meaning.dates.places import Value
from toolmend.meaning.dates.said import Days
from toolmend.meaning.dates.stamps import LONGEST, spell
from toolmend.meaning.dates.today import ANY_DAY, todays
from toolmend.meaning.scene import Scene
from toolmend.when.calendar import DAY, Calendar, Span
from toolmend.when.phrases import Phrase, find_phrases
from toolmend.when.times import LOOSE, RELATIVE, Time


def judge_spelling(scene: Scene, values: list[Value], judged: set[Path]) -> list[Finding]:
    misspelled = (value for value in values if value.is_misspelled and value.path not in judged)
    return [finding for value in misspelled if (finding := _judge(scene, value))]


def _judge(scene: Scene, value: Value) -> Finding | None:
    parameter, text = value.parameter, value.sent.strip()
    node = scene.offer.schema.at(value.path)
    is_valid = node.accepts(value.sent)
    if value.stamp and not value.stamp.days:
        return Finding("date_impossible", Kind.DOUBT, value.path, before=value.sent) if is_valid else None
    form = " ".join(filter(None, (parameter.layout, parameter.clock)))
    is_offered = parameter.takes_words or (text.lower() in parameter.own_words and not _is_template(text))
    if not form or not text or len(text) > LONGEST or (is_valid and is_offered):
        return None
    phrase = next((one for one in find_phrases(text) if one.time and one.end - one.start >= len(text) - 3), None)
    options, is_certain = _meanings(scene, parameter, phrase) if phrase and _is_all(text, phrase) else ([], False)
    if len(options) == 1 and is_certain and node.accepts(options[0]):
        return Finding("date_words", Kind.INFERRED, value.path, form, value.sent, options[0])
    if len(options) > 1:
        return Finding(
            "date_ambiguous", Kind.DOUBT, value.path, form, value.sent, options=tuple(options[:MAX_READINGS])
        )
    return Finding("date_layout", Kind.DOUBT, value.path, form, value.sent) if is_valid and phrase else None


def _is_template(text: str) -> bool:
    return "yyyy" in text.lower()


def _is_all(text: str, phrase: Phrase) -> bool:
    return text[: phrase.start].strip().lower() in ("", "on", "at", "in") and not text[phrase.end :].strip(".。")


def _meanings(scene: Scene, parameter: Parameter, phrase: Phrase) -> tuple[list[str], bool]:
    """What the words come to in the parameter's layout, and whether every reading could be written so."""
    time = phrase.time
    assert time is not None
    is_relative = bool(time.traits & RELATIVE) or (time.cycle is not None and bool(parameter.layout))
    moments = todays(scene) if is_relative else [scene.now.instant if scene.now else ANY_DAY]
    spans = [span for moment in moments for span in phrase.readings(Calendar(moment, scene.policy.week_start))]
    knows_zone = scene.now is not None and scene.now.local
    written = [write(span, time, parameter, knows_zone) for span in spans]
    loses_nothing = bool(parameter.layout) or time.cycle is DAY
    is_certain = (
        all(written)
        and loses_nothing
        and not time.traits & LOOSE
        and (knows_zone or time.grain >= DAY or not time.traits & RELATIVE)
    )
    return list(dict.fromkeys(filter(None, written))), is_certain


def write(span: Span, time: Time, parameter: Parameter, knows_zone: bool) -> str | None:
    is_end = parameter.role is Role.END
    if not parameter.clock:
        day = None if span.timed else edge(Days.of(span), parameter, time, False)
        return spell(day, parameter.layout) if day else None
    if span.open or (span.start != span.end and (parameter.role is Role.POINT or parameter.is_trip)):
        return None
    moment = span.end - timedelta(seconds=not span.timed and not parameter.is_exclusive) if is_end else span.start
    if parameter.needs_offset or parameter.is_utc:
        if not knows_zone:
            return None
        moment = moment.astimezone(UTC) if parameter.is_utc else moment
    if parameter.needs_offset:
        return moment.isoformat(timespec="seconds")
    clock = moment.time().isoformat("seconds" if parameter.clock.endswith("SS") else "minutes")
    if not parameter.layout:
        return clock if span.timed else None
    return f"{spell(moment.toordinal(), parameter.layout)}{'T' if 'ddthh' in parameter.own_words else ' '}{clock}"
