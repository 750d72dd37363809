"""How the text around a call frames it. A marker shows that something is a call, but not that it is being made.

A call that is being made stands outside all quotation, follows a finished sentence or an announcement, and ends the
reply. That holds in any language. The words of `languages/*/framing.py` settle what position leaves open.
"""

from enum import IntEnum
from itertools import islice

from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.reading.runs import CallRun
from toolmend.text.clauses import clauses, sentences
from toolmend.text.negation import DENYING, LACKING, has_negation

SENTENCE = 240
"""How far from a call its sentence is looked for."""


class Frame(IntEnum):
    MEANT = 0
    UNSURE = 1
    """An inferred call: a read runs, and a write goes back to the model."""
    SHOWN = 2


_LABEL = LazyPattern(rf"\W*{patterns(lambda one: one.framing.TOOL_LABEL)}\W*")
_CALLING = LazyPattern(patterns(lambda one: one.framing.CALLING))
_ACTING = LazyPattern(patterns(lambda one: one.framing.ACTING))
_PRESENTING = LazyPattern(patterns(lambda one: one.framing.PRESENTING))
_PROCEEDING = LazyPattern(patterns(lambda one: one.framing.PROCEEDING))
_EXAMPLE = LazyPattern(patterns(lambda one: one.framing.EXAMPLE))
_DESCRIBING = LazyPattern(patterns(lambda one: one.framing.DESCRIBING))
_UNREAL = LazyPattern(patterns(lambda one: one.framing.UNREAL))
_CONDITION = LazyPattern(patterns(lambda one: one.framing.CONDITION))
_LATER = LazyPattern(patterns(lambda one: one.framing.LATER))
_ASKING_LEAVE = LazyPattern(patterns(lambda one: one.framing.ASKING_LEAVE))
_HEDGING = LazyPattern(patterns(lambda one: one.framing.HEDGING))
_DISOWNING = LazyPattern(patterns(lambda one: one.framing.DISOWNING))
_RETRACTING = LazyPattern(patterns(lambda one: one.framing.RETRACTING))
_GOING_ON = LazyPattern(rf"[,，]| \||{patterns(lambda one: one.framing.GOING_ON)}")
_DENIED_CALL = LazyPattern(rf"(?:{DENYING}|{LACKING}) ?(?:(?:[a-z]+ ){{1,2}}|\w)?{_CALLING.pattern}")

_COLONS, _QUESTION_MARKS = (":", "："), ("?", "？")
_QUESTION = LazyPattern(r"[^.。!！?？{<\n]{1,200}+[?？]")
_FENCE = LazyPattern(r"```\w*")
_TICKS = LazyPattern("`++")
_QUOTE = LazyPattern(r'(?<!\d)"|"(?!\s)')  # Not the inches of a 5" disk.
_PAIRS = {"-->": "<!--", "]]>": "<![CDATA[", "”": "“", "’": "‘", "」": "「", "』": "『", "»": "«"}
_TWINS = ("~~~", "~~", '"""', '"')
# Not the tags of a call itself, or of the answer that holds it.
_CLOSER = LazyPattern(
    r"</(?!(?:\w+:)?(?:tool|function)[_ ]?(?:calls?|use|code|s)?[>:]|(?:invoke|action|answer|response|output|json)>)"
    rf"(?P<tag>[A-Za-z][\w:-]{{0,40}}+)>|{'|'.join([*_PAIRS, *_TWINS])}"
)
_DISPLAYS = LazyPattern(
    r"(?i)code|pre|samp|kbd|tt|textarea|blockquote|q|del|examples?|document|.*(?:response|result)s?"
)
_REACH, _MOST_CLOSERS = 8192, 32


def before(text: str, prose: int, run: CallRun, previous: Frame | None) -> Frame:
    """By the words from `prose` to a marked run, and what encloses it. `previous` is the frame of the run before."""
    lead = text[max(prose, run.start - SENTENCE) : run.start]
    # One example is often followed by more, with few words between.
    inherited = previous if previous and not announces(lead) else Frame.MEANT
    is_labelled = previous is None and lead.rstrip(" \t\r\n*_").endswith(_COLONS)
    is_open = (is_labelled or _EXAMPLE.search(lead.lower())) and not (announces(lead) or _proceeds(lead))
    return max(inherited, _enclosure(text, run), introduction(lead), Frame.UNSURE if is_open else Frame.MEANT)


def before_unmarked(lead: str, rest: str) -> Frame:
    """For JSON or Python after words that announce it. With no marker to vouch for it, any doubt makes it text."""
    if introduction(lead) or _DESCRIBING.search(_last_sentence(lead)) or _hedges(lead[:_REACH].lower()):
        return Frame.SHOWN
    sentence = _last_sentence(lead)
    acts = len(lead) <= SENTENCE and (_ACTING.search(sentence) or _LABEL.fullmatch(sentence))
    return Frame.MEANT if acts and not rest.strip() else Frame.UNSURE


def after(lead: str, rest: str, *, marked: bool) -> Frame:
    """By the words that follow the last call. `lead` is what stands before the first."""
    if disowns(rest):
        return Frame.SHOWN
    if marked and _GOING_ON.match(rest):
        is_mid_sentence = lead.rpartition("\n")[2].strip() and not announces(lead)
        return Frame.SHOWN if is_mid_sentence else Frame.UNSURE
    # One that is introduced like a figure and then discussed is being shown.
    if lead.rstrip().endswith(_COLONS) and not announces(lead):
        return Frame.UNSURE if _proceeds(lead) else Frame.SHOWN
    return Frame.UNSURE if _QUESTION.match(rest.lstrip()) else Frame.MEANT


def introduction(lead: str) -> Frame:
    """By the last sentence of `lead` alone."""
    if not lead.strip():
        return Frame.MEANT
    sentence = _last_sentence(lead)
    if _is_quoting(lead) or _EXAMPLE.search(sentence) or _ASKING_LEAVE.search(sentence):
        return Frame.SHOWN
    waits = _CONDITION.search(sentence) or _LATER.search(sentence)
    start, end = (clauses(sentence) or [(0, 0)])[-1]
    if verb := _CALLING.search(sentence, start, end):
        # A sentence that is over may be about something else: "The tests did not run."
        shown = Frame.UNSURE if lead.rstrip().endswith((".", "。", "!", "！")) else Frame.SHOWN
        if waits or _DENIED_CALL.search(sentence, start):
            return shown
        if _UNREAL.search(sentence, 0, verb.start()):
            return Frame.UNSURE if _ACTING.search(sentence) or _proceeds(lead) else shown
    if _DESCRIBING.search(sentence):
        # In "Let me check the syntax" the cue is what the call is about.
        return Frame.UNSURE if _ACTING.search(sentence) or _proceeds(lead) else Frame.SHOWN
    return Frame.UNSURE if waits or lead.rstrip().endswith(_QUESTION_MARKS) else Frame.MEANT


def announces(lead: str) -> bool:
    """Whether `lead` ends in words after which a call is to be expected."""
    sentence = _last_sentence(lead)
    if not _LABEL.fullmatch(sentence):
        return bool(_ACTING.search(sentence) or _PRESENTING.search(sentence))
    # A transcript that is itself introduced, as by "Here is my last step:", is being quoted.
    earlier = lead[-SENTENCE:].rstrip().rpartition("\n")[0].rstrip()
    return not earlier.endswith(_COLONS) or _ACTING.search(_last_sentence(earlier)) is not None


def disowns(rest: str) -> bool:
    """Whether the words after a call say that it was only shown, or ask for leave first."""
    words = rest[:SENTENCE].lower()
    return any(cue.search(words) for cue in (_DISOWNING, _DENIED_CALL, _ASKING_LEAVE))


def retracts(rest: str) -> bool:
    """Whether the words after a call say that it was a mistake."""
    return _RETRACTING.search(rest[:SENTENCE].lower()) is not None


def _proceeds(lead: str) -> bool:
    return _PROCEEDING.search(_last_sentence(lead)) is not None


def _hedges(words: str) -> bool:
    return has_negation(words) or any(cue.search(words) for cue in (_HEDGING, _EXAMPLE, _DISOWNING))


def _last_sentence(lead: str) -> str:
    words = _FENCE.sub("", lead[-SENTENCE:]).rstrip(" \t\r\n.!?。！？`['\"").lower()
    return next((words[start:end] for start, end in reversed(sentences(words))), "")


def _is_quoting(lead: str) -> bool:
    """Whether `lead` ends inside a quotation or a span of code."""
    line = lead[-_REACH:].rpartition("\n")[2]
    is_open = len(_TICKS.findall(line)) % 2 or len(_QUOTE.findall(line)) % 2 or line.count("“") > line.count("”")
    return bool(is_open) or line.lstrip().startswith((">", '{"')) or line.endswith(("'", "「"))


def _enclosure(text: str, run: CallRun) -> Frame:
    """What is closed after the call and was opened before it."""
    frame, earlier = Frame.MEANT, text[max(0, run.start - _REACH) : run.start]
    for closer in islice(_CLOSER.finditer(text, run.last, run.last + _REACH), _MOST_CLOSERS):
        mark, tag = closer[0], closer["tag"]
        opener = f"<{tag}" if tag else _PAIRS.get(mark)
        if opener is None:
            is_open = (earlier.rpartition("\n")[2] if mark == '"' else earlier).count(mark) % 2 == 1
        else:
            is_open = earlier.rfind(opener) > earlier.rfind(mark) and opener not in text[run.last : closer.start()]
        if is_open:
            frame = max(frame, Frame.UNSURE if tag and not _DISPLAYS.fullmatch(tag) else Frame.SHOWN)
    return frame
