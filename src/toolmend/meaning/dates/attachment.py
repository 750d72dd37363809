"""Whether a time in a request dates the same thing as the parameter does. A repair by a few days needs this.

Many things have two days: an order is placed and delivered, a reminder is sent and is for some day. A model that sends
the neighbouring day may have worked out the other one. So the request is reduced to a sketch, in which

    §  is the time                 E  is the event that the parameter dates ("sent", 发送)
    T  is a word of the tool       ?  is any other word that says something

and the time must be seen to belong to an E or a T. Only a tool with no subject of its own takes any word.
"""

import re
from collections.abc import Container, Iterable

from toolmend.core.values import Json
from toolmend.meaning.dates import plainness
from toolmend.meaning.dates.cues import Cue
from toolmend.meaning.dates.parameters import Parameter, is_temporal_parameter
from toolmend.meaning.dates.places import Value
from toolmend.meaning.dates.slips import Slip
from toolmend.meaning.identifiers import stems
from toolmend.meaning.plainness import STRANGE, Words, sketch, texts_in
from toolmend.schema.toolset import Offer
from toolmend.text.words import words_of
from toolmend.when.calendar import DAY
from toolmend.when.times import HOLIDAY, WEEKDAY

_GENERAL = frozenset(
    """get list find search query fetch lookup show read view by for of on in at to from a an the this that which one
    all and or s day daily date time datetime timestamp span range period window filter value utc iso local
    single given specific specified selected requested desired target first last start starting end ending beginning
    earliest latest inclusive exclusive included excluded optional required formatted recorded used returned record
    report reporting data entry history summary info item tool""".split()
)
"""Words that say nothing of what is dated."""
_GENERAL_HAN = re.compile("日期|[时時][间間]|[开開起]始|[结結]束|截止|查[询詢]|[统統][计計]|指定|目[标標]|某[个個一]")
_USUAL = re.compile(r"creat|order|place|travel|depart|[创創]建|下[单單]|出[发發]|入住|退房")
"""The events that date a thing when nobody says which."""
_TRIP = re.compile(r"travel|depart|出[发發]|入住")
_LEAVING = ["depart", "leave", "fly", "flying", "出发", "出發", "入住"]
_MAKING = ["create", "place", "make", "创建", "創建"]
_PARTICIPLE = r"(?:[a-z]{2,}[a-df-z]ed|sent|made|paid|sold|bought|written|taken|built|done)"
_DESCRIBED_EVENT = re.compile(
    rf"\b({_PARTICIPLE}) (?:on|between|during|since|within|in (?:a|the) (?:given|date|period|range))\b"
    rf"|\b(?:was|were|is|are|been) ({_PARTICIPLE})\b|\b([a-z]+) date\b|\bdate of ([a-z]+)"
    r"|([一-鿿]{2})(?=的?(?:日期|[时時][间間]))|[某当當][天日]([一-鿿]{2})的"
)
_IRREGULAR = {"sent": "send", "made": "make", "paid": "pay", "payment": "pay", "sold": "sell", "bought": "buy"}
_SENTENCE_END = re.compile(r"\.\s|[。\n]")
_SETS = re.compile(
    r"\b(?:book|reserve|schedule|set|get a)\b|\b(?:is|are|'s) (?:booked|scheduled|planned) for"
    r"|[订訂约約](?![了过過的单單])"
)
"""A day that is being set is the day of the thing itself."""
_OWNS = re.compile(r"(?:§'s?|\b(?:the|my|our|your|an?) §) \w|§ ?(?:的|[那这這][^天])")
"""As in "tomorrow's reminders", which tells whose they are and not when anything happened."""
_QUALIFIES = re.compile(rf"{_OWNS.pattern}|\b(?:for|of|from) §|§.*的")
_OF_ANOTHER_VERB = re.compile(
    rf"\b(?:(?:{_PARTICIPLE}|did \w+ \w+) |(?:i|we) {_PARTICIPLE} .*)for §|(?<![改设設定因])[为為给給替]§|[关關][于於]§"
    r"|\w (?:that|which|who) (?!are|is|were|was)[a-z]+ .*§"
)
"""What was done for a day was done on another, and the truck that left on it was loaded on another."""
_EVENT, _SUBJECT = re.compile("ET*§|§T*E"), re.compile("T+§T*|§T+")
_LONGEST_SUMMARY = 300


def is_attached(slip: Slip, value: Value, offer: Offer, arguments: Json, todays: set[int]) -> bool:
    clause = next((piece for piece in plainness.clauses(slip.heard.speech.said.outline) if "§" in piece), "§")
    dated = _Dated(value.parameter, offer)
    shape = dated.sketch(clause, arguments)
    if slip.heard.is_period:
        # Another event would move both ends, so only a parameter with an event of its own leaves room for doubt.
        return dated.is_trip or not dated.events or bool(_EVENT.search(shape) or re.fullmatch(r"\?*T*§T*", shape))
    time, is_set = slip.heard.named.time, bool(_SETS.search(clause))
    if (time.traits & HOLIDAY and "for §" in clause) or (not is_set and _OF_ANOTHER_VERB.search(clause)):
        return False
    if dated.is_general and "T" not in shape:
        return is_set or not _QUALIFIES.search(clause) or not _may_date_a_record(slip, todays)
    is_owned = bool(_OWNS.search(clause))
    # A morning's stock is the last evening's.
    if (is_owned and STRANGE in shape.partition("§")[2]) or (time.grain < DAY and not dated.is_trip):
        return False
    if dated.events and not dated.is_trip:
        # The orders for tomorrow were not placed then, nor was yesterday's forecast issued yesterday.
        is_implied = all(slip.wanted <= today for today in todays) and (dated.is_usual or not is_owned)
        return "for §" not in clause and bool(_EVENT.search(shape) or (is_implied and _SUBJECT.fullmatch(shape)))
    if "T" not in shape:
        return bool(_EVENT.search(shape)) if dated.is_trip else shape == "§" or is_set
    # Elsewhere the day may be an earlier word's: "reminder emails for §", "who ends the shift on §".
    may_lead = is_set or is_owned or dated.is_trip or dated.is_general
    return bool(_EVENT.search(shape) or _SUBJECT.fullmatch(shape.lstrip(STRANGE) if may_lead else shape))


class _Dated:
    """What a parameter is the date of."""

    def __init__(self, parameter: Parameter, offer: Offer) -> None:
        self._offer = offer
        self._summary = _SENTENCE_END.split(offer.description[:_LONGEST_SUMMARY])[0].lower()
        described = _DESCRIBED_EVENT.finditer(f"{self._summary}. {parameter.own_words}")
        self.events = _events_in(" ".join([parameter.stem, *(found[found.lastindex or 0] for found in described)]))
        self.is_trip = parameter.is_trip or any(map(_TRIP.match, self.events))
        self.is_usual = bool(self.events) and not self.is_trip and all(map(_USUAL.match, self.events))
        self.is_general = not (self.events or self.is_trip or _telling(offer.tool.name))

    def sketch(self, clause: str, arguments: Json) -> str:
        properties = self._offer.schema.root.properties
        others = [key for key, node in properties.items() if not is_temporal_parameter(key, node)]
        kinds: dict[str, Container[str]] = {
            "T": Words([self._offer.tool.name]),
            "E": _Forms([*self.events, "dated", *_LEAVING * self.is_trip, *_MAKING * self.is_usual]),
            "t": Words([] if self.is_general else [self._summary]),
            "": Words([*texts_in(arguments), *others]),
        }
        return sketch(plainness.without_harmless(clause), kinds).upper()


def is_about(stem: str, *texts: str) -> bool:
    """Whether the texts speak of what a parameter's name adds to "date". Ordering is not the `delivery_date`."""
    text = " ".join(texts).lower()
    return all(_USUAL.match(word) or word[:4] in text for word in _events_in(stem))


def _may_date_a_record(slip: Slip, todays: set[int]) -> bool:
    """Whether something about the day that was named can be of the day that was sent: a notice, or a write-up."""
    cues = slip.heard.speech.said.cues
    if slip.sent < slip.wanted:
        return slip.sent in todays or bool(cues & Cue.PREPARES)
    # Weekdays are what models miscount most, so there a write-up has to be spoken of.
    has_come = not todays or slip.sent <= max(todays)
    return bool(cues & Cue.FOLLOWS) or (has_come and not slip.heard.named.time.traits & WEEKDAY)


def _events_in(name: str) -> list[str]:
    return [word for word in _telling(name) if word not in ("calendar", "event")]


def _telling(name: str) -> list[str]:
    words = words_of(_GENERAL_HAN.sub(" ", name))
    return [word for word in words if stems(word)[0] not in _GENERAL and (len(word) > 2 or not word.isascii())]


class _Forms:
    """Some words in any of their forms: delivery, delivered."""

    def __init__(self, words: Iterable[str]) -> None:
        self._roots = set(map(self._root, words))

    def __contains__(self, word: object) -> bool:
        return self._root(str(word)) in self._roots

    @staticmethod
    def _root(word: str) -> str:
        return _IRREGULAR.get(word, word)[:4]
