"""Whether a request says nothing that we cannot account for.

Changing one valid value for another needs this. No list of hedges is complete: "the first one is wrong" and "closed
ones that I kept" each turn on one word. So any word that is not known to be harmless makes the repair a doubt.
"""

import re
from collections.abc import Iterable
from datetime import date

from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, leaves
from toolmend.meaning.identifiers import THINGS, stems
from toolmend.schema.toolset import Offer
from toolmend.when import find_times

_ENGLISH = frozenset(
    stems(word)[0]
    for word in """a an the this that these those it its one all any some me my i we us our you your s d ll m re is are
    was were be been has have had do does did can could would will may please pls kindly thanks hi hello hey ok okay yes
    sure great good so well now then just only also and or of for to in on at from about with up out into over between
    during since until through what which where when who how many much there here want need like let go going ahead show
    see view open look check get give tell find list pull bring fetch display read search query take use pick choose
    select export count more detail info information status state item result row record entry option""".split()
)
_CHINESE = LazyPattern(
    r"""[详詳][情细細]|明[细細]|信息|[资資]料|情[况況]|[状狀][态態]|[内內]容|[结結]果|[记記][录錄]|[数數][据據]|[统統][计計]
    |期[间間]|以[来來]|什[么麼]|怎[么麼][样樣]|如何|多少|哪[了些儿兒里裡]?|可以|了解|[筛篩][选選]|[单單]子?
    |[帮幫忙请請麻烦煩谢謝你您我们們给給把将將想需要能查询詢看找搜索列出来來显顯示打开開调調拉导導取选選择擇下一]
    |[的是有吗嗎呢吧啊呀哦嗯好那这這些个個就再先只仅僅限都所全部和与與及或到至从從在于於里裡表共总總]""",
    re.VERBOSE,
)
_QUESTIONING = LazyPattern(r"(\w)[不没沒]\1")
_REPORTS = LazyPattern(
    r"(?<!did )(?<!do )\b(?:I|we)(?:['’]ve| have| had| did)\b|我[们們]?有(?![哪多几幾])", re.IGNORECASE
)
_RUN = LazyPattern(r"[A-Za-z]+|[^\W\d_A-Za-z]+")
_ANY_DAY = date(2020, 6, 15)
_LONGEST = 2000


def is_plain(rest: str, offer: Offer, arguments: Json, known: Iterable[str] = ()) -> bool:
    """Whether `rest` has only times, the words of any request, and words of the tool, the call or `known`."""
    if _REPORTS.search(rest):
        return False
    for mention in find_times(rest, _ANY_DAY):
        rest = rest.replace(mention.text, " ")
    sent = (value for _, value in leaves(arguments) if type(value) is str)
    parts = [offer.tool.name, offer.description, *offer.policy.examples, *offer.schema.root.properties, *known, *sent]
    about = " ".join(part[:_LONGEST] for part in parts)
    words = {stem for run in _RUN.findall(about) for stem in stems(run)}
    about = " ".join([about, *(noun for noun, english in THINGS.items() if english in words)])
    return all(
        set(stems(run)) <= words | _ENGLISH if run.isascii() else _is_covered(run, about)
        for run in _RUN.findall(_QUESTIONING.sub(r"\1", rest))
    )


def _is_covered(run: str, about: str) -> bool:
    """Chinese has no spaces, so each character must be in a plain word, or in a pair that `about` has."""
    covered = {at for found in _CHINESE.finditer(run) for at in range(*found.span())}
    covered.update(at + step for at in range(len(run) - 1) if run[at : at + 2] in about for step in (0, 1))
    return len(covered) == len(run)
