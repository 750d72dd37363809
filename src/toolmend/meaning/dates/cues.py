"""Words that make a date other than the one that was said a reasonable thing to send.

They only spare a call a doubt. No repair rests on their absence: see `plainness`.
In the patterns, § stands for a day or period that was read.
"""

import re
from enum import Flag, auto

from toolmend.meaning.negation import LEAVING_OUT


class Cue(Flag):
    """What the words can explain."""

    MOVES = auto()
    """Any other day."""
    COMPARES = auto()
    """Another period or a part of this one, but not an edge that overshoots by a day."""
    HINTS = auto()
    """As often the subject of the request ("delayed flights"), so not a near miss in a request of one clause."""
    PREPARES = auto()
    """A day shortly before an event that another clause tells of."""
    FOLLOWS = auto()
    """A day shortly after one."""


_REFUSAL = (
    r"\b(?:can'?t|cannot|won'?t|unable|unavailable|doesn'?t (?:work|suit)|no good|no longer|clash\w*|conflicts"
    r"|too (?:soon|late|early|tight|far)|(?:is|'s) (?:out|bad|full|off)|i'?m (?:busy|away)|sold out)\b"
)
_NOT_TO_A_DAY = r"(?![^.,§]{0,40}\b(?:to|until|till) §)"
_LEAVING_OUT = rf"(?:{LEAVING_OUT}|(?<![删刪清解免])除|[别別]算|跳[过過]|避[开開])"
_ENGLISH = {
    Cue.MOVES: (
        r"before(?:hand)?|after(?:wards?|math|(?! all\b|.sales))|prior|previous|preceding|following|earlier"
        r"|later|sooner",
        r"(?<!go )ahead|in advance|eve|ago|beyond|leading up|(?:run|lead).(?:up|in)|lead time|heads.up"
        r"|in (?:good )?time",
        r"ready by|last one|go back|back (?:by|one|a|another)|more back|overnight|red.?eye|net ?\d+|widen\w*|off by",
        rf"(?:push|postpone|defer|extend|bump|slide|bring|shift(?= (?:it|the|my|§))){_NOT_TO_A_DAY}",
        r"(?:pre|post|going into|heading into|adjacent to|next to)[ -]§|[td] ?[+-] ?\d|§ ?\+ ?\d",
        # Thereabouts
        r"(?:around|about|near|roughly|towards?|close to)(?<!how about)(?<!what about) ?§(?!\w)"
        r"|§ ?(?:or so|.?ish)|thereabouts",
        r"§,? (?:or |and |& )?\d\d?(?:st|nd|rd|th)?(?:[,.?]| or\b| and\b|$)|typo|scratch that|i meant?",
        r"(?:either|each|both) (?:side|end)s?|give or take|plus|minus|flexible|surrounding|nearest|closest|in between",
        r"otherwise|failing that|(?:a|some|little|of) (?:margin|slack|buffer|padding|leeway)|padded",
        # Any day but this one
        r"(?:not|but|other than) (?:on |in |for |including |counting )?§|outside (?:of )?§|exclusive|strictly",
        rf"(?:any|another|other|different) (?:date|time)s?|{_REFUSAL}[^.§]{{0,24}}§|§[^.§]{{0,24}}{_REFUSAL}",
        # Other calendars
        r"time ?zones?|utc|gmt|(?:their|local|[a-z]+'s) time|lunar|fiscal|billing (?:cycle|period)|opening balance",
    ),
    Cue.COMPARES: (
        r"compar\w+|comps?|versus|vs|against|relative to|than(?! ?[$€£\d])|same (?:period|time|date|as §)|yoy"
        r"|mom|wow|qoq",
        r"baseline|benchmark|difference|delta|changed(?! my)|increased?|decreased?|up or down|beat",
        r"(?<!ed )(?<!ing )(?<!it )(?<!pick )(?<!show )(?<!set )(?<!follow )(?:up|down) on",
        r"(?:stack|measure)s? up|trend|growth|gr[eo]w|better|worse|higher|lower|improve\w*|(?:un)?usual|(?:ab)?normal",
        r"spik\w+|r[io]se|(?<=sales )drop|typical|outlier|fluke|anomal\w+|split|chunks?|in parts|halves"
        r"|daily (?:break|total)\w*|weekly|monthly|quarterly",
        rf"(?:{LEAVING_OUT}|sans|besides|drop|bar|less|don'?t (?:count|include|need|want))"
        r"[^.,§]{0,24}(?:§|holidays?|weekends?|days?|dates?|first|last|\dth)",
        r"§[^.,§]{0,16}(?:excluded|left out|aside|doesn'?t count)",
    ),
    Cue.HINTS: (
        r"advance|notice|warning|buffer|early|next|delay(?:ed)?|exten(?:ded|sion)|(?:push|postpon|deferr)(?:ed|ing)",
        r"shift\w*|forward|further|expir\w+|renew\w*|anniversary|birthday|born|zones?|trading|business days?",
        r"(?:busy|away|closed|bad)\b[^.§]{0,24}§|§[^.§]{0,24}\b(?:busy|away|closed|bad)",
    ),
    Cue.PREPARES: (r"remind\w*|nudge|warn|alert|ping|prep\w*|rehears\w+|cut.?off|deadline|set.?up",),
    Cue.FOLLOWS: (r"land(?:s|ing)?|arriv\w+|deliver\w+|return|settle\w*|follow.?up|results?|get (?:there|in|back)",),
}
_CHINESE = {
    Cue.MOVES: (
        r"(?:提[前早]|推[迟遲后後]|延[后後期长長]|[顺順]延|挪|[错錯][开開])(?![^，。§]{0,8}[到至]§)"
        r"|往[前后後回]|[再更][前后後早晚上下]",
        r"[之以][前后後]|前[后後夕夜]|[前后後上下][一那][个個天次期周週份]|[前后後]面|[上下][个個]呢|[隔转轉][天日]",
        r"那一?[天日周週个個年晚]|[头頭]一?天|[赶趕]在|左右|附近|[临臨靠接]近§|[紧緊]挨|相[邻鄰]|跨[过過]|大[约約概]",
        r"[早晚][一些点點]|否[则則]|[两兩][头頭]|[余餘]量|放[宽寬]|倒推|[红紅]眼|期初|[打说說写寫记記][错錯]|不[是在]§",
        r"不[行了能]|不方便|不合[适適]|[来來]不及|[没沒]空|有事|改天|[换換]一?[天个個]|太[赶趕早晚]|[满滿]了",
        r"§[、或和][\d一二三四五六七八九十]|[时時][区區差]|[当當]地[时時][间間]|[农農阴陰][历曆]|[财財]年",
    ),
    Cue.COMPARES: (
        r"同期|[同环環]比|(?<![占佔分])比(?![如赛賽例])|[涨漲跌]|提升|新[高低]|下[降滑]|上升|增[长長幅速]"
        r"|[变變]化|[趋趨走][势勢]",
        r"正常|平[时時]|往常|波[动動]|差多少|[按逐][天日周週月季年]|分[天日周週月批段成开開别別]|拆",
        rf"{_LEAVING_OUT}[^，。§]{{0,6}}(?:§|[天日号號周週月假节節])"
        rf"|§[^，。§]{{0,6}}(?:{_LEAVING_OUT}(?![已未])|[以之]外)",
    ),
    Cue.HINTS: (r"[周週]年|生日|[过過]期|[续續][期费費约約]|延[迟遲]|休息|[账賬帳]期|交易日|工作日",),
    Cue.PREPARES: (r"提醒|叫我|通知我|[记記]得|[准準][备備]|彩排|截止",),
    Cue.FOLLOWS: (r"落地|[到送抵][达達]|到[货貨件账賬]|配送|[返回]程|[结結]算|回[访訪]|[结結]果",),
}
_CUES = {cue: re.compile(rf"(?<![a-z])(?:{'|'.join(_ENGLISH[cue])})(?![a-z])|{'|'.join(_CHINESE[cue])}") for cue in Cue}
_PRESENT = re.compile(r"\b(?:current(?:ly)?|latest|now|so far)\b|[现現]在|目前|[当當]前|最新")
_PLACE = re.compile(r"\b(?:in|at|over) [A-Z][a-z]|那[边邊里裡]|[当當]地|美[国國股]|[欧歐]洲|[纽紐][约約]|[伦倫]敦")
_CONVENTION = re.compile(
    r"fiscal|financial (?:year|quarter|month)|(?:week|month|quarter|year|cycle|period)s? (?:start|begin|run|end)s?\b"
    r"|[财財]年|(?:周|週|星期|月|年度?)(?:从|從|自|以(?![来來前后後])|始于)|[账賬帳]期|[结結]算(?:周期|日)|第一天"
)
_MARKET = re.compile(
    r"\b(?:(?:share|stock|closing) price|last close|exchange rate|trading)|股[价價]|[收开開][盘盤]|[汇匯]率|[净淨]值"
)
_ELLIPSIS = re.compile(
    r"\b(?:same|likewise|again|too|as well|(?:what|how) about)\b|^(?:and|now)\b|呢|同[样樣]|也|一[样樣]"
)


def cues_in(text: str) -> Cue:
    """`text` has § in the place of each day or period that was read."""
    text = text.lower().replace("’", "'")
    found = Cue(0)
    for cue, words in _CUES.items():
        found |= cue if words.search(text) else Cue(0)
    return found


def speaks_of_the_present(text: str) -> bool:
    return _PRESENT.search(text.lower()) is not None


def names_a_place(text: str) -> bool:
    return _PLACE.search(text) is not None


def sets_conventions(text: str) -> bool:
    """Whether it gives its own meaning to weeks, months or years."""
    return _CONVENTION.search(text.lower()) is not None


def is_about_markets(text: str) -> bool:
    return _MARKET.search(text.lower()) is not None


def repeats_a_request(text: str) -> bool:
    return _ELLIPSIS.search(text.lower()) is not None
