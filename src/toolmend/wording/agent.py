"""What an Agent writes into a conversation itself."""

from toolmend.core.conversation import NOT_RUN, NOTE
from toolmend.core.language import Phrase

FAILED = Phrase(NOT_RUN + "The tool failed with {error}.", NOT_RUN + "工具执行失败：{error}。")
TIMED_OUT = Phrase(NOT_RUN + "The tool did not answer in time.", NOT_RUN + "工具未在限定时间内返回。")
MAY_HAVE_ACTED = Phrase(
    " It is unknown whether it took effect, so do not repeat it before you have checked.",
    "操作是否生效未知，核实之前请勿重复调用。",
)
AT_LIMIT = Phrase(
    NOTE + "No more tools can be called for this request. Answer with what you have, and say what is not done.",
    NOTE + "本次请求不能再调用工具。请根据已有的信息回答，并说明哪些尚未完成。",
)
UNFINISHED = Phrase(
    "I reached the limit on tool calls for one request, and could not finish.",
    "已达到单次请求的工具调用上限，未能完成。",
)
APPROVED = Phrase("I approve.", "我确认。")
DECLINED = Phrase("I decline. Do not do it.", "我不同意，请不要执行。")
NOT_REPEATED = Phrase(
    NOT_RUN + "This call was not run: the same call timed out and may still take effect. Tell the user.",
    NOT_RUN + "本调用未执行：相同的调用此前已超时，仍有可能生效。请告知用户。",
)
UNSENDABLE = Phrase(
    NOT_RUN + "The tool ran, but its result cannot be written as JSON.",
    NOT_RUN + "工具已执行，但其结果无法转换为 JSON。",
)
CUT = Phrase(
    "\n" + NOT_RUN + "The tool ran, but its result is cut here: only {shown} of {length} characters are shown.",
    "\n" + NOT_RUN + "工具已执行，但结果在此处被截断：共 {length} 个字符，只显示了前 {shown} 个。",
)
SHORTENED = Phrase(
    NOTE + "The conversation was too long, so earlier messages and tool calls are not shown.",
    NOTE + "对话过长，更早的消息和工具调用已不再显示。",
)
