"""Everything that a model could have taken a value from."""

import re
from functools import cached_property
from itertools import islice

from toolmend.core.conversation import Message
from toolmend.core.memo import TextMemo
from toolmend.core.values import text_of
from toolmend.languages import Language
from toolmend.meaning.doubts.language import language_read
from toolmend.meaning.doubts.text import TOKEN, Stems, affirmed, fold, stems_of
from toolmend.meaning.numbers import numbers_in
from toolmend.meaning.references.tables import TABLES
from toolmend.meaning.scene import Scene
from toolmend.schema.toolset import Toolset
from toolmend.text.search import find_whole, stands_in

_BUDGET = 64 * 2**20
"""Characters searched for one call, which keeps the time from growing as values times text."""
_RECENT = 4000
"""Characters of each kind of message that are read closely, for numbers in words and for what was asked."""

_RECENT_RESULTS = 3

_RUNS = (TOKEN, re.compile(r"[0-9]+"), re.compile(r"[a-z]+"))
_ACRONYM = re.compile(r"\b[A-Z]{2,4}\b")
_INVITATION = re.compile(
    r"\b(?:dummy|fake|mock|made[- ]up|make (?:\w+ )?up|invent|placeholder|up to you|you (?:choose|pick|decide))\b"
    r"|\b(?:sample|test|example|random|demo) (?:data|values?|users?|records?|rows?|accounts?|customers?|orders?)\b"
    r"|\b(?:any|arbitrary|(?:in)?valid|non-?existent) (?:args|arguments?|parameters?|values?)\b|\btest th\w+ tool"
    r"|任意值|随便|随机|虚构|编一|测试数据|示例数据|你来定|隨便|隨機"
)
_TRIAL = re.compile(
    r"\b(?:test|demo|sample) (?:e?mail|message|request|call|notification|webhook|sms|page|url)s?\b|\bsmoke[- ]test"
    r"|\b(?:test|check|verify|see) (?:that|if|whether)\b.{1,60}\bwork(?:s|ing)\b|\bseed (?:the|a|our)\b"
    r"|[测測][试試](?:一下|下|[邮郵]件|消息|短信|[请請]求)|[测測]一下"
)
_PERSONAL = re.compile(r"\b(?:me|my)\b|(?<![帮幫替])我")
_AGREEMENT = re.compile(
    r"\W*(?:(?:yes|yeah|yep|yup|sure|correct|right|exactly|confirmed|go ahead)\b"
    r"|(?:that|it|this)(?:'s| is) (?:right|correct)|好的|是的|对|没错|可以|确认)"
)
_FOLDED = TextMemo(fold, budget=8 * 2**20)


class Sources:
    """The conversation, the application's context and the tools' descriptions, less toolmend's corrections."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._budget = _BUDGET
        self._start = scene.conversation.turn_start
        self.working = any(one.is_result for one in scene.conversation.turn)
        """Whether tools have answered since the user spoke. The model's steps then no longer mirror the request."""

    def hold_verbatim(self, value: str) -> bool:
        """The cheapest test, since it needs no folded text."""
        return self._budget > 0 and self._pay(find_whole(value, self._written))

    def hold(self, token: str) -> bool:
        """Whether a run of lower-case letters and digits occurs whole."""
        if stands_in(token, self.request):
            return True
        return token in self._tokens if self._budget <= 0 else self._pay(find_whole(token, self._folded))

    def contain(self, part: str) -> bool:
        """Whether folded `part` occurs anywhere. Once the budget is spent, it is assumed to."""
        return self._budget <= 0 or part in self.request or self._pay(self._folded.find(part))

    def lengths_after(self, prefix: str) -> set[int]:
        """How many digits follow `prefix` wherever it occurs."""
        if self._budget <= 0:
            return set()
        self._budget -= 4 * self._length
        return set(map(len, re.findall(rf"{re.escape(prefix)}([0-9]+)", self._folded)))

    def _pay(self, found_at: int) -> bool:
        self._budget -= found_at if found_at >= 0 else self._length
        return found_at >= 0

    @cached_property
    def whole(self) -> bool:
        """Whether a value that is not found here is really absent."""
        return self._start >= 0 and self._scene.conversation.is_in_full_view

    @cached_property
    def binding(self) -> bool:
        """Whether values must have a source: all of them are in sight, and the user did not ask for made-up ones."""
        return self.whole and not _INVITATION.search(self.request)

    @cached_property
    def opening(self) -> bool:
        """Whether the model has yet to say anything to the user, so that the request holds all that is wanted."""
        return not any(one.role == "assistant" for one in self._scene.conversation.messages[: self._start])

    @cached_property
    def agreed(self) -> bool:
        """Whether the user has just said yes to something that the model put to them."""
        return not self.opening and bool(_AGREEMENT.match(self.request))

    @cached_property
    def request(self) -> str:
        """The user's latest message, folded."""
        return fold(_ends(self._scene.conversation.request, _RECENT))

    @cached_property
    def wish(self) -> str:
        """The request less what it says is not wanted."""
        return affirmed(self.request)

    @cached_property
    def wish_stems(self) -> Stems:
        return stems_of(self.wish)

    @cached_property
    def dialogue(self) -> str:
        """What the user and the model have said to each other lately, folded."""
        return fold(self._spoken)

    @cached_property
    def dialogue_stems(self) -> Stems:
        return stems_of(self.dialogue)

    @cached_property
    def acronyms(self) -> set[str]:
        return {word.lower() for word in _ACRONYM.findall(self._spoken)}

    @cached_property
    def recent(self) -> str:
        """The same with instructions, results and context."""
        return fold("\n".join([self._latest("system"), self._latest("tool"), self._context[:_RECENT], self._spoken]))

    @cached_property
    def numbers(self) -> set[float]:
        return numbers_in(self.recent)

    @cached_property
    def totals(self) -> set[float]:
        """What the latest results add up to: each column of figures, and each one times another, as in a basket."""
        results = islice((one.text for one in self._messages if one.role == "tool"), _RECENT_RESULTS)
        return {total for text in results for table in TABLES[text] for total in table.totals}

    @cached_property
    def trying(self) -> bool:
        """Whether the user is trying something out on nobody in particular, so that example.com will do."""
        return bool(_TRIAL.search(self.request)) and not _PERSONAL.search(self.request)

    @cached_property
    def language(self) -> Language | None:
        """That of the dialogue, or None if it is one whose words and numerals cannot be read here."""
        return language_read(self.dialogue, self._scene.toolset.derived(_vocabulary))

    @cached_property
    def _messages(self) -> list[Message]:
        """The latest first, since that is where most values are. A call that was sent back is no source for itself."""
        kept: list[Message] = []
        refused: set[str] = set()
        for message in reversed(self._scene.conversation.messages):
            if message.is_correction:
                refused.add(message.answers)
            elif refused and message.calls:
                if ran := tuple(call for call in message.calls if call.id not in refused):
                    kept.append(Message(message.role, message.text, ran))
                refused.clear()
            else:
                kept.append(message)
        return kept

    @cached_property
    def _parts(self) -> list[str]:
        parts = [self._context]
        for message in self._messages:
            parts.append(message.text)
            if message.calls:
                parts += [_searchable(call.arguments) for call in message.calls]
        return [*parts, self._scene.toolset.derived(_descriptions)]

    @cached_property
    def _length(self) -> int:
        return sum(map(len, self._parts))

    @cached_property
    def _written(self) -> str:
        return "\n".join(self._parts)

    @cached_property
    def _folded(self) -> str:
        return "\n".join(map(_FOLDED.__getitem__, self._parts))

    @cached_property
    def _tokens(self) -> set[str]:
        text = self._folded.replace("\\n", " ").replace("\\t", " ")
        return {token for pattern in _RUNS for token in pattern.findall(text)}

    @cached_property
    def _spoken(self) -> str:
        return self._latest("user", "assistant")

    @cached_property
    def _context(self) -> str:
        return _searchable(list(self._scene.context.values())) if self._scene.context else ""

    def _latest(self, *roles: str) -> str:
        parts, room = [], _RECENT
        for message in self._messages:
            if message.role in roles and message.text:
                parts.append(_ends(message.text, room))
                if (room := room - len(parts[-1])) <= 1:
                    break
        return "\n".join(reversed(parts))


def _searchable(value: object) -> str:
    try:
        return text_of(value)
    except (TypeError, ValueError):
        return str(value)


def _descriptions(toolset: Toolset) -> str:
    return "\n".join(f"{offer.name} {offer.description}" for offer in toolset.offers)


def _vocabulary(toolset: Toolset) -> frozenset[str]:
    return frozenset(TOKEN.findall(toolset.derived(_descriptions).lower()))


def _ends(text: str, room: int) -> str:
    """A request usually stands before or after whatever was pasted with it."""
    return text if len(text) <= room else f"{text[: room // 2]}\n{text[-(room // 2) :]}"
