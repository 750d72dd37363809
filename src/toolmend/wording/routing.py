"""The question that lets a user choose a tool, and what a model is told about searching for one."""

import re
from collections.abc import Sequence

from toolmend.core.language import Language, Phrase
from toolmend.core.words import words_of
from toolmend.wording.quoting import clip, inline

_WHICH = Phrase("Which of these do you mean?", "您想要的是哪一项？")
_WHETHER = Phrase("Is this what you mean? {summary}", "您想要的是这个吗？{summary}")

SEARCH_TOOL = Phrase(
    "Only some of the {count} tools are listed. If none of them fits, search the others before saying that something "
    "cannot be done. The tools that it finds can be called straight afterwards.",
    "共有 {count} 个工具，这里只列出了一部分。"
    "如果没有合适的，请先搜索其余工具，再判断能否完成。搜到的工具随后即可调用。",
)
SEARCH_QUERY = Phrase(
    "A few English words for what the tool does, or its name.", "用几个中文词描述所需工具的功能，或写出工具名。"
)
FOUND = Phrase("These tools can now be called:", "现在可以调用以下工具：")
NOT_FOUND = Phrase(
    "No tool matches. Try other words, or one of these names: {names}",
    "没有匹配的工具。请换个说法，或从这些名称中选择：{names}",
)

_FIRST_SENTENCE = re.compile(r".{8,}?(?:[。！？]|(?<!e\.g)(?<!i\.e)[.!?](?= ))")
_LONGEST = 160


def which_tool(names: Sequence[str], summaries: Sequence[str], language: Language) -> str:
    """`summaries` are safe to show. A name is shown only where they do not tell the tools apart."""
    if len(names) == 1:
        return _WHETHER.say(language, summary=summaries[0])
    question = _WHICH.say(language)
    for at, text in enumerate(summaries):
        question += f"\n{at + 1}. {text} ({inline(names[at])})" if summaries.count(text) > 1 else f"\n{at + 1}. {text}"
    return question


def summary(name: str, description: str) -> str:
    """The first sentence of a description on one line, or the words of the name if there is none."""
    text = " ".join(description[: 4 * _LONGEST].strip().partition("\n\n")[0].split()) or " ".join(words_of(name))
    text = found[0] if (found := _FIRST_SENTENCE.match(text)) else text
    return clip(text, _LONGEST)
