"""Whether a request says nothing that we cannot account for.

Changing one valid value for another needs this. No list of hedges is complete: "the first one is wrong" and "closed
ones that I kept" each turn on one word. So any word that is not known to be harmless makes the repair a doubt.
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from datetime import date

from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, leaves
from toolmend.meaning.identifiers import THINGS, stems
from toolmend.schema.toolset import Offer
from toolmend.when import find_times

STRANGE = "?"
"""The mark of a word that nothing accounts for."""

_LINKS = "of for to in on at from about with between during since until through"
_DETERMINERS = "a an the this that these those its all any some my our your"
_NOUNS = "it detail info information status state item row record entry option list"
_ANYWHERE = frozenset(
    stems(word)[0]
    for word in f"""{_LINKS} {_DETERMINERS} {_NOUNS} one i we s is are was were have had do does did there please pls
    thanks then now only also and or""".split()
)
_OPENING = frozenset(
    stems(word)[0]
    for word in """me us you d ll m re be been has can could would will may kindly hi hello hey ok okay yes sure
    great good so well just what which where when who how many much here want need like let go going ahead show see view
    open look check get give tell find pull bring fetch display read search query take use pick choose select export
    count result""".split()
)
"""These only ask, until the clause has named something. In "the tickets that I can open" they say which."""
_CHINESE = LazyPattern(
    r"""[详詳][情细細]|明[细細]|信息|[资資]料|情[况況]|[状狀][态態]|[内內]容|[结結]果|[记記][录錄]|[数數][据據]|[统統][计計]
    |期[间間]|以[来來]|什[么麼]|怎[么麼][样樣]|如何|多少|哪[了些儿兒里裡]?|可以|了解|[筛篩][选選]|[单單]子?
    |[帮幫忙请請麻烦煩谢謝你您我们們给給把将將想需要能查询詢看找搜索列出来來显顯示打开開去调調拉导導取选選择擇下一]
    |[的是有吗嗎呢吧啊呀哦嗯好那这這些个個就再先只仅僅限都所全部和与與及或到至从從在于於里裡表共总總]""",
    re.VERBOSE,
)
_QUESTIONING = LazyPattern(r"(\w)[不没沒]\1")
_REPORTS = LazyPattern(
    r"(?<!did )(?<!do )\b(?:I|we)(?:['’]ve| have| had| did)\b|我[们們]?有(?![哪多几幾])"
    r"|(?:^|[,.;!?] )(?:that|this|it)(?:['’]s| is| was)\b",
    re.IGNORECASE,
)
"""A statement, whose words would be plain in a request."""
_IDIOM = LazyPattern(
    r"\b(?:look (?:at|up|into)|(?:pull|bring|open)(?: it)? (?:up|out)|find out|(?:want|need|like) to|go with"
    r"|(?<=me )more|more(?= detail| info)|for (?:me|us)|(?:in|from) the results?|thank you)\b"
    r"|(?:^|(?<=you )|(?<=please ))check out\b",
    re.IGNORECASE,
)
_NARROWING = LazyPattern(r"[看查取开開选選拉到要]的|[这這那][里裡]的|(?<=§)[就好到]|\b(?:my|our|your) list")
"""Plain words that say which, as a verb does before 的."""
_LINK = LazyPattern(
    rf"\b(?:{_LINKS.replace(' ', '|')})\b(?=(?: +(?:(?:{_DETERMINERS.replace(' ', '|')})\b|¤))*+ *([a-z]+|[^,.;!?]?))",
    re.IGNORECASE,
)
_RUN = LazyPattern(r"[A-Za-z]+|[^\W\d_A-Za-z]+|[§¤\0,.;!?]")
_SIGNS = {"§": "§", "¤": "", "\0": STRANGE}
_ANY_DAY = date(2020, 6, 15)
_LONGEST = 2000


class Words:
    """The words of some texts: English ones in the singular, and Chinese ones as any two characters in a row."""

    def __init__(self, texts: Iterable[str]) -> None:
        text = " ".join(one[:_LONGEST] for one in texts)
        self._stems = {stem for run in _RUN.findall(text) for stem in stems(run)}
        self._text = " ".join([text, *(noun for noun, english in THINGS.items() if english in self._stems)])

    def __contains__(self, word: object) -> bool:
        return word in self._stems or (type(word) is str and not word.isascii() and word in self._text)


def is_plain(rest: str, offer: Offer, arguments: Json, known: Iterable[str] = ()) -> bool:
    """Whether `rest` has only times, the words of any request, and words of the tool, the call or `known`."""
    if _REPORTS.search(rest):
        return False
    for mention in find_times(rest, _ANY_DAY):
        rest = rest.replace(mention.text, "§")
    tool = [offer.tool.name, offer.description, *offer.policy.examples, *offer.schema.root.properties]
    return STRANGE not in sketch(rest, {"": Words([*tool, *known, *texts_in(arguments)])})


def texts_in(arguments: Json) -> Iterator[str]:
    return (value for _, value in leaves(arguments) if type(value) is str)


def sketch(text: str, kinds: Mapping[str, Container[str]]) -> str:
    """A mark for each word that says something: the key of the first kind that has it, or else `STRANGE`.

    § stands for a thing that was already read, and is kept. ¤ is a word that only describes one.
    """

    def mark(word: str) -> str:
        return next((key for key, words in kinds.items() if word in words), STRANGE)

    def of_chinese(run: str) -> Iterator[str]:
        # With no spaces to go by, each character must be in a plain word or in a known pair.
        plain = {at for found in _CHINESE.finditer(run) for at in range(*found.span())}
        for at in range(len(run)):
            if at not in plain:
                marks = {mark(run[start : start + 2]) for start in (at - 1, at) if 0 <= start < len(run) - 1}
                yield next((key for key in kinds if key in marks), STRANGE)

    text = _NARROWING.sub("\0", _IDIOM.sub(" ", _QUESTIONING.sub(r"\1", text)))
    found: list[str] = []
    opened_at = 0
    for run in _RUN.findall(_LINK.sub(_linked, text)):
        if run in ",.;!?":
            opened_at = len(found)
        elif run in _SIGNS:
            found.append(_SIGNS[run])
        elif not run.isascii():
            found += of_chinese(run)
        else:
            for word in stems(run):
                if word not in _ANYWHERE and (word not in _OPENING or len(found) > opened_at):
                    found.append(mark(word))
    return "".join(found)


def _linked(link: re.Match[str]) -> str:
    """A preposition that governs no thing has a meaning of its own: "done for good", "get in on"."""
    word = "".join(stems(link[1])) if link[1].isalpha() else link[1]
    return " " if word in _NOUNS.split() or (word and word not in _ANYWHERE and word not in _OPENING) else "\0"
