"""Words that make a date other than the one that was said a reasonable thing to send. Too many only costs a catch.

In the patterns, § stands for a day or period that was read.
"""

import re

_REFUSAL = r"\b(?:can'?t|cannot|won'?t|unable|unavailable|busy|away|closed|doesn'?t work|no good|no longer|bad)\b"
_ENGLISH = (
    # Before and after
    r"before(?:hand)?|after(?:wards?|(?! all\b))|prior|previous|preceding|following|earlier|later|sooner|(?<!go )ahead",
    r"advance|eve|ago|beyond|leading up|run.up|lead time|notice|warning|heads.up|buffer|early|in time|ready by|next",
    r"last one|push\w*|postpone\w*|defer\w*|delay(?:ed)?|extend\w*|extension|shift\w*|forward|further|widen\w*",
    r"go back|back (?:by|one|a|another)|more back|overnight|red.?eye|expir\w+|renew\w*|net ?\d+|anniversary|birthday",
    # Thereabouts
    r"(?:around|about|near|roughly|towards?|close to)(?<!how about)(?<!what about) ?§|§ ?(?:or so|.?ish)|thereabouts",
    r"§,? (?:or |and |& )?\d\d?(?:st|nd|rd|th)?(?:[,.?]| or\b| and\b|$)",
    r"either side|give or take|plus|minus|flexible|surrounding|nearest|closest|in between|otherwise|failing that",
    # Comparisons
    r"compar\w+|versus|vs|against|relative to|than(?! ?[$€£\d])|same (?:period|time|date|as §)|yoy|mom|wow|qoq",
    r"baseline|benchmark|difference|changed(?! my)|increased?|decreased?|(?:up|down) on|up or down|stack up",
    r"trend|growth|gr[eo]w|better|worse|higher|lower|improve\w*|usual|normal",
    # Exclusions
    r"(?:except|exclud\w+|leav(?:e|ing) out(?! on)|without|skip\w*|omit\w*|ignor\w+|(?:apart|aside) from|besides|drop"
    r"|bar|less|don'?t (?:count|include|need|want))[^.,§]{0,24}(?:§|holidays?|weekends?|days?|dates?|first|last|\dth)",
    r"exclusive|strictly|§[^.,§]{0,16}(?:excluded|left out|aside|doesn'?t count)",
    r"not (?:on |in |for |including |counting )?§|outside (?:of )?§|(?:any|another|other|different) (?:date|time)s?",
    rf"{_REFUSAL}[^.§]{{0,24}}§|§[^.§]{{0,24}}{_REFUSAL}",
    # Parts
    r"split|chunks?|in parts|daily (?:break|total)\w*|weekly|monthly|quarterly",
    # Other calendars
    r"zones?|utc|gmt|(?:their|local|[a-z]+'s) time|lunar|fiscal|billing (?:cycle|period)|trading|business days?",
)
_LEAVING_OUT = r"(?:除[了去掉外开開非]?|[排剔扣]除|去掉|不[含算要用看]|不包[含括]|[别別]算|跳[过過])"
_CHINESE = (
    r"提[前早]|推[迟遲后後]|延[后後期迟遲长長]|[顺順]延|往[前后後回]|[再更][前后後早晚上下]|[之以][前后後]|前[后後夕夜]",
    r"[前后後上下][一那][个個天次期周週]|[前后後]面|[上下][个個]呢|[隔转轉][天日]|那一?[天日周週个個年晚]|[头頭]一?天|[赶趕]在",
    r"[周週]年|生日|[过過]期|[续續][期费費约約]|左右|附近|大[约約概]|[早晚][一些点點]|否[则則]",
    r"同期|[同环環]比|比(?![如赛賽例])|[涨漲跌]|下[降滑]|上升|增[长長幅速]|[变變]化|[趋趨走][势勢]",
    rf"{_LEAVING_OUT}[^，。§]{{0,6}}(?:§|[天日号號周週月假节節])|§[^，。§]{{0,6}}(?:{_LEAVING_OUT}(?![已未])|[以之]外)|不[是在]§",
    r"不[行了能]|不方便|不合[适適]|[来來]不及|[没沒]空|有事|休息|改天|[换換]一?[天个個]",
    r"§[、或和][\d一二三四五六七八九十]",
    r"[按逐][天日周週月季年]|分[天日周週月批段成开開别別]|拆",
    r"[时時][区區差]|[当當]地[时時][间間]|[农農阴陰][历曆]|[财財]年|[账賬帳]期|交易日|工作日",
)
_DERIVES = re.compile(rf"(?<![a-z])(?:{'|'.join(_ENGLISH)})(?![a-z])|{'|'.join(_CHINESE)}")
_PRESENT = re.compile(r"\b(?:current(?:ly)?|latest|now|so far|still|yet)\b|[现現]在|目前|[当當]前|最新")
_CLAUSES = re.compile(r"[.!?;,] +\S|[，。！？；\n] ?\S")
_PLACE = re.compile(r"\b(?:in|at|over) [A-Z][a-z]|那[边邊里裡]|[当當]地|美[国國股]|[欧歐]洲|[纽紐][约約]|[伦倫]敦")
_CONVENTION = re.compile(
    r"fiscal|financial (?:year|quarter|month)|(?:week|month|quarter|year|cycle|period)s? (?:start|begin|run|end)s?\b"
    r"|[财財]年|(?:周|週|星期|月|年度?)(?:从|從|自|以(?![来來前后後])|始于)|[账賬帳]期|[结結]算(?:周期|日)|第一天"
)


def derives(text: str) -> bool:
    """`text` has § in the place of each day or period that was read."""
    return _DERIVES.search(text.lower().replace("’", "'")) is not None


def may_mean_today(text: str) -> bool:
    """Whether a request may be about the present, whatever other day it names along the way."""
    return _PRESENT.search(text.lower()) is not None or _CLAUSES.search(text) is not None


def names_a_place(text: str) -> bool:
    return _PLACE.search(text) is not None


def sets_conventions(text: str) -> bool:
    """Whether it gives its own meaning to weeks, months or years."""
    return _CONVENTION.search(text.lower()) is not None
