"""The same call again, when nothing suggests that it will end differently."""

from collections.abc import Iterator, Sequence

from toolmend.core.conversation import Message
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json
from toolmend.meaning.numbers import numbers_in
from toolmend.meaning.scene import Scene
from toolmend.reading import decoded
from toolmend.repair.names import known_tool
from toolmend.text.words import words_of

REPEATS = 3
"""Rounds in a row with the same calls and results, after which one more is doubted."""

_WAITING = frozenset("poll wait sleep watch status progress".split())
_STEPPING = frozenset("scroll press click next step move advance increment roll flip random draw sample".split())
_UNFINISHED = LazyPattern(
    r"(?i)(?<!\bno )(?<!\b0 )\b(?:pending|running|queued|in[ _-]progress|processing|waiting|starting|building|deploying"
    r"|provisioning|initiali[sz]ing|not (?:yet|ready))\b(?!\.\w)|creating\b"
    r"""|(?:done|ready|finished|completed?)["']?[:=] ?false|(?:percent|progress)\w*["']?[:=] ?\d\d?\b"""
    r"|(?<![没沒]有)(?:[处處]理中|[进進]行中|[运運执執]行中|[构構]建中|部署中|生成中|排[队隊]|等待)"
)
_PATIENCE = LazyPattern(
    r"(?i)\b(?:until|wait for|poll|watch|monitor|keep (?:check|try)ing)\b"
    r"|\b(?:when|once) (?:it['’]?s? )?(?:is )?(?:ready|done)\b|直到|盯[着著]|[轮輪][询詢]|等[它到]"
)
_FINAL = LazyPattern(
    r"(?i)\b(?:succeeded|completed|closed|cancell?ed|delivered|failed|not found|no such|no (?:match|result)\w*)\b"
    r"""(?!["']?[:=])|已完成|已取消|失[败敗]|不存在|[没沒]有?找到|未找到"""
)
_SAMPLE = 400
_INSTRUCTIONS = 2000
_SIBLINGS = 64

Round = list[tuple[str, object, str]]


def is_repeated(scene: Scene, arguments: Json) -> bool:
    """Polling is not a repeat, and neither is a call whose result changed or that followed any other call."""
    offer = scene.offer
    rounds = _rounds(scene.conversation.messages)
    latest = next(rounds, [])
    results = [
        result
        for name, sent, result in latest
        if known_tool(name, scene.toolset) is offer and decoded(sent) == arguments
    ]
    if not results or len(latest) < len(scene.proposals):
        return False
    is_stuck = all(_same(next(rounds, []), latest) for _ in range(REPEATS - 1))
    return is_stuck and not _may_change(scene, str(arguments)[:_SAMPLE], results[0][:_SAMPLE])


def _may_change(scene: Scene, sent: str, result: str) -> bool:
    """Whether the same result is to be expected for a while, as in polling or stepping."""
    name = words_of(scene.offer.tool.name)
    if not _STEPPING.isdisjoint(name) or "sleep " in sent or _UNFINISHED.search(result):
        return True
    is_waiting = not _WAITING.isdisjoint(name) or _PATIENCE.search(scene.conversation.request[:_INSTRUCTIONS])
    return bool(is_waiting) and not _FINAL.search(result)


def is_duplicated(scene: Scene, arguments: Json) -> bool:
    """Whether the call stands twice in one reply, unless that many were asked for or each run gives something new."""
    by_name, offer = scene.toolset.by_name, scene.offer
    twins = sum(one.arguments == arguments and by_name.get(one.name) is offer for one in scene.proposals[:_SIBLINGS])
    if twins < 2 or not arguments:
        return False
    instructions = [one.text[:_INSTRUCTIONS] for one in scene.conversation.messages[:1]]
    asked = " ".join([*instructions, scene.conversation.request[:_INSTRUCTIONS]]).lower()
    if twins in numbers_in(asked) - numbers_in(str(arguments)[:_SAMPLE]):
        return False
    return _STEPPING.isdisjoint(words_of(f"{offer.tool.name} {offer.description[:_SAMPLE]}"))


def _rounds(messages: Sequence[Message]) -> Iterator[Round]:
    """The calls that ran since the user spoke, with their results, reply by reply from the latest."""
    results: dict[str, str] = {}
    for message in reversed(messages):
        if message.role == "user":
            return
        if message.is_result:
            results[message.answers] = message.text
        elif ran := [(call.name, call.arguments, results.pop(call.id)) for call in message.calls if call.id in results]:
            yield ran


def _same(one: Round, other: Round) -> bool:
    return len(one) == len(other) and all(
        a[0] == b[0] and a[2] == b[2] and (a[1] == b[1] or decoded(a[1]) == decoded(b[1]))
        for a, b in zip(one, other, strict=True)
    )
