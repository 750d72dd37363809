"""Whether a message plainly orders a write.

A question, a condition, a report or a sum fills the parameters as well as an order would, and there is no listing the
ways to say those. So the test is the other way round: the message has the tool's verb, and besides that only values,
the tool's own words, and words that are known to change nothing.
"""

import re
from collections.abc import Iterable, Sequence

from toolmend.core.policy import Effect
from toolmend.routing.actions import Action, asked_for, served_by
from toolmend.routing.lexicon import STOP_WORDS
from toolmend.schema.toolset import Offer
from toolmend.text.identifiers import THINGS
from toolmend.text.words import words_of
from toolmend.understanding.draft import Draft
from toolmend.understanding.fields import Field
from toolmend.understanding.records import Entity
from toolmend.understanding.units import is_at_odds, units_named

_SYNONYMS = [
    row.split()
    for row in (
        "create add make 创建 新建 添加 新增",
        "update change modify edit set 修改 更新 更改 设置 改 设",
        "delete remove 删除 移除 删",
        "book reserve 预订 预约 预定 订(?!单)",
        "send 发送 发(?![票货])",
        "transfer 转账 转",
        "refund 退款 退(?![货房])",
        "cancel 取消",
    )
]
_COMPUTING = frozenset("calculate calc compute convert estimate predict solve analyze analyse".split())
_POLITE_QUESTION = re.compile(
    r"\b(?:can|could|would|will) you\b([^?]*)\??|(?:能不能|能否|可不可以|可以|能)(?=帮|给我)([^?？吗]*)吗?[?？]?"
)
_COURTESY = re.compile(
    r"\b(?:(?:i|we)(?: want| need| would like|['’]d like)(?: you)?(?: to| an?)?|help me(?: to)?|go ahead and|let['’]s"
    r"|please|pls|kindly|thanks|thank you|hi|hello|hey|ok|okay|yes|just|(?:right )?now|for me(?! and))\b|['’]s\b"
    r"|[请請]|麻烦你?|[帮给替]我|帮忙|我(?:想要?|需?要)|谢谢|[你您]好|好的|一下|马上|立即|吧"
)
_LINKS = frozenset("a an the my our this to into of for on at with as and id number called named".split())
_CHINESE_LINKS = re.compile("我的|一?[个笔]|这|编号|[把将给为到至成的和号掉]")
_VALUE = "\0"
_TOKEN = re.compile(rf"[a-z]+|[^\s,.!:;=()，。！：；、（）{_VALUE}-]")
_SENTENCE_END = re.compile(r"\. |[。\n]")
_CHINESE_RUN = re.compile(r"[\u3400-\u9fff]+")
_CHINESE_MOOD = re.compile("[不未没别否已了]")
_TURNED_OFF = re.compile(r"(?:\b(?:no|without) |不需?[要用含]|无需)$")
_BECOMES = re.compile(r"(?:\b(?:to|for|as)|[=:：为到成至])\s*$", re.IGNORECASE)
_THE = re.compile(r"\b(?:the|my|our|this) $", re.IGNORECASE)


def is_harmless(offer: Offer) -> bool:
    """Whether the tool is a read, or says nothing of its effect and is named like one."""
    if offer.policy.effect is not None or offer.needs_confirmation:
        return offer.effect is Effect.READ
    words = words_of(offer.tool.name)
    asked = asked_for(" ".join(words))
    return asked == Action.LOOK or not (asked or _COMPUTING.isdisjoint(words))


class Command:
    def __init__(self, offer: Offer, fields: Sequence[Field]) -> None:
        # Later sentences speak of fees and exceptions, which are what a question would be about.
        opening, *others = _SENTENCE_END.split(offer.description[:400].lower())
        chinese = next((one for one in (opening, *others) if _CHINESE_RUN.search(one)), "")
        said = " ".join([offer.tool.name, opening, chinese, *(f"{one.name} {one.about}" for one in fields)])
        things = {word for field in fields for word in field.words}
        named = [word for word in words_of(offer.tool.name.rpartition(".")[2]) if word not in things]
        run = _CHINESE_RUN.search(f"{offer.tool.name} {chinese}")
        gist = run[0].lstrip("给为对把将") if run else ""
        # Nothing shows which end of 锁定用户 or 会议改期 is the verb, so unless it is a known one, both must be said.
        self._ends = {gist[:2], gist[-2:]} - {""}
        verbs = _stems([*named[:1], *re.findall(r"\A[a-z]+", opening)])
        verbs.update(*[row for row in _SYNONYMS if not (verbs | self._ends).isdisjoint(row)])
        self._verb = _verb_pattern(verbs, " ".join(words_of(offer.tool.name)))
        self._words = _LINKS | _stems(words_of(said))
        said += "".join(f" {noun}" for noun, english in THINGS.items() if english in self._words)
        self._pairs = {
            run[at : at + 2]
            for run in _CHINESE_RUN.findall(_CHINESE_MOOD.sub(" ", said))
            for at in range(max(1, len(run) - 1))
        }
        # "From A" and "in A" point away from A itself, unless the tool is described so.
        has_origin = " from " in opening or "从" in said or any(field.side < 0 for field in fields)
        self._prepositions = {*(("from", "从") if has_origin else ()), *(("in",) if " in " in opening else ())}
        self._objects, self._gist = _stems(named[1:]) - verbs, _stems(words_of(opening)) - verbs
        self._ids = {field.name for field in fields if field.is_id}
        self._units = units_named(opening)
        self._changes = served_by(offer.tool.name) == Action.MAKE | Action.CHANGE | Action.UNDO

    def is_plain(self, draft: Draft, *, is_settled: bool) -> bool:
        """`is_settled` says that the user has chosen this tool, which leaves only the values in doubt."""
        used = [one for one in draft.in_order if one.parameters]
        alters = self._changes and any(not self._ids.isdisjoint(one.parameters) for one in used)
        if draft.has_guess or any(self._is_suspect(one, draft.text, alters=alters) for one in used):
            return False
        rest = _COURTESY.sub(" ", _POLITE_QUESTION.sub(r" \1\2", _without(used, draft.text)))
        if is_settled:
            rest = self._from_first_own_word(rest).rstrip("?？了吗 ")
        elif not (
            self._verb.search(rest) or (self._ends and all(re.search(f"{one}(?!的)", rest) for one in self._ends))
        ):
            return False
        own = {at + step for at in range(len(rest)) if rest[at : at + 2] in self._pairs for step in (0, 1)}
        own.update(*(range(*found.span()) for found in self._verb.finditer(rest)))
        rest = _CHINESE_LINKS.sub(" ", "".join(" " if at in own else letter for at, letter in enumerate(rest)))
        words = {word if word in _LINKS else word.removesuffix("s") for word in _TOKEN.findall(rest)}
        return words <= self._words | self._prepositions and (is_settled or self._names_the_thing(words))

    def _names_the_thing(self, words: set[str]) -> bool:
        """The words of "send an email" are all those of `send_invoice(email)`, yet ask for something else."""
        things = words - _LINKS - self._prepositions
        return not (things and self._objects) or not self._objects.isdisjoint(things) or self._gist <= words

    def _is_suspect(self, entity: Entity, text: str, *, alters: bool) -> bool:
        """In "refund the $80 order" and "move M-4 on Monday" the value says which one, and not how much or where to."""
        if is_at_odds(entity.unit, self._units):
            return True
        before = text[max(0, entity.start - 12) : entity.start]
        if alters and entity.kind in ("time", "word", "number") and self._ids.isdisjoint(entity.parameters):
            return not _BECOMES.search(before)
        return bool(entity.unit and _THE.search(before))

    def _from_first_own_word(self, rest: str) -> str:
        """The words before it, as in "did you refund", only say whether it is an order."""
        for found in _TOKEN.finditer(rest.partition(_VALUE)[0]):
            if rest[found.start() : found.start() + 2] in self._pairs or self._verb.match(found[0]):
                return rest[found.start() :]
        return rest


def _stems(words: Iterable[str]) -> set[str]:
    """Only plurals are joined: "cancelled" and "cancellation" order nothing."""
    return {word.removesuffix("s") for word in words if word not in STOP_WORDS}


def _verb_pattern(verbs: set[str], name: str) -> re.Pattern[str]:
    """An English verb opens its clause, and a Chinese one before 的 only describes. The whole name will do as well."""
    ordered = sorted(verbs, key=lambda one: (-len(one), one))
    ways = [rf"(?:^|[,.:;!])\s*{one}s?\b" for one in ordered if one.isascii()]
    chinese = "|".join(one for one in ordered if not one.isascii()) or "(?!)"
    return re.compile("|".join([*ways, rf"\b{re.escape(name) or '(?!)'}\b", f"(?>{chinese})(?!的)"]))


def _without(values: Sequence[Entity], text: str) -> str:
    parts, end = [], 0
    for entity in values:
        before = text[end : entity.start].lower()
        parts.append(_TURNED_OFF.sub("", before) if entity.kind == "switch" else before)
        end = entity.end
    return _VALUE.join([*parts, text[end:].lower()])
