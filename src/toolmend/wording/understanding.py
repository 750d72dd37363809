"""The open questions of `understand`, and what it tells a model."""

from collections.abc import Mapping, Sequence
from typing import Any

from toolmend.core.language import Language, Phrase
from toolmend.wording.quoting import inline, sentence
from toolmend.wording.routing import summary

NO_TOOL = Phrase(
    "I could not tell what you would like done. Can you put it another way?", "没能理解您想做什么，可以换个说法吗？"
)
WHAT_FOR = Phrase("What should I make of this part: {words}?", "“{words}”指的是哪一项？")
REFUSED = Phrase("That cannot be done as it stands. {reason}", "这样无法办理。{reason}")
NOT_ALLOWED = Phrase("That cannot be done for this account.", "当前账户无法办理这项操作。")
UNSUPPORTED = Phrase("There is no setting for {name}. Go on without it?", "没有 {name} 这项设置，要忽略它继续吗？")
FILL = Phrase(
    "Make one tool call for the user's latest message. Use only values that the conversation gives. Leave out"
    " any that it does not, even a required one: the user will be asked. If no tool fits, make no call.",
    "请针对用户的最新消息发起一次工具调用。只使用对话中给出的值；没有给出的参数即使必填也请省略，之后会询问用户。"
    "如果没有合适的工具，请不要调用。",
)
ONE_AT_A_TIME = Phrase(
    "That takes several steps, and this is the first. Go on with it?", "这需要分几步完成，这是第一步。要继续吗？"
)

_GO_AHEAD = Phrase("Do you want this done now? {action}", "您是要现在办理这项操作吗？{action}")
_ASK = Phrase("What should {name} be?", "请问 {name} 是什么？")
_ABOUT = Phrase(" ({about})", "（{about}）")
_OPTIONS = Phrase(" Choose from: {options}.", "可选：{options}。")
_MOST_OPTIONS = 12


def go_ahead(name: str, description: str, arguments: Mapping[str, Any], language: Language) -> str:
    values = ", ".join(f"{inline(key)}: {inline(str(value))}" for key, value in arguments.items())
    about = _ABOUT.say(language, about=values) if values else ""
    return _GO_AHEAD.say(language, action=summary(name, description) + about)


def ask_for(name: str, description: str, options: Sequence[Any], language: Language) -> str:
    about = _ABOUT.say(language, about=sentence(summary(name, description)).rstrip(".。")) if description else ""
    shown = [inline(str(one)) for one in options[:_MOST_OPTIONS]] + ["…"] * (len(options) > _MOST_OPTIONS)
    listed = _OPTIONS.say(language, options=", ".join(shown)) if options else ""
    return _ASK.say(language, name=inline(name) + about) + listed
