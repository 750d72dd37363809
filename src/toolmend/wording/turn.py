"""What the model is told about calls that were not at fault themselves."""

from toolmend.core.conversation import NOT_RUN, NOTE
from toolmend.core.language import Phrase

SELF_CORRECTION = (
    "If a tool call fails or is not run, read the reason, correct the call yourself and send it again. "
    "Ask the user only for what you cannot work out."
)
"""The same in every request, so that providers can cache the prompt."""

HELD = Phrase(
    NOT_RUN + "This call was not run, because another in the same reply has to be corrected. "
    "Send it again with the corrected one if it is still needed.",
    NOT_RUN + "同一条回复中的另一个调用需要改正，因此本调用未执行。如仍需要，请与改正后的调用一起重新发送。",
)
SET_ASIDE = Phrase(NOT_RUN + "This call was not run.", NOT_RUN + "本调用未执行。")
ASKED = Phrase(
    NOT_RUN + "This call was not run, and the user was asked about it. Go by what the user says next.",
    NOT_RUN + "本调用未执行，已就此询问用户。请以用户接下来的话为准。",
)
ONE_AT_A_TIME = Phrase(
    NOT_RUN + "This call was not run. Send one call in a reply, and the next when you have its result.",
    NOT_RUN + "本调用未执行。每条回复只能发送一个调用，请在得到结果后再发送下一个。",
)
INEXACT = Phrase(
    NOT_RUN + "This call was not run, because mending it would round a number. "
    "Send it again to {name} as strict JSON, with the names and types of its schema and the same digits.",
    NOT_RUN + "本调用未执行，因为自动修正会使数字被舍入。"
    "请用严格的 JSON 重新调用 {name}，参数名和类型须与其定义一致，数字保持不变。",
)
MALFORMED = Phrase(
    NOTE + "Your last tool call could not be read, so nothing was run. "
    "Send it again, to one of the tools that you may call and with valid arguments.",
    NOTE + "上一次工具调用无法解析，因此没有执行任何操作。请使用可用的工具和有效的参数重新调用。",
)
