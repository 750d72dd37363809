"""Whether a request plainly gives a time as the value of a parameter. A repair needs this; a doubt does not.

There is no listing the ways to ask for another day, so the request must have a shape that leaves no room for one: a
single clause, with none of the small words that relate one thing to another, and the time where a "when" stands.
In the patterns, § stands for a day or period that was read, and ¤ for a time of day.
"""

import re

from toolmend.meaning.negation import DENYING, LACKING

_LONGEST = 300
_BREAK = re.compile(
    r"(?<!\b[dm][rs])[,.;:!?](?!\d)|[，。；：！？\n()（）—]| -+ "
    r"|\b(?:so|because|since|and(?= (?:then|i|we|it|they|you|also)\b))\b"
)
_SET_OFF = re.compile(r"[,，] ?((?:(?:from|on|for|in) )?§)(?=[,，.。]|$)")
"""A time between commas still belongs to the clause before it."""
_ASIDE = re.compile(
    # Courtesy
    r"(?:(?:hi|hello|hey|there|ok|okay|please|pls|thanks?|you|thx|cheers|great|good|morning|yes|sure|asap|quick"
    r"|question"
    r"|你好|您好|[请請][问問]?|麻[烦煩][你您]?了?|[谢謝多][谢謝][你您]?|好的?|嗯|在[吗嗎]|急)\W*)*"
    # A label with its code
    r"|(?:[a-z]+ ){0,3}#?[a-z-]*\d[a-z\d-]{3,}|[一-鿿]{0,5} ?[a-z-]*\d[a-z\d-]{3,}"
    # Which rows, or how to present them
    r"|(?:only|just|excluding|(?:sort|group|order|broken down)(?:ed)? by|by|per|as an?"
    r"|in batches of)(?: [a-z\d-]+){1,3}"
    r"|(?:[a-z-]+ ){1,2}only|(?:只[要看查]|[仅僅]|不要|不含|按|[导導]出?成)[一-鿿a-z]{1,8}"
)
_SEQUEL = re.compile(
    r"(?:,? (?:and|but)|[,.]) (?:[^§,.]{0,40}(?:\b(?:still|yet|no|nothing)\b|(?:has|have)n't)[^§,.]{0,40}"
    r"|(?:please|(?:can|could) you)(?: please)? (?:check|confirm|look into|help)(?: it| this| that)?)[.?!]?$"
    r"|[，,](?:[^§，]{0,6}(?:[还還仍]|一直|[现現]在)[^§，]{0,8}|(?:[请請]|[帮幫]我|麻[烦煩])(?:[确確][认認]|查|看)一?下?)$"
)
_HARMLESS = re.compile(
    r"\b(?:(?:more|less|fewer) than|over|under|above|below) [$€£]?\d|\bif (?:you can|you could|possible)\b|\bover(?= §)"
    r"|(?:'d|\bwould) like\b|\b(?:did|has|have|was|were)(?:n't| not)\b|\b(?:weather|be|look) like\b(?! §)|\bwhat time\b"
    r"|\bfirst(?:-\w+| class| response)|\bor(?= \w+ [^,.§]{2,40}§)|最[多少]|[早晚]班"
    r"|\b(?:check|confirm|find out|know|see|tell me) (?:if|whether)\b|日期(?=[改设設][成为為到]§)"
    r"|售[后後]|[前后後][台臺端]|前往|前[\d三五十]+(?![\d天日周週月年个個])|[早晚][餐饭飯会會]|推[广廣荐薦送]"
    r"|[删刪清解]除"
    r"|[占佔分]比|比[例赛賽]|[迟遲]到|[离離][职職]|能不能|是不是|[临臨][时時]|[错錯][误誤]"
    r"|(?:推[迟遲]|延期|挪)[到至](?=§)"
)
_RELATION = re.compile(
    # Prepositions, conjunctions and words of order and degree, of which a language has few.
    r"\b(?:after|ahead|before|behind|beyond|past|until|till|around|near|nearby|towards?|into|onto|outside|beside|along"
    r"|pre|post|ex|over|apart|aside|away|onwards?|among|via|including|counting|given"
    r"|but|or|nor|except|without|unless|if|whether|once|while|whenever|though|although|than|then|instead|rather"
    r"|like|why"
    r"|again|too|also|else|other|another|same|either|neither|both|more|less|extra|enough|almost|nearly"
    r"|early|soon|next|last|previous|prior|first|second|third|final|half|opening|closing"
    # Words about time itself, and about what comes before or after an event.
    r"|(?<!due )dates?|(?<=§ )\w+ time|period|range|window|predecessor|successor|counterpart|equivalent"
    r"|alternatives?|fallback|backups? for|re-?book\w*|miss(?:ed|ing)"
    r"|carry\w*|prorat\w+|cause[sd]?"
    r"|fallout|impact|effects?|reactions?|coverage|outcome|hangover|i'm|i am|we're)\b"
    r"|\b(?:mov|bring|put|go|roll|step|count|wind|work|carr)\w* [^§]{0,30}\b(?:up|down|back|forward|off)\b"
    r"|§ (?:up|down|back|forward|off|late)\b|\blate §|(?<=[a-z§] )when\b|(?<![a-z\d])[a-z]?[+-] ?\d\d?\b|[+±<>=]"
    r"|[前后後早晚先再又隔翌邻鄰临臨近挨靠距离離跨迟遲延推挪移避绕繞错錯比除另旁返夜宵若趁但或而太忙满滿掉宽寬扩擴缩縮]"
    r"|其[他它余餘]|[以之此额額]外|如果|要是|假如|的[话話]|等到|直到|回程|[上下][一个個]?[个個次期轮輪份]"
    r"|[时時]的|[过過]了?§"
    r"|日期|日子|§[^的]{0,5}[时時][间間]|[时時]候|替代|重[订訂新]|改[签簽期]|增量|[范範][围圍]|期[初末]"
    r"|[结結][转轉]|[起原]因|影[响響]|[为為]什|[备備][用选選]|多(?!少)|(?<!多)少|§[加减減]"
)
_NEGATION = re.compile(f"{DENYING}|非|{LACKING}[法空票位房]")
_FOREIGN = re.compile(r"[^\W\d_a-z一-鿿]")
_PLACING = r"(?:on|in|at|for|from|during|of|dated|due|between|throughout)"
_AS_A_WHEN = re.compile(
    rf"\b(?:{_PLACING}|the|my|our|your) §|\ban? § \w|§'s?(?!\w)|^§$|§ (?:i|we|at|what|who|which|how)\b"
    r"|[一-鿿] ?§|§ ?[一-鿿_]"
    r"|\b(?:move|reschedule|change|switch|set|push|postpone)\b.{0,80} to (?:the )?§"
)
_AS_AN_ADVERB = re.compile(rf"(?<!\bis )(?<!\bwas )(?<!\bto )§(?:$| (?:{_PLACING}|with|to|by|please|¤|_)(?!\w))")
_NESTED = re.compile(
    r"\b(?:for|of|from|in|on|to)\b[^.§]{0,80} of §|\w (?:for|of|from|to) (?:§'|the § \w)|§[^的]{0,40}的[^的]{0,40}的"
)
_OTHER_DAYS = re.compile(
    r"\b(?:[td] ?[+-] ?\d|rolls? over|cut.?off|lags?\b|filed under|(?:business|trading|reporting|hotel"
    r"|gas) da(?:y|te)\b"
    r"|(?:day|date)s? (?:before|after|earlier|later|behind|starts?|begins?|ends?|runs?)\b|i(?:'m| am) (?:now )?in\b"
    r"|(?:previous|prior|preceding|following|next) (?:day|morning|night))"
    r"|t[+-]\d|[前后後上]一[天日]|[次翌隔][日天]|[营營][业業]日|口[径徑]|[滞滯][后後]|日切|我(?:[现現]在|人)在"
)


def clauses(text: str) -> list[str]:
    """Those that say something, without greetings, reference numbers and plain filters."""
    pieces = (piece.strip() for piece in _BREAK.split(_SET_OFF.sub(r" \1", _lower(text))))
    return [piece for piece in pieces if not _ASIDE.fullmatch(piece)]


def is_plain(text: str, *, is_period: bool, is_relative: bool) -> bool:
    """A period that is named in words needs no preposition: "Q3 revenue"."""
    said = clauses(text)
    rest = without_harmless(_lower(text))
    if len(said) != 1 or len(text) > _LONGEST or _RELATION.search(rest) or _FOREIGN.search(rest):
        return False
    clause = without_harmless(said[0])
    if is_period:
        return "§" in clause and not re.search(f"(?:{_NEGATION.pattern}) ?§|§ (?:and|with|to) ", clause)
    is_placed = _AS_A_WHEN.search(clause) or (is_relative and _AS_AN_ADVERB.search(clause))
    return bool(is_placed) and not _NEGATION.search(clause) and not is_nested(clause)


def without_harmless(clause: str) -> str:
    """With _ for each idiom that only looks as if it related one thing to another."""
    return _HARMLESS.sub("_", clause)


def without_sequel(text: str) -> str:
    """Less a last clause that only says how things stand now: "…, and it still hasn't come"."""
    return _SEQUEL.sub("", _lower(text))


def is_nested(text: str) -> bool:
    """In "the return leg of tomorrow's trip", the day belongs to something other than what is asked for."""
    return _NESTED.search(_lower(text)) is not None


def redefines_days(text: str) -> bool:
    """Whether instructions, a description or an earlier turn may make one day stand for another."""
    return _OTHER_DAYS.search(_lower(text)) is not None


def _lower(text: str) -> str:
    return text.lower().replace("’", "'")
