"""What an Agent writes into a conversation itself."""

from toolmend.languages.marks import NOT_RUN, NOTE

FAILED = NOT_RUN + "工具执行失败：{error}。"
TIMED_OUT = NOT_RUN + "工具未在限定时间内返回。"
MAY_HAVE_ACTED = "操作是否生效未知，核实之前请勿重复调用。"
AT_LIMIT = NOTE + "本次请求不能再调用工具。请根据已有的信息回答，并说明哪些尚未完成。"
UNFINISHED = "已达到单次请求的工具调用上限，未能完成。"
APPROVED = "我确认。"
DECLINED = "我不同意，请不要执行。"
NOT_REPEATED = NOT_RUN + "本调用未执行：相同的调用此前已超时，仍有可能生效。请告知用户。"
UNSENDABLE = NOT_RUN + "工具已执行，但其结果无法转换为 JSON。"
CUT = "\n" + NOT_RUN + "工具已执行，但结果在此处被截断：共 {length} 个字符，只显示了前 {shown} 个。"
SHORTENED = NOTE + "对话过长，更早的消息和工具调用已不再显示。"
