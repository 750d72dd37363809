"""How the text around a call frames it. A marker shows that something is a call, but not that it is being made.

Words settle it where they are plain. Otherwise position does, in any language: a call that is being made stands
outside all quotation, follows a finished sentence or an announcement, and ends the reply.
"""

from enum import IntEnum
from itertools import islice

from toolmend.core.patterns import LazyPattern
from toolmend.reading import intent
from toolmend.reading.runs import Run


class Frame(IntEnum):
    MEANT = 0
    UNSURE = 1
    """An inferred call: a read runs, and a write goes back to the model."""
    SHOWN = 2


_PAIRS = {"-->": "<!--", "]]>": "<![CDATA[", "”": "“", "’": "‘", "」": "「", "』": "『", "»": "«"}
_TWINS = ("~~~", "~~", '"""', '"')
# Not the tags of a call itself, or of the answer that holds it.
_CLOSER = LazyPattern(
    r"</(?!(?:\w+:)?(?:tool|function)[_ ]?(?:calls?|use|code|s)?>|(?:invoke|action|answer|response|output|json)>)"
    rf"(?P<tag>[A-Za-z][\w:-]{{0,40}}+)>|{'|'.join([*_PAIRS, *_TWINS])}"
)
_MAY_OPEN = LazyPattern('[<“‘「『«~"]')
_DISPLAYS = LazyPattern(
    r"(?i)code|pre|samp|kbd|tt|textarea|blockquote|q|del|examples?|document|.*(?:response|result)s?"
)
_GOES_ON = LazyPattern(r" [a-z|]|[,，]| ?[是的会會]")
_QUESTION = LazyPattern(r"[^.。!！?？{<\n]{1,200}+[?？]")
_REACH, _MOST_CLOSERS = 8192, 32


def before(text: str, prose: int, run: Run, previous: Frame | None) -> Frame:
    """By the words from `prose` to a marked run, and what encloses it. `previous` is the frame of the run before."""
    lead = text[max(prose, run.start - intent.SENTENCE) : run.start]
    # One example is often followed by more, with few words between.
    inherited = previous if previous and not intent.announces(lead) else Frame.MEANT
    return max(inherited, _enclosure(text, run), _introduction(lead, is_first=previous is None))


def after(lead: str, rest: str, *, marked: bool) -> Frame:
    """By the words that follow the last call. `lead` is what stands before the first."""
    if intent.disowns(rest):
        return Frame.SHOWN
    if marked and _GOES_ON.match(rest):
        is_mid_sentence = lead.rpartition("\n")[2].strip() and not intent.announces(lead)
        return Frame.SHOWN if is_mid_sentence else Frame.UNSURE
    # One that is introduced like a figure and then discussed is being shown.
    if lead.rstrip().endswith((":", "：")) and not intent.announces(lead):
        return Frame.UNSURE if intent.proceeds(lead) else Frame.SHOWN
    return Frame.UNSURE if _QUESTION.match(rest.lstrip()) else Frame.MEANT


def _introduction(lead: str, *, is_first: bool) -> Frame:
    if not lead or lead.isspace():
        return Frame.MEANT
    if intent.is_quoting(lead):
        return Frame.SHOWN
    if intent.introduces_example(lead):
        # In "Let me check the syntax" the cue is what the call is about.
        return Frame.UNSURE if intent.only_mentions_example(lead) else Frame.SHOWN
    if intent.may_wait(lead):
        return Frame.UNSURE
    is_labelled = is_first and lead.rstrip(" \t\r\n*_").endswith((":", "："))
    is_open = is_labelled or intent.gives_example(lead)
    return Frame.UNSURE if is_open and not (intent.announces(lead) or intent.proceeds(lead)) else Frame.MEANT


def _enclosure(text: str, run: Run) -> Frame:
    """What is closed after the call and was opened before it."""
    frame, earlier = Frame.MEANT, text[max(0, run.start - _REACH) : run.start]
    if not _MAY_OPEN.search(earlier):
        return frame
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
