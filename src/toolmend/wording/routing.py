"""The question that lets a user choose a tool, and what a model is told about searching for one."""

import re
from collections.abc import Sequence

from toolmend.languages import Language
from toolmend.text.quoting import clip, inline
from toolmend.text.words import words_of

_FIRST_SENTENCE = re.compile(r".{8,}?(?:[。！？]|(?<!e\.g)(?<!i\.e)[.!?](?= ))")
_LONGEST = 160


def which_tool(names: Sequence[str], summaries: Sequence[str], language: Language) -> str:
    """`summaries` are safe to show. A name is shown only where they do not tell the tools apart."""
    if len(names) == 1:
        return language.wording.routing.WHETHER.format(summary=summaries[0])
    question = language.wording.routing.WHICH
    for at, text in enumerate(summaries):
        question += f"\n{at + 1}. {text} ({inline(names[at])})" if summaries.count(text) > 1 else f"\n{at + 1}. {text}"
    return question


def summary(name: str, description: str) -> str:
    """The first sentence of a description on one line, or the words of the name if there is none."""
    text = " ".join(description[: 4 * _LONGEST].strip().partition("\n\n")[0].split()) or " ".join(words_of(name))
    text = found[0] if (found := _FIRST_SENTENCE.match(text)) else text
    return clip(text, _LONGEST)
