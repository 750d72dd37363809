"""The open questions of `understand`, and what it tells a model."""

from collections.abc import Mapping, Sequence
from typing import Any

from toolmend.languages import Language
from toolmend.text.quoting import inline, sentence
from toolmend.wording.routing import summary

_MOST_OPTIONS = 12


def go_ahead(name: str, description: str, arguments: Mapping[str, Any], language: Language) -> str:
    values = ", ".join(f"{inline(key)}: {inline(str(value))}" for key, value in arguments.items())
    about = language.wording.understanding.ABOUT.format(about=values) if values else ""
    return language.wording.understanding.GO_AHEAD.format(action=summary(name, description) + about)


def ask_for(name: str, description: str, options: Sequence[Any], language: Language) -> str:
    about = (
        language.wording.understanding.ABOUT.format(about=sentence(summary(name, description)).rstrip(".。"))
        if description
        else ""
    )
    shown = [inline(str(one)) for one in options[:_MOST_OPTIONS]] + ["…"] * (len(options) > _MOST_OPTIONS)
    listed = language.wording.understanding.OPTIONS.format(options=", ".join(shown)) if options else ""
    return language.wording.understanding.ASK.format(name=inline(name) + about) + listed
