"""Tools that a model cannot tell apart, and tools that look dangerous."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile

from toolmend.core.values import Json
from toolmend.lint.trouble import Spotted
from toolmend.repair.spelling import fold
from toolmend.schema.toolset import Offer
from toolmend.text.words import words_of

_SYNONYMS = ("get fetch retrieve", "search find lookup", "create add", "delete remove", "update edit modify change")
_USUAL_VERB = {verb: row.split()[0] for row in _SYNONYMS for verb in row.split()}
_DIRECTIONS = frozenset("to from by for of in into 2".split())
_DANGEROUS = frozenset(
    """delete remove drop destroy purge wipe erase truncate terminate kill shutdown reset revoke cancel refund pay
    charge transfer withdraw send publish deploy overwrite exec shell rm ban""".split()
)
_ALSO_NOUNS = frozenset("refund transfer charge pay drop shell deploy publish".split())
_DANGEROUS_CHINESE = "删除 移除 清空 销毁 注销 取消 撤销 退款 支付 付款 转账 扣款 提现 发送 发布 部署".split()
_DANGEROUS_TO_RUN = frozenset("command cmd shell bash script code sql".split())
_HARMLESS = frozenset(
    """get list search find read query fetch retrieve lookup check show view describe count calculate calc compute
    estimate validate verify preview analyze analyse predict simulate is can has""".split()
)
_ABOUT = _HARMLESS.union("status history fee rate policy info details calculator logs eligibility date".split())
_HARMLESS_CHINESE = re.compile("^(?:查|获取|列出|计算|预览|估算)|(?:查询|计算器?|预览|估算|列表|政策|状态|详情)$")


def confusions(offers: Sequence[Offer]) -> Iterator[Spotted]:
    keys: dict[str, Callable[[Offer], str]] = {
        "name_collision": lambda offer: fold(offer.name),
        "name_confusable": lambda offer: _gist(offer.name),
        "description_repeated": lambda offer: " ".join(offer.description.casefold().split()),
    }
    reported = set()
    for code, key in keys.items():
        for first, other in _alike(offers, key):
            if other not in reported:
                reported.add(other)
                yield Spotted(code, other.name, facts={"other": first.name})


def undeclared_effect(offer: Offer, written: Json) -> Iterator[Spotted]:
    hints = written.get("annotations")
    is_hinted = isinstance(hints, Mapping) and hints.get("destructiveHint") is not None
    is_declared = is_hinted or offer.needs_confirmation or (offer.policy.effect, offer.policy.confirm) != (None, None)
    if not is_declared and (word := _danger(offer.tool.name)):
        yield Spotted("effect_undeclared", offer.name, facts={"word": word})


def _danger(name: str) -> str | None:
    """`get_refund` and `refund_status` only look; `delete_history` does not."""
    words = words_of(name)
    if not _DANGEROUS_TO_RUN.isdisjoint(words):
        words = ["exec" if word in ("run", "execute") else word for word in words]
    for at, word in enumerate(words):
        # In `search_and_destroy` the first verb does not govern the second.
        clause = takewhile(lambda one: one not in ("and", "or"), reversed(words[:at]))
        if word in _DANGEROUS and (_ABOUT.isdisjoint(words) if word in _ALSO_NOUNS else _HARMLESS.isdisjoint(clause)):
            return words_of(name)[at]
    return None if _HARMLESS_CHINESE.search(name) else next((one for one in _DANGEROUS_CHINESE if one in name), None)


def _gist(name: str) -> str:
    """The same for names that differ only in word order, a plural or a verb's synonym."""
    words = [_USUAL_VERB.get(word, word.removesuffix("s") if len(word) > 3 else word) for word in words_of(name)]
    return "".join(sorted(words) if _DIRECTIONS.isdisjoint(words) else words)


def _alike(offers: Sequence[Offer], key: Callable[[Offer], str]) -> Iterator[tuple[Offer, Offer]]:
    groups = defaultdict(list)
    for offer in offers:
        groups[key(offer)].append(offer)
    return ((first, other) for shared, (first, *others) in groups.items() if shared for other in others)
