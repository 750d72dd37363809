"""What the MCP middleware says for itself."""

from toolmend.core.language import Phrase

GO_AHEAD = Phrase("Go ahead", "确认执行")
CANNOT_ASK = Phrase(
    "This tool needs the user's confirmation, which this host cannot ask for (it has no MCP elicitation). "
    "The call was not run. Tell the user; do not repeat it.",
    "这个工具需要用户确认，但当前宿主无法发起确认（不支持 MCP elicitation）。调用未执行。请告诉用户，不要重试。",
)
CANNOT_CHECK = Phrase(
    "The call was not run, because the operator's rules for this tool cannot be checked. Tell the user.",
    "调用未执行，因为无法检查运营方为这个工具设定的规则。请告诉用户。",
)
ONE_AT_A_TIME = Phrase(
    "The call was not run. Send one call at a time, with one JSON object as its arguments.",
    "调用未执行。请每次只发送一个调用，参数为一个 JSON 对象。",
)
SESSION_LOST = Phrase(
    "The call was not run, because the server had lost the session. A new one has begun, without anything that "
    "earlier calls opened or selected. Set that up again if you need it, then repeat the call.",
    "调用未执行，因为服务器丢失了会话。新会话已经开始，此前的调用所打开或选定的内容都已不在。如有需要请重新设置，然后再次调用。",
)
