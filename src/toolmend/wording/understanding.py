"""The open questions of `understand`, and what it tells a model."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from toolmend.languages import Language, language_of
from toolmend.text.quoting import clip, inline, sentence
from toolmend.wording.routing import summary

_MOST_OPTIONS, _LONGEST_LABEL, _LONGEST_QUOTE = 12, 60, 80
_PHRASE_END = re.compile(r"[,;:(，。；：（]|\.(?!\S)")


def label(description: str, language: Language) -> str:
    """The opening of a parameter's description, if it is short enough to be what a customer calls it."""
    openings = [_PHRASE_END.split(part)[0].strip() for part in description[:200].split(" / ")]
    found = next((one for one in openings if language_of(one) is language), openings[0])
    return found if len(found) <= _LONGEST_LABEL else ""


def go_ahead(name: str, description: str, arguments: Mapping[str, Any], language: Language) -> str:
    wording = language.wording.understanding
    values = ", ".join(f"{sentence(key)}: {inline(str(value))}" for key, value in arguments.items())
    return wording.GO_AHEAD.format(
        action=sentence(summary(name, description)) + wording.ABOUT.format(about=values) * bool(values)
    )


def ask_for(name: str, label: str, options: Sequence[str], language: Language) -> str:
    wording = language.wording.understanding
    shown = [*map(inline, options[:_MOST_OPTIONS]), *["…"] * (len(options) > _MOST_OPTIONS)]
    asked = wording.ASK_FOR.format(label=sentence(label)) if label else wording.ASK.format(name=inline(name))
    return asked + wording.OPTIONS.format(options=", ".join(shown)) * bool(options)


def left_out(words: Sequence[str], language: Language) -> str:
    return language.wording.understanding.LEFT_OUT.format(words=sentence(clip(", ".join(words), _LONGEST_QUOTE)))
