"""Business words, and the values that the operator says they mean."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Fact, Finding, Kind
from toolmend.core.memo import TextMemo
from toolmend.core.policy import Policy
from toolmend.core.values import ABSENT, Json, value_at
from toolmend.meaning.references.history import other_calls
from toolmend.meaning.scene import Check, Scene
from toolmend.meaning.vocabulary.mentions import LONGEST_MESSAGE, Lexicon, Mention
from toolmend.schema.parameters import declared_path
from toolmend.schema.toolset import Offer
from toolmend.text.quoting import as_json
from toolmend.text.words import words_of

_EXCLUDING = frozenset("exclude excluded excludes excluding except not without skip ignore ignored omit".split())


def plan(offer: Offer, policy: Policy) -> Check | None:
    vocabularies = [Vocabulary(offer, name, words) for name, words in offer.policy.vocabulary.items()]
    if len(vocabularies) <= 1:
        return vocabularies[0].check if vocabularies else None
    return lambda scene, arguments: [one for each in vocabularies for one in each.check(scene, arguments)]


class Vocabulary:
    """The words of one parameter. The members of its enum are words too, each meaning itself."""

    def __init__(self, offer: Offer, name: str, words: Mapping[str, Any]) -> None:
        self.path = declared_path(offer, "vocabulary", name)
        node = offer.schema.at(self.path)
        self.takes_list = "array" in node.types
        self.excludes = not _EXCLUDING.isdisjoint(words_of(name))
        """Whether the parameter lists what the user does not want."""
        item = node.single
        self.members = item.enum
        self._declared = {word: _listed(meant) for word, meant in words.items()}
        for word, values in self._declared.items():
            if not word.strip() or not values or not all(map(item.accepts, values)):
                raise DefinitionError(f"tool {offer.name}: vocabulary: {name} cannot be {words[word]!r} for {word!r}")
        folded = {word.casefold(): values for word, values in self._declared.items()}
        named = {
            one: [one] for one in self.members if type(one) is str and one.strip() and one.casefold() not in folded
        }
        self.meanings = named | self._declared
        # A word that is also a value stands for itself when the model sends it.
        taken = [*self.members, *(value for values in folded.values() for value in values)]
        self._taken = {value for value in taken if type(value) is str}
        self._spellings = folded
        self._openings = [re.split(r"[\s_-]", word.strip())[0] for word in folded]
        self.wishes = TextMemo(Lexicon(self.meanings).read, budget=2**17)

    def check(self, scene: Scene, arguments: Json) -> list[Finding]:
        sent = value_at(arguments, self.path)
        values = [] if sent is ABSENT or sent is None else _listed(sent)
        findings = []
        if words := [one for one in values if self._meaning(one)]:
            values = _distinct(value for one in values for value in self._meaning(one) or [one])
            if not self.takes_list and len(values) > 1:
                return [Finding("vocabulary_several", Kind.FAULT, self.path, words[0], sent, options=tuple(values))]
            after = values if self.takes_list else values[0]
            findings.append(Finding("vocabulary_word", Kind.FORM, self.path, words[0], sent, after))
            sent = after
        request = scene.conversation.request
        if len(request) > LONGEST_MESSAGE or not any(map(request.casefold().__contains__, self._openings)):
            return findings
        wishes = self.wishes[request]
        if wishes.mentions and not wishes.hedged and (finding := self._against(wishes.mentions, values, sent, scene)):
            findings.append(finding)
        return findings

    def _meaning(self, value: Any) -> list[Any] | None:
        if type(value) is not str or value in self._taken:
            return None
        word = value.strip().casefold()
        return self._spellings.get(word) or self._spellings.get(word.removesuffix("的"))

    def _against(self, mentions: tuple[Mention, ...], values: list[Any], sent: Any, scene: Scene) -> Finding | None:
        """What the values get wrong about the user's words, if anything."""
        said = [one for one in mentions if one.word in self._declared]
        wanted = [one for one in mentions if one.negated == self.excludes]
        unwanted = [value for one in mentions if one.negated != self.excludes for value in self.meanings[one.word]]
        named = [value for one in wanted for value in self.meanings[one.word]]
        for mention in said:
            meant = self.meanings[mention.word]
            inside = [value for value in values if value in meant]
            if mention not in wanted:
                if any(value not in named for value in inside):
                    return self._contradiction("vocabulary_negated", mention.word, sent)
                continue
            lacking = [value for value in meant if value not in values and value not in unwanted]
            if not lacking or all(value in self._elsewhere(scene) for value in lacking):
                continue
            if (
                inside
                and self.takes_list
                and not self._is_spelled_out(inside, wanted, mention, scene.conversation.request)
            ):
                return self._contradiction("vocabulary_partial", mention.word, sent)
            insists = mention.only or scene.policy.caution == "careful"
            if insists and not any(value in named for value in values):
                return self._contradiction("vocabulary_unused", mention.word, sent)
        return None

    def _contradiction(self, code: str, word: str, sent: Any) -> Finding:
        meant = tuple(self.meanings[word])
        fact = Fact(word, ", ".join(map(as_json, meant)))
        return Finding(code, Kind.CONTRADICTION, self.path, word, sent, options=meant, facts=(fact,))

    def _is_spelled_out(self, values: list[Any], wanted: list[Mention], mention: Mention, request: str) -> bool:
        """Whether the user also named just these values, which is more precise than the word."""
        others = [self.meanings[one.word] for one in wanted if one.word != mention.word]
        narrower = [each for each in others if all(value in values for value in each)]
        # "With a refund" names `refunded`, though not to the letter.
        rest = f"{request[: mention.start]} {request[mention.end :]}".lower()
        hinted = [value for value in values if type(value) is str and len(value) > 5 and value[:6].lower() in rest]
        return all(value in hinted or any(value in each for each in narrower) for value in values)

    def _elsewhere(self, scene: Scene) -> Iterator[Any]:
        """The values in the turn's other calls to this tool, among which the model may have shared the word out."""
        for name, arguments in other_calls(scene):
            if scene.toolset.by_name.get(name) is scene.offer:
                yield from _listed(value_at(arguments, self.path))


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list({repr(value): value for value in values}.values())
