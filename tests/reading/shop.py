"""The tools that the reading tests call, and one call to them in each family's syntax."""

import json

from tests.cases import definition
from toolmend import Mender, Policy

TOOLS = [
    definition("track_parcel", {"code": "string", "limit": "integer", "note": "string"}, ["code"]),
    definition("depot-list.open", {"near": {"type": "array", "items": {"type": "number"}}}),
    definition("store_blob", {}, additionalProperties=True),
    definition("查询库存", {"商品": "string"}),
    definition("ping", {}),
]
MENDER = Mender(TOOLS, Policy(prompted_calls=True))
ARGUMENTS = {"code": "0731, rear", "limit": 12}
CALL = ("track_parcel", ARGUMENTS)
BODY = json.dumps(ARGUMENTS)
OBJECT = f'{{"name": "track_parcel", "arguments": {BODY}}}'
HERMES = f"<tool_call>\n{OBJECT}\n</tool_call>"
PYTHON = "track_parcel(code='0731, rear', limit=12)"
QWEN = (
    "<function=track_parcel>\n<parameter=code>\n0731, rear\n</parameter>\n"
    "<parameter=limit>\n12\n</parameter>\n</function>"
)
INVOKE = (
    '<invoke name="track_parcel"><parameter name="code">0731, rear</parameter>'
    '<parameter name="limit">12</parameter></invoke>'
)
DSML = (
    '<｜DSML｜function_calls>\n<｜DSML｜invoke name="track_parcel">\n'
    '<｜DSML｜parameter name="code" string="true">0731, rear</｜DSML｜parameter>\n'
    '<｜DSML｜parameter name="limit" string="false">12</｜DSML｜parameter>\n'
    "</｜DSML｜invoke>\n</｜DSML｜function_calls>"
)
GLM = "<arg_key>code</arg_key>\n<arg_value>0731, rear</arg_value><arg_key>limit</arg_key><arg_value>12</arg_value>"
DEEPSEEK = "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>{}<｜tool▁call▁end｜><｜tool▁calls▁end｜>"
ELEMENTS = "<code>0731, rear</code><limit>12</limit>"
K3 = (
    '<|open|>tools<|sep|><|open|>call tool="track_parcel" index="1"<|sep|>{}<|close|>call<|sep|>'
    "<|close|>tools<|sep|><|close|>message<|sep|>"
)

MARKED = {
    "kimi k3": K3.format(
        '<|open|>argument key="code" type="string"<|sep|>0731, rear<|close|>argument<|sep|>'
        '<|open|>argument key="limit" type="number"<|sep|>12<|close|>argument<|sep|>'
    ),
    "kimi k3 with json": K3.format(f'<|open|>json type="object"<|sep|>{BODY}<|close|>json<|sep|>'),
    "qwen-agent": f"✿FUNCTION✿: track_parcel\n✿ARGS✿: {BODY}",
    "qwen-agent with a result": f"✿FUNCTION✿: track_parcel\n✿ARGS✿: {BODY}\n✿RESULT✿: lost",
    "minimax m3": f'<tool_call>\n<invoke name="track_parcel">{ELEMENTS}</invoke>\n</tool_call>'.replace(
        "<", "]<]minimax[>[<"
    ),
    "hunyuan": f"<tool_calls><tool_call>track_parcel<tool_sep>{GLM}</tool_call></tool_calls>".replace(">", ":7f3a>"),
    "step": "<｜tool_calls_begin｜><｜tool_call_begin｜>function<｜tool_sep｜>"
    + INVOKE.replace("<", "<steptml:").replace("steptml:/", "/steptml:")
    + "<｜tool_call_end｜><｜tool_calls_end｜>",
    "muse": f"<|start|>assistant to=track_parcel<|message|><atem:function_calls>{INVOKE}</atem:function_calls>",
    "inkling": f"<|message_model|>track_parcel<|content_invoke_tool_json|>{OBJECT}<|end_message|>",
    "apertus": f'<|tools_prefix|>[{{"track_parcel": {BODY}}}]<|tools_suffix|>',
    "solar": f"<|tool_calls|><|tool_call:begin|>c1<|tool_call:name|>track_parcel<|tool_call:args|>{BODY}"
    "<|tool_call:end|>",
    "longcat": f"<tool_call>track_parcel\n{GLM}\n</tool_call>".replace("<", "<longcat_").replace(
        "longcat_/", "/longcat_"
    ),
    "gemini's tokens": "<ctrl42>call:track_parcel{code:<ctrl46>0731, rear<ctrl46>,limit:12}<ctrl43>",
    "pangu": f"[unused11][{OBJECT}][unused12]",
    "tripled brackets": f"<<<TOOL_CALL>>>{OBJECT}<<<END_TOOL_CALL>>>",
    "name in an element": f"<tool_use>\n<name>track_parcel</name>\n<arguments>{BODY}</arguments>\n</tool_use>",
    "all in elements": f"<function_calls><invoke><tool_name>track_parcel</tool_name><parameters>{ELEMENTS}"
    "</parameters></invoke></function_calls>",
    "hermes": HERMES,
    "hermes, stopped at its tag": f"<tool_call>{OBJECT}",
    "hermes, closed by its opening tag": f"<tool_call>{OBJECT}<tool_call>",
    "qwen": f"<tool_call>\n{QWEN}\n</tool_call>",
    "qwen without its wrapper": QWEN,
    "seed": f"<seed:tool_call>{QWEN}</seed:tool_call>",
    "llama tag": f"<function=track_parcel>{BODY}</function>",
    "llama json": f'<|python_tag|>{{"type": "function", "name": "track_parcel", "parameters": {BODY}}}<|eom_id|>',
    "llama python": f"<|python_start|>[{PYTHON}]<|python_end|>",
    "mistral list": f"[TOOL_CALLS] [{OBJECT}]",
    "mistral": f"[TOOL_CALLS]track_parcel[ARGS]{BODY}",
    "mistral with an id": f"[TOOL_CALLS]track_parcel[CALL_ID]a1b2c3d4e[ARGS]{BODY}",
    "mistral without its token": f"[TOOL_CALLS]track_parcel{BODY}",
    "deepseek v3": DEEPSEEK.format(f"function<｜tool▁sep｜>track_parcel\n```json\n{BODY}\n```"),
    "deepseek v3.1": DEEPSEEK.format(f"track_parcel<｜tool▁sep｜>{BODY}"),
    "dsml": DSML,
    "dsml with doubled bars": DSML.replace("｜DSML｜", "｜｜DSML｜｜ ").replace("function_calls", "calls"),
    "dsml with json": f'<｜DSML｜tool_calls><｜DSML｜invoke name="track_parcel">{BODY}'
    "</｜DSML｜invoke></｜DSML｜tool_calls>",
    "glm": f"<tool_call>track_parcel\n{GLM}\n</tool_call>",
    "kimi": "<|tool_calls_section_begin|><|tool_call_begin|>functions.track_parcel:3"
    f"<|tool_call_argument_begin|>{BODY}<|tool_call_end|><|tool_calls_section_end|>",
    "minimax": f"<minimax:tool_call>\n{INVOKE}\n</minimax:tool_call>",
    "minimax m1": f"<tool_calls>\n{OBJECT}\n</tool_calls>",
    "invoke": f"<function_calls>{INVOKE}</function_calls>",
    "gpt-oss": f"<|channel|>commentary to=functions.track_parcel <|constrain|>json<|message|>{BODY}<|call|>",
    "gpt-oss by role": f"<|start|>assistant to=functions.track_parcel"
    f"<|channel|>commentary json<|message|>{BODY}<|call|>",
    "llama tag with parentheses": f"<function=track_parcel({BODY})</function>",
    "llama tag with a comma": f"<function=track_parcel,{BODY}</function>",
    "llama tag around the name": f"<function>track_parcel</function>{BODY}",
    "named tag": f'<tool_call name="track_parcel">{BODY}</tool_call>',
    "tag with an id": f'<tool_call id="7">{OBJECT}</tool_call>',
    "grok": INVOKE.replace("invoke", "xai:function_call"),
    "qwen with crlf": QWEN.replace("\n", "\r\n"),
    "dsml with spaces": DSML.replace("｜DSML｜", " | DSML | "),
    "gemma": '<|tool_call>call:track_parcel{code:<|"|>0731, rear<|"|>,limit:12}<tool_call|>',
    "functiongemma": "<start_function_call>call:track_parcel{code:<escape>0731, rear<escape>,limit:12}"
    "<end_function_call>",
    "gemini": f"```tool_code\nprint(default_api.{PYTHON})\n```",
    "granite": f"<|tool_call|>[{OBJECT}]",
    "nemotron": f"<TOOLCALL>[{OBJECT}]</TOOLCALL>",
    "internlm": f"<|action_start|><|plugin|>{OBJECT}<|action_end|>",
    "lfm": f"<|tool_call_start|>[{PYTHON}]<|tool_call_end|>",
}
UNMARKED = {
    "element": f"<track_parcel>{ELEMENTS}</track_parcel>",
    "transcript": f"[Called tool track_parcel with arguments: {BODY}]",
    "transcript with an id": f"[TOOL_CALL:c1] track_parcel({BODY})",
    "transcript with a label": f"[Tool Call: track_parcel (ID: c1)]\nArguments: {BODY}",
    "transcript in brackets": f"[Calling tool: track_parcel({BODY})]",
    "json": OBJECT,
    "fenced json": f"```json\n[{OBJECT}]\n```",
    "wire form": json.dumps({"tool_calls": [{"id": "1", "function": {"name": "track_parcel", "arguments": BODY}}]}),
    "keyed by name": f'{{"track_parcel": {BODY}}}',
    "flat": json.dumps({"name": "track_parcel"} | ARGUMENTS),
    "pair": repr([CALL]),
    "phi": f"functools[{OBJECT}]",
    "gemini without its fence": f"tool_code\nprint(default_api.{PYTHON})",
    "mistral without its opener": f"track_parcel[ARGS]{BODY}",
    "glm without its opener": f"track_parcel{GLM}</tool_call>",
    "deepseek without its opener": f"function<｜tool▁sep｜>track_parcel\n```json\n{BODY}\n```<｜tool▁call▁end｜>",
    "glm-4": f"track_parcel\n{BODY}",
    "react": f"Action: track_parcel\nAction Input: {BODY}",
    "wrapped json": f"<tool>\n{OBJECT}\n</tool>",
    "json after a byte order mark": f"\ufeff{OBJECT}",
    "camel-case json": f'{{"toolName": "track_parcel", "args": {BODY}}}',
    "python": PYTHON,
    "python statement": f"{PYTHON};",
    "python list": f"[{PYTHON}]",
    "python in a fence": f"```python\n{PYTHON}  # the rear door\n```",
    "python in quotes": json.dumps([PYTHON]),
    "python in escaped quotes": json.dumps([PYTHON.replace("'", '"')]),
    "python in brackets": f"[[{PYTHON}]]",
    "python escaped for markdown": f"[{PYTHON}]".replace("_", "\\_"),
    "python with an object": f"functions.track_parcel({BODY})",
    "parallel": f'multi_tool_use.parallel{{"tool_uses": [{{"recipient_name": "track_parcel", "parameters": {BODY}}}]}}',
}
FORMATS = MARKED | UNMARKED


def outcome(reply, messages=(), **options):
    """For each call, its name and arguments if it runs, else the code of its last problem."""
    calls = MENDER.review(reply, messages, **options).calls
    return [(call.name, call.arguments) if call.verdict == "run" else call.problems[-1].code for call in calls]
