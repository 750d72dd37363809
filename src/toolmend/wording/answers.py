"""Whether a message is a clear yes or no. One word that is not in these lists makes it neither."""

import re
import unicodedata
from collections.abc import Collection

from toolmend.core.approval import Answer

_FIRM = "yes|y|yep|yeah|yup|confirm|confirmed|i confirm|确认|確認|确定|確定|是|是的|对|對|没错|沒錯|我确认|我確認"
_YES = (
    "ok|okay|sure|alright|all right|approve|approved|i approve|agree|agreed|i agree|absolutely|definitely|certainly|"
    "of course|correct|that's right|that's correct|that is correct|sounds good|looks good|lgtm|go|go ahead|go for it|"
    "do it|do that|let's do it|please do|proceed|continue|run it|i'm sure|i am sure|👍|👌|✅|"
    "i want to proceed|i'd like to proceed|you can proceed|you may proceed|that's fine|fine by me|"
    "好|可以|行|同意|我同意|批准|没问题|沒問題|执行|執行|继续|繼續|当然|當然|就这样办|就这么办|确认无误|確認無誤"
)
_NO = (
    "no|n|nope|nah|don't|do not|dont|don't do it|do not do it|don't do that|stop|abort|never mind|nevermind|not now|"
    "not yet|deny|decline|reject|👎|❌|不|否|不是|不要|不用|不行|不好|不对|不對|不可以|不同意|不确认|不確認|"
    "不执行|不執行|不要执行|不要執行|别执行|別執行|不了|不要了|不用了|先不要|先别|算了|拒绝|拒絕|停止|别|別"
)
_COURTESY = "please|pls|thanks|thank you|thx|it|and|now|请|請|谢谢|謝謝|麻烦了|的|吧|啊|呀|哦|嗯|滴|它"
_VERBS = {
    "cancel": "取消",
    "delete": "删除|刪除",
    "remove": "移除",
    "send": "发送|發送",
    "pay": "支付|付款",
    "refund": "退款",
    "transfer": "转账|轉賬",
    "book": "预订|預訂",
    "submit": "提交",
    "publish": "发布|發佈",
}
_SENSE = {
    word: sense
    for sense, words in {"firm": _FIRM, "yes": _YES, "no": _NO, "": _COURTESY}.items()
    for word in words.split("|")
} | {word: verb for verb, words in _VERBS.items() for word in (verb, *words.split("|"))}
_WORD = re.compile(
    "|".join(rf"(?<![a-z]){word}(?![a-z])" if word.isascii() else word for word in sorted(_SENSE, key=len)[::-1])
)
_MARKS = re.compile(r"""[\s,!;、.。"'“”「」*\ufe0f🙂😊🙏\U0001f3fb-\U0001f3ff]*~*""")
# Made of the words of a yes, but none.
_LOOKALIKE = re.compile(
    # A request to correct it or to check it, and a polite refusal.
    r"correct (?:it|now|and|(?:please|pls)\W*$)|(?:please|pls) correct"
    r"|^\W*(?:please|pls|[请請])\W*(?:confirm|[确確])|^\W*that's fine\W+th"
    # After a statement, unlike a command, these particles ask or wonder.
    r"|[的a-z]吧|(?:[对對是]|没错|沒錯|可以|问题|問題|[确確]定|无误|無誤)(?!的)\w*吧|(?:[对對是]|[确確]定)哦"
    # A sentence that trails off, or is broken off.
    r"|[,;、.。]\s*[,;、.。]|\band\W*$|[,;、]$"
)
_UNDOING = frozenset(
    """cancel delete remove undo un revert reverse rollback restore recall retract revoke void withdraw reject deny
    decline refuse dispute stop abort halt block hold pause suspend skip disable discard""".split()
)
_LONGEST = 80


def read_answer(text: str, name: Collection[str] = ()) -> Answer:
    """`name` has the words of the tool's name: "yes, cancel it" approves `cancel_order`, and no other tool."""
    if len(text := text.strip()) > _LONGEST:
        return "other"
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    if _LOOKALIKE.search(text) or not _MARKS.fullmatch(_WORD.sub(" ", text)):
        return "other"
    senses = {_SENSE[word] for word in _WORD.findall(text)} - {""}
    if "firm" in senses:
        senses -= _action_of(name)
    if senses and senses <= {"firm", "yes"}:
        return "yes"
    return "no" if senses == {"no"} else "other"


def _action_of(name: Collection[str]) -> set[str]:
    """A verb that undoes has the others for its object: "yes, refund it" asks for the opposite of `cancel_refund`."""
    if undoing := _UNDOING.intersection(name):
        return set(undoing) if len(undoing) == 1 else set()
    return (_VERBS.keys() & name) - ({"pay", "transfer", "book"} if "refund" in name else set())
