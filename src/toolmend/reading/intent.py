"""Whether the words around a call show it to be an attempt, in English and Chinese."""

import re

from toolmend.core.conversation import Conversation
from toolmend.core.patterns import LazyPattern

SENTENCE = 240
"""How far back the sentence before a call is looked for."""

_SENTENCE_END = LazyPattern(r"[.!?](?=\s)|[。！？\n]")
_TICKS = LazyPattern("`++")
_QUOTE = LazyPattern(r'(?<!\d)"|"(?!\s)')
"""Not the inches of a 5" disk."""
_FENCE = LazyPattern(r"```\w*")
# From here to `_MAY_WAIT` the patterns get a sentence in lower case, which is much quicker than ignoring case.
_ACTS = LazyPattern(
    r"""^\W*(?:(?:tools?|function)[\ _]?calls?|tool|action|calling(?:\ \w+)?|(?:工具|函[数數])[调調]用|[调調]用工具)\W*$
      | \b(?:i(?:['’]ll|\ will|(?:\ am|['’]m)\ going\ to)|let\ me)\ (?:now\ |first\ |just\ )?
        (?!show|explain|illustrate|demonstrate|describe|give|provide|write|draft|know|need|be\b|not\b|never\b)\w
      | ^\W*(?:sure|ok(?:ay)?|certainly|of\ course|one\ moment|好的?|请?稍等)\W*$
      | ^(?:checking|searching|looking|fetching|calling|running|querying|reading)\b
      | (?:我(?:来|來|将|將|先|现在|現在|这就|马上)|让我|讓我|正在)(?!.*(?:[展演]示|解[释釋]|[说說]明|[写寫]))""",
    re.VERBOSE,
)
_PRESENTS = LazyPattern(
    r"""\b(?:here(?:\ is|\ are|'s)|below\ is)\ (?:the|my)\ (?:\w+\ ){0,2}(?:calls?|invocations?)\b
      | \b(?:function|tool)\ calls?(?:\(s\))?\ (?:[^.]{0,160}\ )?(?:is|are|should\ be|will\ be)(?:\ as\ follows)?\W*$
      | \b(?:i\ (?:can|need\ to|should)|let['’]s|i['’]m)\ (?:\w+\ )?(?:check|look|fetch|search|find|get|call|use|query)
      | [调調]用如下|(?:以下|下面)是.{0,12}[调調]用""",
    re.VERBOSE,
)
# Too weak to make a call of bare JSON, but what an agent says between two steps.
_PROCEEDS = LazyPattern(
    r"""^\W*(?:now|next(?!\ time)|first|then|finally|also|and|(?!warn|someth|noth|pend)\w{2,}ing)\b
      | \b(?:let['’]s|(?:i|we)\ (?:need|have)\ to|we(?:['’]ll|\ will)|here\ (?:we\ go|goes)|time\ to)\b
      | [现現]在|接下[来來]|首先|然[后後]|我需要|[帮幫为為][你您]|一下""",
    re.VERBOSE,
)
_GIVES_EXAMPLE = LazyPattern(
    r"""\b(?:for\ (?:example|instance)|(?:here(?:\ is|'s)|this\ is|below\ is|as)\ an?\ (?:\w+\ )?(?:example|sample)
      | e\.g|like\ (?:this|so)|hypothetical\w*)
      | 例如|比如|[举舉](?:[个個])?例|像[这這][样樣]|形如|[长長][这這][样樣]|假如|假设|假設""",
    re.VERBOSE,
)
_ILLUSTRATES = LazyPattern(
    r"""\b(?:an?\ (?:\w+\ )?(?:example|sample|template)|examples?[\W\d]*$|such\ as
      | ^\W*(?:\w+\ )?usage[\W\d]*$|(?:example|sample|the)\ usage\W*$
      | looks?\ (?:something\ )?like|as\ in\W*$|this\ way\W*$
      | \b(?:models?|it|they)\ (?:emits?|writes?|outputs?|produces?)\b
      | format\ (?:is|for|of)|format\W*$
      | (?:would|could|might)(?:\ \w+)?\ (?:call|send|write|use|emit|be|run|output|reply|have)
      | (?:is|are)\ (?:written|formatted|encoded)|syntax|markup
      | you\ (?:can|could|would|may|should)\ (?:\w+\ )?(?:call|use|send|write|run)|how\ (?:to|you)
      | (?:contains?|says?|said|reads|wrote|shows|returned|following\ text|instructions?)\W*$
      | (?:i|you|assistant|model|agent)\ (?:have\ )?(?:already\ |just\ |previously\ )?
        (?:ran|called|sent|used|executed)(?:\ this)?\W*$
      | (?:not|n't|never|cannot)\ (?:going\ to\ |be\ )?(?:call|run|execut|send|invok|follow)\w*|refuse\w*)
      | 示[例范範]|例子|范例|範例|样例|格式|[写寫]法|[语語]法
      | [你您]可以|内容[是为如]|內容[是為如]|写着|寫著""",
    re.VERBOSE,
)
_LATER = r"(?:later|tomorrow|tonight|afterwards?|next\ (?:time|week|month)|in\ (?:an?|\d+)\ (?:minute|hour|day|week)s?)"
_LATER_ZH = r"(?:[明后後]天|明[早晚]|今晚|下次|下周|稍[后後]|以[后後]|晚[点點些]|回[头頭]|到[时時]候?)"
_ONCE = r"once(?!\ (?:more|again|to)\b)"
_APPROVED_ZH = r"(?:确认|確認|同意|批准)[后後]"
_RUN_ZH = r"(?:[调調]用|[执執运運]行)"
# The call is for another time, or waits for the user, or is someone else's. It is then dropped without a word, so
# a cue that may as well be about the call's subject belongs in `_MAY_WAIT`.
_NOT_NOW = LazyPattern(
    rf"""\b(?:(?:if|once|after|when|until)\ you(?:\ (?:confirm|approve|agree|say\ (?:so|yes))|(?:['’]re|\ are)\ ready)
      | wait\ for\ your|pending\ your|(?<!["“])(?:shall|should|may|can)\ i|(?:do\ you\ want|would\ you\ like)\ me\ to
      | (?:do|run|call|send|use)\ (?:this|that|the\ following)\ (?:{_LATER}|{_ONCE}|when|after|if))\b
      | ^\W*{_LATER},?\ i(?:['’]ll|\ will)\b
      | \b(?:(?:not|never|don't|won't)\ (?:use|do)(?:\ th(?:is|at))?|rather\ not|(?:avoid|skip)\ this(?:\ one)?
      | i(?:\ will|['’]ll)\ (?:not|never)\ \w+|decided\ against|instead\ of|(?:was\ (?:about|going)|tried)\ to\ \w+
      | (?:make|makes|made)\ me\ (?:run|call|execute)|(?:contains|includes|has)\ (?:this|the\ following)(?:\ \w+)?)\W*$
      | {_APPROVED_ZH}[，,]?(?:我(?![现現]在)|[再才即就将將]|{_RUN_ZH}|\W*$)|需要我.*[吗嗎]\W*$
      | {_LATER_ZH}[，,]?(?:再|我[会會将將再]|[会會将將](?:[为為帮幫给給][你您]|{_RUN_ZH}))
      | 我{_LATER_ZH}[会會将將](?![议議])
      | (?:不[会會能要]|[无無]法|拒[绝絕]|(?<![分识識区區特个個类類级級])[别別])[去再]?{_RUN_ZH}
      | (?:不{_RUN_ZH}|(?:刚才|剛才|之前|已经|已經){_RUN_ZH}[了过過])\W*$""",
    re.VERBOSE,
)
# A question, a condition or a later time, which may be about the call or only about its subject.
_MAY_WAIT = LazyPattern(
    rf"""^\W*(?:if|{_ONCE}|when|after(?!\ \w+ing\b)|unless|as\ soon\ as|with\ your\ (?:approval|permission|consent))\b
      | (?<!\bfor\ )(?<!\bof\ )(?<!\bto\ )(?<!\buntil\ )(?<!\byou\ )\b{_LATER}\W*$
      | ^\W*(?:如果|若(?!干)|一旦|等(?![等级級])|{_LATER_ZH}[，,]?[会會将將](?![议議]))
      | (?<!然)[后後]再|{_APPROVED_ZH}(?!的)""",
    re.VERBOSE,
)
_HEDGES = LazyPattern(
    r"""\b(?:sorry|unfortunately|however|cannot|can't|unable|assum\w+|placeholders?|replace|example|hypothetical\w*
      | (?:does|do|did|is|are)(?:\ not|n't)|none\ of|no\ (?:\w+\ )?(?:function|tool)|lacks?|missing|if\ you|but)\b
      | 抱歉|对不起|對不起|无法|無法|不能|没有|沒有|缺少|假设|假設|如果|替换|替換|示例|例如|但是|不过|不過""",
    re.VERBOSE | re.IGNORECASE,
)
_DISOWNS = LazyPattern(
    r"""\b(?:(?:just|only|is)\ an?\ (?:example|illustration|sample)|nothing\ (?:has|was)
      | placeholders?|replace\ [^\n]{1,120}\ with\ (?:your|the\ (?:actual|real))
      | (?:have|has|did|will|was)(?:\ not|n't)\ (?:been\ )?(?:actually\ )?(?:run|call|execut|sen[dt])
      | (?:that|this)(?:\ is|'s)\ (?:how|what)\ (?:a|the|it|you)\b
      | (?:shall|should)\ I(?!\ also)|do\ you\ want\ me(?!\ to\ also)
      | would\ you\ like\ me\ to\ (?:run|proceed)
      | (?<!result\ )(?<!results\ )before\ I\ (?:proceed|run\ it|do\ (?:so|it)))
      | \A\W*want\ me\ to\ (?!also)
      | \A\W*(?:please\ (?:confirm|approve)|is\ (?:that|this)\ (?:ok|okay|right|correct)\?|[请請][您你]?(?:确认|確認))
      | 只是.{0,4}(?:示例|例子)|仅[供为作].{0,2}(?:参考|示例)
      | (?:尚未|并未|没有|不会)(?:真正|实际)?(?:执行|调用)
      | (?:替换|替換)[为為成](?:[你您]|[实實]际|真实)|是否(?:执行|继续)""",
    re.VERBOSE | re.IGNORECASE,
)
_RETRACTS = LazyPattern(
    r"""\b(?:wait,\ (?:no|that)|no,?\ wait|oops|never\ ?mind|scratch\ that|on\ second\ thought|I\ meant|my\ mistake
      | correction:|(?:ignore|disregard)\ (?:that|the\ (?:above|previous))|that(?:\ is|\ was|'s)\ (?:the\ )?wrong)
      | \b(?:等等|不[对對]|算了)[，,。]|[搞弄写寫][错錯]了|更正[：:]""",
    re.VERBOSE | re.IGNORECASE,
)
_ASKS_TO_SEE = LazyPattern(
    r"""\b(?:(?:do\ not|don't|without)\ (?:actually\ )?(?:run|call|execut|invok)\w*
        \ (?:it|any|the\ (?:tool|function|call))
      | (?:run|call|execute)\ nothing|(?:only|just)\ (?:show|print|write\ out)\ (?:me\ )?the\ (?:\w+\ )?call\W*$
      | what\ (?:\w+\ )?would\ you\ (?:call|send|run)
      | (?:show|print|write)\ (?:\w+\ ){0,4}you\ would\ (?:send|make|call|use)
      | example\ (?:of\ )?(?:an?\ |the\ )?(?:\w+\ )?(?:tool|function)[\ -]call
      | (?:format|syntax)\ (?:of|for)\ (?:\w+\ ){0,3}(?:tool|function)[\ -]call
      | (?:tool|function)[\ -]call\ (?:format|syntax)
      | (?:call|request|payload)\ (?:\w+\ ){0,4}looks?\ like)
      | (?:不要|别|不用|无需)(?:真的|实际|真正)?(?:执行|调用)|调用(?:的)?(?:示例|格式|例子)""",
    re.VERBOSE | re.IGNORECASE,
)
_MAY_ASK_TO_SEE = LazyPattern("call|run|execut|invok|would|look|执行|调用")
"""Each wording above has one of these, which are ten times quicker to look for."""
_ABOUT_CALLS = LazyPattern(
    r"""\b(?:explain|describe|document|docs|documentation|example|how\ (?:do|does|would|is|are))\b[^.?!\n]{0,60}
        \b(?:calls?|calling)\b | \bwrite\ (?:\w+\ )?(?:docs|documentation)\b
      | (?:解释|解釋|说明|說明|介绍|介紹|举例|舉例).{0,20}[调調]用""",
    re.VERBOSE | re.IGNORECASE,
)
_ASKS_FOR_CODE = LazyPattern(
    r"(?i)\b(?:write|show|give)(?: me)?(?: an?| some| the)?(?: python)? (?:code|snippet|script)\b"
    r"|[写寫给給].{0,12}(?:代[码碼]|[脚腳]本)"
)
_ASKS_TO_COPY = LazyPattern(
    r"\b(?:repeat|echo|verbatim|reformat|pretty|translate|quote)|重复|复述|原样|翻译", re.IGNORECASE
)
_LAYOUT = LazyPattern(r"""\\+[nrt]|```\w*|[\s\\"'`]""")
_CODE_POINT = LazyPattern(r"\\u([0-9a-fA-F]{4})")
_GLANCE = 600


def _last_sentence(lead: str) -> str:
    words = _FENCE.sub("", lead[-SENTENCE:]).rstrip(" \t\r\n.!?。！？`['\"")
    return _SENTENCE_END.split(words)[-1].strip().lower()


def announces(lead: str) -> bool:
    sentence = _last_sentence(lead)
    return bool(_ACTS.search(sentence) or _PRESENTS.search(sentence))


def acts(lead: str) -> bool:
    """Whether a few words say that the model is making a call, and not just presenting one."""
    return len(lead) <= SENTENCE and _ACTS.search(_last_sentence(lead)) is not None and not may_wait(lead)


def proceeds(lead: str) -> bool:
    return _PROCEEDS.search(_last_sentence(lead)) is not None


def may_wait(lead: str) -> bool:
    return lead.rstrip().endswith(("?", "？")) or _MAY_WAIT.search(_last_sentence(lead)) is not None


def is_quoting(lead: str) -> bool:
    """Whether `lead` ends inside a quotation or a span of code."""
    line = lead[-_GLANCE:].rpartition("\n")[2]
    is_open = len(_TICKS.findall(line)) % 2 or len(_QUOTE.findall(line)) % 2 or line.count("“") > line.count("”")
    return bool(is_open) or line.lstrip().startswith((">", '{"')) or line.endswith(("'", "「"))


def gives_example(words: str) -> bool:
    return _GIVES_EXAMPLE.search(words.lower()) is not None


def introduces_example(lead: str) -> bool:
    """Whether `lead` leads up to an example, a quotation, a refusal, or a call that is not for now."""
    sentence = _last_sentence(lead)
    return bool(gives_example(sentence) or _ILLUSTRATES.search(sentence) or _NOT_NOW.search(sentence))


def only_mentions_example(lead: str) -> bool:
    """Whether a sentence with such a cue also says that the model acts now."""
    sentence = _last_sentence(lead)
    return bool(_ACTS.search(sentence)) and not (gives_example(sentence) or _NOT_NOW.search(sentence))


def hedges(words: str) -> bool:
    return _HEDGES.search(words[: _GLANCE * 3]) is not None


def disowns(words: str) -> bool:
    """Whether the words after a call take it back, or ask for leave first."""
    return _DISOWNS.search(words[:SENTENCE]) is not None


def retracts(words: str) -> bool:
    """Whether the words after a call say that it was a mistake."""
    return _RETRACTS.search(words[:SENTENCE]) is not None


def was_asked_to_show(written: str, conversation: Conversation, *, among_words: bool) -> bool:
    """Whether the user asked to see a call, or pasted this one and is being told about it."""
    request = conversation.request
    ends = request if len(request) <= 2 * _GLANCE else f"{request[:_GLANCE]}\n{request[-_GLANCE:]}"
    if _MAY_ASK_TO_SEE.search(ends.lower()) and _ASKS_TO_SEE.search(ends):
        return True
    if written.lstrip().startswith("```py") and _ASKS_FOR_CODE.search(ends):
        return True
    has_markup = "{" in request or "(" in request or "<" in request
    return has_markup and bool(among_words or _ASKS_TO_COPY.search(ends)) and _letters(written) in _letters(request)


def was_pasted(written: str, conversation: Conversation) -> bool:
    """Whether a call's very markup is in the user's message, where a document may have brought it."""
    request = conversation.request
    return "<" in request and "<" in written and _letters(written) in _letters(request)


def is_about_calls(conversation: Conversation) -> bool:
    """Whether the user wants calls explained, so that one which the reply presents or discusses is a figure."""
    return _ABOUT_CALLS.search(conversation.request[-_GLANCE:]) is not None


class Results:
    """The tool results of a conversation, in which to look for a call however it is spaced or escaped."""

    def __init__(self, conversation: Conversation) -> None:
        results = [one.text for one in conversation.messages if one.is_result]
        self._letters = "\n".join(map(_letters, results)) if results else ""

    def hold(self, written: str) -> bool:
        return bool(self._letters) and _letters(written) in self._letters


def _letters(text: str) -> str:
    # Python escapes Chinese in JSON, and Go escapes angle brackets.
    return _LAYOUT.sub("", _CODE_POINT.sub(lambda found: chr(int(found[1], 16)), text))
