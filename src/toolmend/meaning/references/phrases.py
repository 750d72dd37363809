"""The words with which people point at something: "that order", "the second one", 最后一个, "there"."""

import re
from typing import Literal

from msgspec import Struct, structs

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.meaning.identifiers import THINGS
from toolmend.meaning.numbers import ORDINALS, SMALL

Sort = Literal["ordinal", "one", "vague", "place"]

LONGEST_PHRASE, _LONGEST_MESSAGE = 40, 2000

_CHINESE = [*"一二三四五六七八九十", *(f"十{digit}" for digit in "一二三四五六七八九"), "二十"]
_A_COUNT = "|".join(SMALL[1:11])
_RANKS = {word: rank for words in (ORDINALS, _CHINESE, SMALL[1:11]) for rank, word in enumerate(words, 1)} | {"两": 2}
_NTH = rf"(?:{'|'.join(ORDINALS)}|[1-9]\d?(?:st|nd|rd|th))"
_NUMERAL = r"(?:[1-9]\d?|二十|十?[一二三四五六七八九]|[十两])"
_COUNTER = "[个個条條笔筆单單项項家位件张張份本部首班间間款封篇台辆輛]"
# These follow a counter without being things in a list: 第二个月, 这个周末.
_NOT_A_THING = "(?!月|星期|[礼禮]拜|[周週]|季|小[时時]|工作日|[时時][候间間])"
_THINGS = "|".join(THINGS)
_PHRASE = LazyPattern(
    rf"""(?<![a-z0-9_'’-])(?:
        (?:(?:the|that)\s+)?(?:
            (?P<from_end>{_NTH}|next)[\s-]+(?:(?:to|from)[\s-]+)?(?:the\s+)?last
          | (?P<nth>{_NTH}) | (?P<last>last|final)
        )(?:\s+(?P<noun>[a-z]+))?
      | (?:number|no\.|option|item|choice)\s*\#?(?P<number>[1-9]\d?|{_A_COUNT})(?![.,:]\d)
      | \#(?P<hash>[1-9]\d?)
      | (?P<place>(?:over\s+)?there|(?:that|this|the\s+same)\s+(?:place|city|town|area|location))
      | (?P<vague>the\s+(?:previous|latest|other|above)\s+(?P<vague_noun>[a-z]+)
          | them | (?:all|both)\s+of\s+them|(?:these|those)(?:\s+[a-z]+)?)
      | (?:that|this|the\s+same|the\s+(?=one\b))(?:\s*(?<=\s)(?P<thing>[a-z]+))? | it | him | her
    )(?![a-z0-9_’-]|'(?!s\b))
    | (?:(?P<zh_from_end>倒[数數])?第\s?(?P<zh_nth>{_NUMERAL})\s?
      | (?P<zh_last>最[后後](?:的?那一?|一))|(?P<zh_first>[头頭]一))
      (?:{_COUNTER}{_NOT_A_THING}|(?<=[一二三四五六七八九十1-9])$)
    | (?P<zh_place>[那这這](?:[里裡裏边邊儿兒]|[个個](?:地方|城市))|[当當]地)
    | (?P<zh_vague>[上前]一{_COUNTER}{_NOT_A_THING}|[那这這]些|[它他她][们們])
    | (?:(?:[刚剛][才刚剛]|上面)(?:[说說]?的)?)?[那这這]一?{_COUNTER}{_NOT_A_THING}
    | (?<![应應因])[该該此](?={_THINGS}) | (?<!其)[它他她]""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
OPENING = LazyPattern(
    rf"\s*(?:th[aeio]|it\s*$|h(?:im|er)\s*$|over |all of|both |last|final|next|{_NTH}"
    r"|(?:number|no\.|option|item|choice)\b"
    r"|#\d\d?\s*$|[那这這第最倒头頭刚剛它他她当當上前该該此])",
    re.IGNORECASE,
)
"""A quick test that a value could be a phrase."""

_AS_WORDS = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))
_IN_DIGITS = (f"{number}{ending}" for number in range(1, 100) for ending in ("st", "nd", "rd", "th"))
_RANKING = frozenset(map(str.encode, [*ORDINALS, *_IN_DIGITS, *"last final number no option item choice".split()]))
_HASH, _RANKS_IN_CHINESE = LazyPattern(r"#\d\d?(?!\d)"), LazyPattern("第|最[后後]|[头頭]一")
_ANY_RANK = LazyPattern(rf"\b(?:{_NTH}|last|final)\b|第\s?{_NUMERAL}|最[后後]|[头頭]一|#\d", re.IGNORECASE)
_TRAILING_NOUN = LazyPattern(r"[\u3400-\u9fff]{0,4}")
_NOT_NOUNS = frozenset(
    """please now then instead again for to is was has looks sounds seems works will would too thanks and in on out up
    today tomorrow""".split()
)
_NEXT_WORD = LazyPattern(r"\s+([a-z]+)", re.IGNORECASE)
_NARROWS_AFTER = LazyPattern(
    r"\s+(?:that|which|who|whose|where|with(?:out)?|from|of|under|over|by|after|before|among|i|we|\w+ed"
    r"|(?:in|on)(?!\s+(?:the|that|this|your)\s+(?:list|results?|table)))\b"
    rf"|(?!的)(?!(?:{_THINGS})的)\w{{1,8}}的"
    r"|\w{0,2}?[之以]?[前后後](?:面|一|那|的)",
    re.IGNORECASE,
)
_IS_ASKED_ABOUT = LazyPattern(r"\b(?:has|was|is)\s+$", re.IGNORECASE)
_PARTICIPLE = LazyPattern(r"\s+\w+ed(?: yet)?\W*$")
_NARROWS_BEFORE = LazyPattern(
    r"(?:\b(?:my|our|his|her|their|its|every|a|until|since|due|\w+ed|\w+['’]s)\s+"
    r"|(?<!列表)(?<!结果)(?<!結果)(?<!其)(?<!上面)(?<!里面)(?<!表[里中])(?:[的里裡中月天年周週]|里面)|(?<![帮幫给給替])我)$",
    re.IGNORECASE,
)


class Phrase(Struct, frozen=True):
    kind: Sort
    """A vague one, such as "those" or "the previous one", is never resolved without the model."""
    words: str
    start: int = 0
    rank: int = 0
    """For an ordinal: 1 is the first, and -1 the last."""
    noun: str = ""
    """The noun after it, unless that is just "one". In a Chinese sentence, where it has no clear end, none."""
    bare: bool = False
    """Whether it is one word or number, which often means something else: "it", "second", "#2"."""
    narrowed: bool = False
    """Whether the words around it say more about which is meant, as in "the first one that shipped"."""


def as_phrase(value: str) -> Phrase | None:
    """The phrase that the whole of `value` is. Capitals inside it make it a title: "The Last One"."""
    text = value.strip().rstrip(".。")
    if text[1:] != text[1:].lower():
        return None
    if not (found := _PHRASE.match(text)):
        named = re.fullmatch(r"the ([a-z]+)", text)
        return named and Phrase("one", text, noun=named[1], bare=True)
    rest = text[found.end() :]
    if rest and (found[0].isascii() or found[0] in "它他她" or not _TRAILING_NOUN.fullmatch(rest)):
        return None
    phrase = _phrase(found, text, in_sentence=False)
    if rest:
        return structs.replace(phrase, words=text, noun=rest, bare=False)
    return None if phrase.bare and text != text.lower() else phrase


def _phrases_in(text: str) -> tuple[Phrase, ...]:
    if len(text) > _LONGEST_MESSAGE:
        return ()
    return tuple(_phrase(found, text, in_sentence=True) for found in _PHRASE.finditer(text))


def ordinal_in(text: str) -> Phrase | None:
    """The ordinal in a message that has just one. Every sound call comes here, so a cheap look goes first."""
    if len(text) > _LONGEST_MESSAGE:
        return None
    words = text.encode(errors="replace").translate(_AS_WORDS).split()
    may_have = (
        not _RANKING.isdisjoint(words)
        or ("#" in text and _HASH.search(text))
        or (not text.isascii() and _RANKS_IN_CHINESE.search(text))
    )
    return _ORDINALS[text] if may_have else None


def _sole_ordinal(text: str) -> Phrase | None:
    # "The first and third" has two, though only one is a phrase.
    ordinals = [phrase for phrase in PHRASES[text] if phrase.kind == "ordinal"]
    if len(ordinals) != 1 or _ANY_RANK.search(text.replace(ordinals[0].words, " ", 1)):
        return None
    # "First, ..." and "one second" point at nothing.
    is_word = ordinals[0].bare and ordinals[0].words.isalpha()
    is_all = text.lower().replace("please", "").strip(" ,.!") == ordinals[0].words.lower()
    return ordinals[0] if is_all or not is_word else None


PHRASES = TextMemo(_phrases_in, budget=2**18)
_ORDINALS = TextMemo(_sole_ordinal, budget=2**18)


def _phrase(found: re.Match[str], text: str, *, in_sentence: bool) -> Phrase:
    noun, end = (found["noun"] or found["thing"] or found["vague_noun"] or "").lower(), found.end()
    if in_sentence and noun and (noun in _NOT_NOUNS or _NARROWS_AFTER.match(f" {noun}")):
        noun, end = "", end - len(noun) - 1
    words, rank = text[found.start() : end].rstrip(), _rank(found)
    kind: Sort = "ordinal" if rank else "one"
    if found["place"] or found["zh_place"]:
        kind = "place"
    elif found["vague"] or found["zh_vague"]:
        kind = "vague"
    bare = bool(found["number"]) or (" " not in words if words.isascii() else len(words) == 1)
    before = text[max(0, found.start() - 12) : found.start()]
    after = None if _IS_ASKED_ABOUT.search(before) and _PARTICIPLE.match(text, end) else _NARROWS_AFTER.match(text, end)
    narrowed = in_sentence and kind != "place" and bool(after or _NARROWS_BEFORE.search(before))
    if noun not in ("", "one") and (following := _NEXT_WORD.match(text, end)):
        narrowed |= following[1].lower() not in _NOT_NOUNS and not _IS_ASKED_ABOUT.search(before)
    # 这里 is as often where the user stands.
    narrowed |= kind == "place" and words[0] in "这這" and len(words) == 2
    # "For the 2nd" is a day of the month.
    narrowed |= (
        bool(found["nth"]) and not found["noun"] and before.lower().endswith(("for ", "from ", "to ", "on ", "by "))
    )
    # "The last order" and "last week" speak of time; only "the last one" is surely a place in a list.
    narrowed |= bool(found["last"]) and noun not in ("", "one", "item", "row", "option", "result", "entry")
    return Phrase(kind, words, found.start(), rank, "" if noun == "one" else noun, bare, narrowed)


def _rank(found: re.Match[str]) -> int:
    if found["last"] or found["zh_last"]:
        return -1
    word = found["from_end"] or found["nth"] or found["number"] or found["hash"] or found["zh_nth"]
    if not word:
        return int(bool(found["zh_first"]))
    rank = int(word.lower().rstrip("stndrh")) if word[0].isdigit() else _RANKS.get(word.casefold(), 2)
    return -rank if found["from_end"] or found["zh_from_end"] else rank
