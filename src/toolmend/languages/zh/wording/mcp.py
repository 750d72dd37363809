"""What the MCP middleware says for itself."""

GO_AHEAD = "确认执行"
CANNOT_ASK = (
    "这个工具需要用户确认，但当前宿主无法发起确认（不支持 MCP elicitation）。调用未执行。请告诉用户，不要重试。"
)
ASK_FIRST = "\n再次发送之前，请先问用户：{question}"
CANNOT_CHECK = "调用未执行，因为无法检查运营方为这个工具设定的规则。请告诉用户。"
ONE_AT_A_TIME = "调用未执行。请每次只发送一个调用，参数为一个 JSON 对象。"
SESSION_LOST = (
    "调用未执行，因为服务器丢失了会话。新会话已经开始，此前的调用所打开或选定的内容都已不在。"
    "如有需要请重新设置，然后再次调用。"
)
