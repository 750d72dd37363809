"""Where a message uses some known words, and whether it wants them or rules them out.

A negation counts only where it touches the word. Any other negation or contrast in the message makes it hedged,
since it may take back part of what the word means: "closed tickets, but not the duplicates".
"""

import re
from collections.abc import Iterable

from msgspec import Struct

from toolmend.core.patterns import LazyPattern
from toolmend.meaning.negation import DENYING, LACKING, LEAVING_OUT, REJECTING

LONGEST_MESSAGE = 2000
"""Past this a message is taken for a pasted document, whose words are not the user's wishes."""

_FILLERS = (
    r"(?:\s+(?:the|any|those|ones?|that|which|are|is|were|be|been|yet|for"
    r"|show|include|including|list|me|want|need|an?|by|in))"
)
_NEGATES = LazyPattern(
    rf"(?!(?<=[是要用含算])不)(?:{REJECTING}|{LEAVING_OUT}"
    r"|\b(?:(?<!there )no|non|never|hide|minus|neither|nor|dont|filter out|(?:all|anything|everything) but)\b"
    r"|不(?:需要|想要|想看|[显顯]示|查)?|[别別](?:[要看查]|[给給]我)?|[过過][滤濾]掉|[无無]需|(?<!有)[没沒]有?|[非未])"
    rf"{_FILLERS}{{0,5}}(?:那些|任何|所有|[状狀][态態][为為是])?[\s-]*[\"“「'‘]?$",
    re.IGNORECASE,
)
_NEGATED_AFTER = LazyPattern(
    r"[\"”」'’]?(?:(?:\s+\w+)?\s+(?:excluded|excepted|aside)\b"
    r"|(?:的[^\W不除之以]{0,3}?)?[就都也先]?(?:不[要用看算含]了?|不需要了?|除外|排除掉?|去掉)(?!\w)|(?:的\w{0,2}?)?[之以]外)",
    re.IGNORECASE,
)
_ONLY = LazyPattern(
    rf"(?:\b(?:only|just){_FILLERS}{{0,4}}\s+|[只仅僅](?:需要|保留|[显顯]示|[要看查限留])?\s*)$", re.IGNORECASE
)
_JOINS = LazyPattern(r"\s*(?:ones?|的)?\s*(?:or|and|nor|[,/、和或与與及]|或者|以及)\s*(?:the\s+)?", re.IGNORECASE)
_CONTRAST = LazyPattern(r"(?:\bbut|但是?)\W*$", re.IGNORECASE)
_HEDGES = LazyPattern(
    rf"{DENYING}|{LACKING}|{LEAVING_OUT}|\b(?:non|excluded|ignored|hide|minus|but|unless|instead|rather"
    r"|(?:leav\w+|filter\w*)(?: \w+){0,3} out|actually|mean|strictly|apart|aside|separately|each|versus|vs|where|whose"
    r"|share|percent\w*|ratio|rate)\b"
    r"|[未非除但且率改]|[过過][滤濾]|算了|以外|之外|分[开開]|比例|[占佔]比|是指|其中|[里裡中]面?\w{1,6}的",
    re.IGNORECASE,
)
_ADDS = LazyPattern(r"\b(?:also|too|besides|includ\w+|whether|if)\b|[还還也]|包[含括]|是否", re.IGNORECASE)
"""Beside a negation, these may undo it: 除了 is "except", but 除了…还要 is "besides"."""
_HARMLESS = LazyPattern(
    r"(\w)不\1|有[没沒]有|不好意思|不[错錯急]|其[他它余餘]的?都?不[要用看]|\bno (?:rush|hurry)\b", re.IGNORECASE
)
_OF_THE_SPEAKER = LazyPattern(r"(?:\b(?:I|we)(?:['’](?:ve|m|re)| have| am| are| just)* |我[们們]?)$", re.IGNORECASE)
_ENDS_A_REMARK = LazyPattern(r"了?[，。；]\s*\w")
_REACH = 48


class Mention(Struct, frozen=True):
    word: str
    """As it was declared."""
    start: int
    end: int
    negated: bool = False
    only: bool = False
    """Whether the user asked for nothing else."""


class Wishes(Struct, frozen=True):
    mentions: tuple[Mention, ...] = ()
    hedged: bool = False
    rest: str = ""
    """The message with ¤ for each of the words and its negation."""


class Lexicon:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = sorted(words, key=len, reverse=True)
        self._pattern = re.compile("|".join(f"({_bounded(word)})" for word in self._words) or "(?!)", re.IGNORECASE)

    def read(self, text: str) -> Wishes:
        if len(text) > LONGEST_MESSAGE:
            return Wishes()
        mentions: list[Mention] = []
        rest, position, is_unclear = [], 0, False
        for found in self._pattern.finditer(text):
            before = text[position : found.start()]
            # "I closed my account" and 对账已关闭，… report something, and ask for nothing.
            is_remark = _ENDS_A_REMARK.match(text, found.end()) and re.search(r"[^\W为為是要看查成到]$", before[-1:])
            if is_remark or _OF_THE_SPEAKER.search(before[-_REACH:]):
                is_unclear = True
            cue = _NEGATES.search(before, max(0, len(before) - _REACH))
            after = _NEGATED_AFTER.match(text, found.end())
            negated, only = bool(cue or after), bool(_ONLY.search(before[-_REACH:]))
            if mentions and _JOINS.fullmatch(before):
                # "Not A or B" rules out both, and so does "A和B都不要". After a bare comma it could be either way.
                if mentions[-1].negated and before.strip() == ",":
                    is_unclear = True
                elif after:
                    mentions[-1] = Mention(mentions[-1].word, mentions[-1].start, mentions[-1].end, True)
                negated, only = negated or mentions[-1].negated, mentions[-1].only
            rest.append(_CONTRAST.sub("", before[: cue.start()]) if cue else before)
            position = after.end() if after else found.end()
            mentions.append(Mention(self._words[(found.lastindex or 1) - 1], *found.span(), negated, only))
        if not mentions:
            return Wishes()
        others = _HARMLESS.sub(" ", " ¤ ".join([*rest, text[position:]]))
        is_hedged = _HEDGES.search(others) or (any(one.negated for one in mentions) and _ADDS.search(others))
        return Wishes(tuple(mentions), is_unclear or bool(is_hedged), others)


def _bounded(word: str) -> str:
    """Chinese has no spaces, so only an end that is a Latin letter or a digit needs a boundary."""
    body = r"[\s_-]+".join(map(re.escape, re.split(r"(?<=\w)[\s_-]+(?=\w)", word.strip())))
    edge = "[0-9A-Za-z_\u00c0-\u052f]"
    opens, closes = (bool(re.match(edge, end)) for end in (word.strip()[0], word.strip()[-1]))
    return f"(?<!{edge})" * opens + body + f"(?!{edge})" * closes
