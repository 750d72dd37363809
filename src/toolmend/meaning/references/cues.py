"""Signs in the words around a reference that it does not simply mean the obvious row."""

import re
from collections.abc import Callable, Sequence

from toolmend.core.patterns import LazyPattern
from toolmend.meaning.negation import DENYING, LEAVING_OUT, REJECTING
from toolmend.meaning.references.phrases import PHRASES, Phrase

_CLAUSE = LazyPattern(r"[^,.;:!?\n，。；：！？]+")
_ASSENT = LazyPattern(
    r"""(?:\W|\b(?:ok|okay|yes|yeah|yep|sure|great|good|fine|nice|cool|perfect|right|alright|correct|thanks?|you|please|a|lot
    |very|much|so|well|now|then|and|also|that|this|it|s|is|sounds?|seems?|looks?|works?|would|will|be|to|for|me|go|ahead|do|hi
    |i|see|got|like|hmm)\b|[好的是对對嗯行吧啊呀哦了那很]|可以|[谢謝]+|不[错錯]|[没沒][问問][题題]|明白|知道|[确確][认認定]|[请請][问問]?)*+""",
    re.IGNORECASE | re.VERBOSE,
)
_REORDERS = LazyPattern(
    r"\b(?:sort|order(?:ed)? by|rank|revers|filter|alphabet"
    r"|(?!interest|latest|request|suggest|guest|test|rest)\w+est\b|most|least)"
    r"|排[序列]|[倒逆]序|按|[筛篩][选選]|最(?![后後近好])",
    re.IGNORECASE,
)
_LOOKS_ELSEWHERE = LazyPattern(
    rf"(?!no\.|(?<=[是要能])不|不[错錯]|不好意思)(?:{DENYING}|{LEAVING_OUT})"
    r"|\b(?:but|besides|other|others|another|rest|remaining"
    r"|after|before|above|below|next|previous"
    r"|keep|leave|(?<!d )like|similar|than|instead of|same|all|every\w*"
    r"|both|two|three|page|from the (?:end|bottom)|backwards?|starting|beginning|onwards?|up to|through)\b"
    r"|[从從往起]|[开開]始|倒[着著]|反[过過]来"
    r"|[除另余餘留换換]|其[他它]|剩|以外|之外|[跳略][过過]|[类類]似|一[样樣]|全部|所有|都|[页頁]|[上下]一",
    re.IGNORECASE,
)
_ASKS_MORE = LazyPattern(
    r"\b(?:(?<=\w )and|also|plus|then|or|compar\w+|versus|vs)\b|[&和跟与與及或比再]|[还還]有|然[后後]|[顺順]便",
    re.IGNORECASE,
)
_REMARK = LazyPattern(
    r"\b(?:is|was|has|looks|seems|came|already)\b|[没沒][问問][题題]|已[经經]?|是|了|可以|不[错錯]", re.IGNORECASE
)
_GOES_TO = LazyPattern(
    r"\b(?:(?:go|going|fly\w*|head\w*|travel\w*|mov\w+|driv\w+|trip|off|be|am|m|live|stay\w*) (?:to|in)|visit\w*)"
    r" (?!there\b)(.+)"
    r"|[去到在飞飛回往](?![那这這当當])(\w+)[那这這当當]",
    re.IGNORECASE,
)
_DENIES = LazyPattern(
    rf"{REJECTING}|\b(?:else\w*|other|(?:is|are) there|there(?:['’]s| is| are))\b|不去|[别別]的", re.IGNORECASE
)
_SHORT_REQUEST = 200


def reorders(text: str) -> bool:
    return bool(_REORDERS.search(text))


def points_elsewhere(request: str, said: Phrase) -> bool:
    """Whether a phrase is a mere landmark, as in "the one after the second", or an aside before the real request."""
    rest = request.replace(said.words, " ")
    if said.narrowed or _LOOKS_ELSEWHERE.search(rest) or reorders(rest):
        return True
    own, others = _clauses(request, said)
    return bool(others and _REMARK.search(own))


def asks_more(request: str, said: Phrase) -> bool:
    """Whether a request may be about other rows as well."""
    own, others = _clauses(request, said)
    return len(request) > _SHORT_REQUEST or bool(_ASKS_MORE.search(request) or (others and not _ASSENT.fullmatch(own)))


def brings_more(text: str, is_known: Callable[[str], bool]) -> bool:
    """Whether a user's message does more than agree, point, and name what is known."""
    for clause in _CLAUSE.findall(text):
        if _ASSENT.fullmatch(clause):
            continue
        phrases, going = PHRASES[clause], _GOES_TO.search(clause)
        # Beside "there", a count or a "next" is about the day or the party, not about the place.
        if any(one.kind == "place" for one in phrases):
            phrases = phrases if not _DENIES.search(clause) else ()
        elif _turns_away(clause, phrases):
            return True
        if (going and not is_known(going[1] or going[2])) or not (phrases or is_known(clause)):
            return True
    return False


def _turns_away(clause: str, phrases: Sequence[Phrase]) -> bool:
    if not phrases:
        return bool(_LOOKS_ELSEWHERE.search(clause))
    return any(one.rank or points_elsewhere(clause, one) for one in phrases)


def _clauses(request: str, said: Phrase) -> tuple[str, list[str]]:
    """The rest of the phrase's own clause, and the other clauses that neither agree nor point back."""
    clauses = _CLAUSE.findall(request.replace(said.words, "\0"))
    own = next((clause for clause in clauses if "\0" in clause), "")
    others = [one for one in clauses if one is not own and not _ASSENT.fullmatch(one) and not PHRASES[one]]
    return own.replace("\0", " "), others
