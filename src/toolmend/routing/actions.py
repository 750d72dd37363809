"""What kind of thing a request or a tool does.

"Which orders were cancelled?" has every word of `cancel_order`, and must never be routed to it.
"""

import re
from enum import IntFlag
from itertools import takewhile

from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.routing.lexicon import STOP_WORDS
from toolmend.text.words import words_of


class Action(IntFlag):
    LOOK = 1
    MAKE = 2
    CHANGE = 4
    UNDO = 8
    NO_WRITE = 16
    """The whole request forbids something, or asks about what has happened."""


_VERBS = {
    Action.LOOK: """get show list view display retrieve fetch read see tell search find lookup look query check count
        describe browse 查 看 搜 找 列出 显示 获取 哪 多少 怎么样""",
    Action.MAKE: """create add insert make book reserve buy purchase send pay refund transfer submit write
        enable activate lock subscribe restore 开启 启用 锁定 恢复
        创建 新建 添加 新增 预订 预约 购买 下单 发送 支付 付款 退款 转账 提交 写入""",
    Action.CHANGE: """update set modify edit change rename move reschedule replace
        修改 更新 更改 改成 改为 编辑 设置 移动 重命名""",
    Action.UNDO: """delete remove cancel revoke erase purge wipe destroy terminate
        disable deactivate unlock unblock unsubscribe uninstall 关闭 关掉 禁用 停用 解锁 解除 退订
        删 移除 取消 撤销 撤回 作废 清空 清除 注销""",
}
_ACTIONS = {verb: int(action) for action, verbs in _VERBS.items() for verb in verbs.split()}
# Too often nouns or adjectives to be sought in a request, but at the start of a name they make a write.
_WRITES = frozenset(
    """restart reboot reset clear close reopen merge assign approve reject deploy publish kill stop drop ban block
    archive upload install invite withdraw""".split()
)
_ENGLISH = frozenset(filter(str.isascii, _ACTIONS))
_CHINESE = "|".join(verb for verb in _ACTIONS if not verb.isascii())
_STATE = LazyPattern(rf"(?:已经?|被|未|(?<=取消|撤销|解除))(?:{_CHINESE})[除掉]?|(?:{_CHINESE})[除掉]?[了过]?的")
_NO_WRITE = LazyPattern(
    r"(?:please )?(?:(?:do ?n['’o]?t|never)(?! forget| mind| you)|who|why(?! not| don)|did|was|were|how do i)\b"
    r"(?:(?! but | just )[^,;.?!])*+\W*$"
)
_CHINESE_NO_WRITE = LazyPattern(
    r"(?:请|先|千万)?(?:别(?![忘人的墅])|不[要用](?![忘了])|谁|为什么(?!不))[^，,；;。]*+\W*$"
    r"|[^帮把能]*[了过](?:吗|没有?)\W*$"
)
_REFUSAL = LazyPattern(
    rf"(?:不要|不用|不想|不是|[先暂时]不|没[让叫][你您]|无需|(?<![分特识类级区个性告])别)(?:{_CHINESE})[除掉]?"
)
_ENGLISH_REFUSAL = LazyPattern(r"(?:n['’]?t|\b[Nn]ot|\b[Nn]ever) (?:(?:want|need) to )?([a-z]+)")
_CHINESE_VERB = LazyPattern(_CHINESE)
_QUESTION_WORDS = frozenset("what which where when who whose why is are was were did has".split())
_OPENINGS = _QUESTION_WORDS.union("please do don dont never how".split())
_DETERMINERS = frozenset("a an the my our your this that any of".split())
_IDIOM_VERBS = frozenset({"get", "tell", "check"})
_UNDOING_WORDS = frozenset({"off", "stop", "undo", "reverse"})
_TELLING = _IDIOM_VERBS | _UNDOING_WORDS
_IDIOM = LazyPattern(r"get (?:an?|me an?|rid)\b|tell (?!me|us)|check (?:in|out)\b")
_UNDOING = LazyPattern(r"\b(?:turn|switch) ((?:\w+ ){0,3})off\b|^(?:stop(?= \w+ing )|undo|reverse(?= the| my))")
_LETTERS_ONLY = re.sub(rb"[^a-z]", b" ", bytes(range(256)))

ALTERING = frozenset(map(int, (Action.CHANGE, Action.UNDO, Action.CHANGE | Action.UNDO)))
"""What a request asks for when it only alters something that exists."""
_ALTER = "|".join(verb for verb, action in _ACTIONS.items() if action in ALTERING)
_TARGET = LazyPattern(rf"\b(?:{_ALTER}) (?:all )?(?:(?:{'|'.join(_DETERMINERS)}) )?+((?:[a-z]+\b ?){{0,4}})")
# After 改成 comes a value, and 好了 or 不要了 is no thing.
_CHINESE_TARGET = LazyPattern(
    rf"把(\w{{1,20}}?)(?:{_ALTER})|(?![a-z]|改[成为])(?:{_ALTER})[除掉]?+(?![好不就算的])(\w{{0,20}})"
)
_POINTER = LazyPattern(r"\bones?$|(?:它们?|[这那一二两三四五六七八九十几\d][个些笔条单项])[给都]?[了吧]?$")

# What a tool does, then what it may be asked for: booking starts with a search, and "remove a tag" may be an update.
_SERVES: dict[int, Action] = {
    Action.LOOK: Action.LOOK | Action.MAKE | Action.NO_WRITE,
    Action.MAKE: Action.MAKE | Action.CHANGE,
    Action.CHANGE: Action.MAKE | Action.CHANGE | Action.UNDO,
    Action.UNDO: Action.UNDO,
}


def without_refusals(text: str) -> str:
    """`text` less the actions that it rules out, as in "don't cancel it"."""
    if "nt " in text or "'t " in text or "’t " in text or "ot " in text or "ever " in text:
        text = _ENGLISH_REFUSAL.sub(lambda found: " " if found[1] in _ACTIONS else found[0], text)
    return text if text.isascii() else _REFUSAL.sub(" ", text)


def wants_no_write(text: str) -> bool:
    """Whatever its verb, one clause like "don't restart it" or "who restarted it?" orders nothing."""
    return bool(_NO_WRITE.match(text.lower()) or (not text.isascii() and _CHINESE_NO_WRITE.match(text)))


def asked_for(text: str) -> int:
    """The `Action`s in a request. "My refund", "cancelled" and 已取消 name things and states, and ask for nothing."""
    if not (is_ascii := text.isascii()) and _CHINESE_NO_WRITE.match(text):
        return int(Action.NO_WRITE)
    words = _words_in(lower := text.lower())
    if not _TELLING.isdisjoint(words):
        lower = lower if _UNDOING_WORDS.isdisjoint(words) else _UNDOING.sub(r"cancel \1", lower)
        words = _words_in(_IDIOM.sub("a ", lower))
    asked = 0
    if words and words[0] in _OPENINGS:
        if _NO_WRITE.match(lower):
            return int(Action.NO_WRITE)
        asked = 1 if words[0] in _QUESTION_WORDS else 0
    for verb in _ENGLISH.intersection(words):
        at = words.index(verb)
        if at == 0 or words[at - 1] not in _DETERMINERS:
            asked |= _ACTIONS[verb]
    if not is_ascii:
        for verb in _CHINESE_VERB.findall(_STATE.sub(" ", text)):
            asked |= _ACTIONS[verb]
    return asked


def target_of(text: str) -> str:
    """The thing in "cancel my gym membership", 取消健身卡 or 把健身卡取消. "The second one" and 那笔 name none."""
    found = _TARGET.search(text.lower()) or _CHINESE_TARGET.search(text)
    words = "".join(found.groups("")).split() if found else []
    target = " ".join(takewhile(lambda word: word not in STOP_WORDS, words))
    return "" if _POINTER.search(target) else target


def served_by(name: str, effect: Effect | None = None) -> int:
    """The `Action`s that a request may ask for when this tool is the right one. Its name's first verb says which."""
    if effect is Effect.READ:
        return int(_SERVES[Action.LOOK])
    words = words_of(name)
    if verbs := [word for word in words if word in _ACTIONS] or _CHINESE_VERB.findall(name):
        return int(_SERVES[_ACTIONS[verbs[0]]])
    return ~int(Action.NO_WRITE) if effect or not _WRITES.isdisjoint(words[:1]) else -1


def _words_in(text: str) -> list[str]:
    return text.encode("ascii", "replace").translate(_LETTERS_ONLY).decode().split()
