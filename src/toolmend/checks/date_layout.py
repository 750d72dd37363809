"""A date that is not written as its parameter prescribes, and so is not valid.

"yesterday" or "2026/5/3" for `YYYY-MM-DD`, or seconds for milliseconds: an inferred repair.
"Friday", which has two readings, or 30 February: a doubt.
"""

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_READINGS
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.schema.layouts import Layout
from toolmend.schema.node import Node
from toolmend.schema.stamps import LONGEST, epoch_scale
from toolmend.seen import Seen
from toolmend.seen.times import Times
from toolmend.seen.times.fitting import write
from toolmend.seen.times.sent import SentDate, dates_of, may_take_dates
from toolmend.seen.times.today import ANY_DAY
from toolmend.when.calendar import DAY, Calendar
from toolmend.when.phrases import Phrase, find_phrases
from toolmend.when.times import LOOSE, RELATIVE, Time

_PREPOSITION = LazyPattern(patterns(lambda one: one.times_context.PREPOSITIONS) + "?")


@check(Stage.RESOLVE, applies=may_take_dates)
def date_layout(call: PendingCall, seen: Seen) -> list[Finding]:
    findings = []
    for sent in call.derived(dates_of):
        is_misspelled = sent.layout.is_declared and not sent.layout.fits(sent.value)
        if is_misspelled and (finding := _judge(sent, call.offer.schema.at(sent.path), seen)):
            findings.append(finding)
    return findings


def _judge(sent: SentDate, node: Node, seen: Seen) -> Finding | None:
    """What the schema rejects and cannot be repaired is left to be reported as a fault."""
    layout, path, value = sent.layout, sent.path, sent.value
    if type(value) is not str:
        rescaled = int(value * (layout.epoch_scale or 1) // (epoch_scale(value) or 1))
        return Finding("date_unit", Kind.INFERRED, path, "", value, rescaled)
    if sent.stamp and not sent.stamp.days:
        return Finding("date_impossible", Kind.DOUBT, path, before=value) if node.accepts(value) else None
    form, text = f"{layout.day} {layout.clock}".strip(), value.strip().rstrip(".。")
    phrase = next(iter(find_phrases(text)), None) if len(text) <= LONGEST else None
    if not (
        phrase and phrase.time and phrase.end == len(text) and _PREPOSITION.fullmatch(text[: phrase.start].lower())
    ):
        return None
    options, is_certain = _meanings(phrase, phrase.time, layout, seen)
    if len(options) == 1 and is_certain and node.accepts(options[0]):
        return Finding("date_words", Kind.INFERRED, path, form, value, options[0])
    if len(options) > 1:
        return Finding("date_ambiguous", Kind.DOUBT, path, form, value, options=tuple(options[:MAX_READINGS]))
    return Finding("date_layout", Kind.DOUBT, path, form, value) if node.accepts(value) else None


def _meanings(phrase: Phrase, time: Time, layout: Layout, seen: Seen) -> tuple[list[str], bool]:
    """What the words come to in the layout, and whether every reading could be written so."""
    is_relative = bool(time.traits & RELATIVE or (time.cycle and layout.day))
    calendars = seen.derived(Times).calendars if is_relative else [Calendar(seen.now.instant if seen.now else ANY_DAY)]
    knows_zone = seen.now is not None and seen.now.local
    written = [write(span, time, layout, knows_zone) for one in calendars for span in phrase.readings(one)]
    loses_nothing = bool(layout.day) or time.cycle is DAY
    needs_zone = time.grain < DAY and bool(time.traits & RELATIVE)
    is_certain = all(written) and loses_nothing and not time.traits & LOOSE and (knows_zone or not needs_zone)
    return list(dict.fromkeys(filter(None, written))), is_certain
