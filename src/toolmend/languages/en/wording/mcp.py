"""What the MCP middleware says for itself."""

GO_AHEAD = "Go ahead"
CANNOT_ASK = (
    "This tool needs the user's confirmation, which this host cannot ask for (it has no MCP elicitation). "
    "The call was not run. Tell the user; do not repeat it."
)
ASK_FIRST = "\nAsk the user before you send it again: {question}"
CANNOT_CHECK = "The call was not run, because the operator's rules for this tool cannot be checked. Tell the user."
ONE_AT_A_TIME = "The call was not run. Send one call at a time, with one JSON object as its arguments."
SESSION_LOST = (
    "The call was not run, because the server had lost the session. A new one has begun, without anything "
    "that earlier calls opened or selected. Set that up again if you need it, then repeat the call."
)
