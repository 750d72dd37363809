"""What each parameter is for, read once from its name and description."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import Any

from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Json, Path
from toolmend.meaning.dates import is_temporal_parameter
from toolmend.meaning.identifiers import stems
from toolmend.schema.node import Node
from toolmend.text.words import words_of

# A call with more values than these carries data, and its first rows speak for the rest.
_PER_PARAMETER, _PER_CALL = 300, 1000


class Role(Enum):
    IDENTIFIER = auto()
    """Names one existing thing, so it can only be copied: an order, an account, an email address."""
    AMOUNT = auto()
    """How much money, or how many goods or people."""
    FACT = auto()
    """Usually the user's to give: a city, a name, a radius."""
    KNOWLEDGE = auto()
    """What a model knows by heart: coordinates, a currency's code, a time zone."""
    OWN = auto()
    """The model's to write or choose: a query, code, a page size, the id of something new."""
    TIME = auto()
    """Judged by `meaning.dates`."""
    CHOICE = auto()
    """A boolean or a member of an enum."""


_IDENTIFIERS = frozenset(
    """id uuid guid sku email phone mobile tel telephone iban isbn vin serial username password passcode pin otp secret
    apikey ssn account 编号 单号 订单号 账号 卡号 工号 邮箱 手机号 电话""".split()
)
_NUMBERED = frozenset(
    """order account card case ticket invoice tracking phone mobile contact flight booking reservation confirmation
    reference policy serial passport license customer employee member docket issue pr request coupon promo voucher
    verification product api access auth email""".split()
)
_NUMBERINGS = frozenset("number num no code ref reference key token address".split())
_AMOUNTS = frozenset(
    """amount price cost fee quantity qty total balance salary principal payment guest passenger traveler traveller
    adult people party seat ticket night 金额 数量 价格 人数""".split()
)
_KNOWN = frozenset(
    """lat latitude lon lng long longitude coordinate coord timezone tz zone currency language lang locale country state
    ticker symbol unit iata airport url uri link endpoint domain model package library color colour 经度 纬度""".split()
)
_PUBLIC = frozenset("region arxiv cve coin".split())
"""Things whose ids are common knowledge."""
_OWN = frozenset(
    """query q search keyword term prompt question text content body message msg subject title summary description note
    comment reason thought explanation answer response reply caption label tag template code command cmd script sql arg
    expression expr formula function equation pattern regex glob selector xpath path file filename filepath dir
    directory folder cwd string str patch diff html markdown instruction input output header format limit offset page
    size timeout delay wait interval retry depth precision decimal seed top k max min cursor token line index column
    result ms port sort key slug task todo step plan 关键词 内容 标题 备注 原因""".split()
)
_CALENDAR = frozenset("month day weekday hour minute quarter week".split())
_CREATING = frozenset(
    "create add new register insert make generate write save put upsert define start init setup draft schedule".split()
)
_BUYING = frozenset("buy book reserve order purchase sell".split())
_COUNTS = LazyPattern(r"number of (?!the\b|an?\b)|how many|\bcount\b|quantity|[数數]量|[个個][数數]")
_WHOSE_NUMBER = LazyPattern(
    r"\b(?!(?:the|a) )([a-z]+)(?:'s)? number\b|number of \w+ (?:pull )?([a-z]+)|([单單编編][号號])"
)
_NEW = LazyPattern(r"(?i)\bnew\b|\bto (?:be )?(?:assign|create)|generate|random|生成|新")
_EXAMPLES = LazyPattern(
    r"(?:\be\.? ?g\b\.?|\bsuch as\b|\bexamples?\b|\bfor instance\b|\blike\b|例如|比如|示例|如[：:])"
    r"(.{1,300}?)(?:\.\s|[。\n]|$)"
)
_ON_DEFAULT = LazyPattern(r"(?:default|默认).{0,40}|.{0,24}(?:\(default|(?:by|the|as) default)")
_FRACTION = LazyPattern(r"as a (?:decimal|fraction)|in decimal|between 0(?:\.0)? and 1\b|\b0\.\d+ (?:for|means)|小数")
_IN_PARTS = LazyPattern(r"""\bform(?:at)?(?: of| as|:)? ['"]([a-z]+(?: name)?, [a-z]+)[a-z ()]{0,20}['"]""")
_LONGEST_DESCRIPTION = 4000
_KEPT_DEPTH = 3


class Slot:
    """One parameter, or one key of an object inside it. The items of a list share the list's slot."""

    def __init__(self, tool: str, node: Node, key: str = "", parent: "Slot | None" = None) -> None:
        self._tool = tool
        self._children: dict[str, Slot] = {}
        self.key = key
        self.node = node.single
        self.depth: int = parent.depth + 1 if parent else 0
        self.required: bool = parent is None or (parent.required and key in parent.node.required)
        self.default: Any = node.keywords.get("default", ABSENT)
        about_items = self.node.description if self.node is not node else ""
        self.description = f"{node.description} {about_items}"[:_LONGEST_DESCRIPTION].strip().lower()
        self._listed = node.keywords.get("examples") or node.keywords.get("example") or ""
        self.words = _singular(key[:100])
        self.role = self._role()
        parts = self.role is Role.FACT and _IN_PARTS.search(self.description)
        self.parts: str = parts[1] if parts else ""
        """A format in two parts that the description prescribes, such as "city, state"."""
        self.is_fraction = bool(_FRACTION.search(self.description))
        self.is_percentage = not {"percent", "percentage", "pct"}.isdisjoint(self.words)

    def child(self, key: str) -> "Slot":
        if (slot := self._children.get(key)) is None:
            slot = Slot(self._tool, self.node.child(key), key, self)
            # Undeclared keys come from the model, and a recursive schema has no end, so neither is kept.
            if key in self.node.properties and self.depth < _KEPT_DEPTH:
                self._children[key] = slot
        return slot

    @cached_property
    def examples(self) -> str:
        """What the schema gives only to show the form of a value."""
        return " ".join([*_EXAMPLES.findall(self.description), str(self._listed).lower()])

    @cached_property
    def stated(self) -> str:
        """The rest of the description. A value found here is one that the tool's author offers."""
        return _EXAMPLES.sub(" ", self.description)

    @cached_property
    def usual(self) -> str:
        """What the schema or the description says of the default."""
        return str(self.default).lower() if self.default is not ABSENT else " ".join(_ON_DEFAULT.findall(self.stated))

    def _role(self) -> Role:
        node, words = self.node, self.words or [""]
        first, last = words[0], words[-1]
        if node.enum or node.is_boolean:
            return Role.CHOICE
        if is_temporal_parameter(self.key, node) or "timestamp" in words or self.key in _CALENDAR:
            return Role.TIME
        if first in ("idempotency", "trace", "correlation", "nonce"):
            return Role.OWN
        numbered = last in _NUMBERINGS and (words[-2] in _NUMBERED if len(words) > 1 else self._numbers_a_thing())
        if last in _IDENTIFIERS or numbered or node.format in ("email", "uuid"):
            return Role.OWN if self._is_new() else Role.KNOWLEDGE if first in _KNOWN | _PUBLIC else Role.IDENTIFIER
        if first in ("max", "min", "page"):
            return Role.OWN
        if last in _AMOUNTS or (first in _AMOUNTS and last in ("size", "count", "cent", "usd")):
            return Role.AMOUNT
        if not _KNOWN.isdisjoint(words):
            return Role.KNOWLEDGE
        return Role.OWN if last in _OWN or first in ("new", "old") else Role.FACT

    def _numbers_a_thing(self) -> bool:
        """Whether a bare `number` says which and not how many: `get_issue(number)`, but not `buy_ticket(number)`."""
        if self.words[0] not in ("number", "num", "no") or _COUNTS.search(self.description):
            return False
        if described := _WHOSE_NUMBER.search(self.description):
            return described[1] in _NUMBERED or described[2] in _NUMBERED or bool(described[3])
        verb, *nouns = words_of(self._tool) or [""]
        return not _NUMBERED.isdisjoint(nouns) and verb not in _CREATING | _BUYING

    def _is_new(self) -> bool:
        """Whether this identifies what the call creates: `create_page(page_id)`, but not `add_page_note(page_id)`."""
        *owner, last = self.words or [""]
        tool = _singular(self._tool)
        # A coupon that is created gets a new code, but one that is added has had its code all along.
        is_coined = last in ("code", "number", "key", "username") and not {"create", "generate"}.isdisjoint(tool)
        if last not in ("id", "uuid", "guid", "sku", "password") and not is_coined:
            return False
        if owner in (["new"], ["client", "request"]) or (owner == ["request"] and not self.required):
            return True
        if _CREATING.isdisjoint(tool):
            return False
        nouns = [word for word in tool if word not in _CREATING]
        attaches = not {"to", "for", "from", "on", "in"}.isdisjoint(nouns)
        is_its_own = not owner or "".join(nouns[-1:]).startswith(owner[-1])
        return bool(_NEW.search(self.description)) or (not attaches and is_its_own)


Value = tuple[Path, Slot, Any]


def values_in(parameters: Iterable[Value]) -> list[Value]:
    """The first scalars and empty lists in each of `parameters`."""
    found = (value for parameter in parameters for value in islice(_walk(*parameter), _PER_PARAMETER))
    return list(islice(found, _PER_CALL))


def all_values(arguments: Json, root: Slot) -> list[Value]:
    return values_in(((key,), root.child(key), value) for key, value in arguments.items())


def _walk(path: Path, slot: Slot, value: Any) -> Iterator[Value]:
    if type(value) is dict:
        for key, item in value.items():
            yield from _walk((*path, key), slot.child(key), item)
    elif type(value) is list and value:
        for at, item in enumerate(value):
            yield from _walk((*path, at), slot, item)
    else:
        yield path, slot, value


def _singular(name: str) -> list[str]:
    return [word for word in stems(name) if not word.isdigit()]
