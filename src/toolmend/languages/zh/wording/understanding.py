"""The open questions of `understand`, and what it tells a model."""

NO_TOOL = "没能理解您想做什么，可以换个说法吗？"
LEFT_OUT = "我没法按“{words}”来查，不考虑这一点继续吗？"
REFUSED = "这样无法办理。{reason}"
NOT_ALLOWED = "当前账户无法办理这项操作。"
UNSUPPORTED = "没有 {name} 这项设置，要忽略它继续吗？"
FILL = (
    "请针对用户的最新消息发起一次工具调用。只使用对话中给出的值；没有给出的参数即使必填也请省略，"
    "之后会询问用户。如果没有合适的工具，请不要调用。"
)
ONE_AT_A_TIME = "这需要分几步完成，这是第一步。要继续吗？"
GO_AHEAD = "您是要现在办理这项操作吗？{action}"
ASK = "请问 {name} 是什么？"
ASK_FOR = "还需要您告诉我：{label}。"
ABOUT = "（{about}）"
OPTIONS = "可选：{options}。"
