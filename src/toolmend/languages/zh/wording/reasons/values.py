"""Findings on values that are valid but suspect."""

_OTHER = "{place} 是 {before}，但用户说的是“{evidence}”。"
_LOOK_UP = "请先查询或询问用户，不要编造。"
_WHICH = "跟您确认一下：是 {options} 还是 {before}？"

REASONS = {
    "placeholder": "{place} 像是占位符，不是真实的值。",
    "value_empty": "必填参数 {place} 是空的。",
    "identifier_unsourced": "{place} 中的标识在对话里从未出现。",
    "number_unsourced": "{place} 中的数字在对话里没有出现，也无法从中推出。",
    "text_unsourced": "对话里没有 {place} 这个值的来源。",
    "example_copied": "{place} 照抄了工具说明里的示例，用户并没有提到。",
    "identifier_other": _OTHER,
    "number_other": _OTHER,
    "name_other": _OTHER,
    "value_replaced": "{place} 是 {before}，但用户已改为“{evidence}”。",
    "value_miscopied": "{place} 是 {before}，但对话里的是 {options}。",
    "unit_mismatch": "{place} 是 {before}，但“{evidence}”按它的单位应为 {options}。",
    "fraction_as_percentage": "{place} 应为小数（如 25% 写作 0.25），但填的是百分数。",
    "percentage_as_fraction": "{place} 应为百分数（如 25% 写作 25），但填的是小数。",
    "scale_unstated": "用户给的是百分数。请确认 {place} 应填百分数还是小数。",
    "bound_reversed": "{place} 是 {before}，但用户要的是 {options}。",
    "ends_swapped": "这次调用是从 {before} 到 {options}，但用户说的方向相反。",
    "request_uncarried": "用户提到了“{evidence}”，但没有任何参数体现这一点。",
    "value_incomplete": "按说明，{place} 的格式应为“{evidence}”。",
    "value_markup": "{place} 中混入了调用本身的标记，可能吞掉了其他参数。",
    "value_escaped": "{place} 中含有 HTML 实体。",
    "value_backslashes": "{place} 中的反斜杠似乎变成了控制字符。",
    "value_nul": "{place} 中有一个 NUL 字符，原意似乎是带重音的字母。",
    "value_encoded": "{place} 的值里残留了 JSON 的引号、括号或转义。",
    "content_elided": "{place} 用“{evidence}”这一行代替了文件的一部分，这部分内容会丢失。",
    "content_numbered": "{place} 带上了显示文件时所加的行号。",
    "content_masked": "{place} 带有显示时用来遮盖机密的“{evidence}”，原来的值会丢失。",
    "content_one_line": "{place} 只有一行，本该换行的地方写成了反斜杠加 n。",
    "optionals_blank": "这次调用会清空 {options}，而用户并没有提到它们。",
    "tool_unsuited": "用户给出了“{evidence}”，但这个工具没有对应的参数，{options} 才有。",
    "tool_ambiguous": "有多个工具符合请求，已请用户选择：{options}。",
}

ADVICE = {
    "placeholder": _LOOK_UP,
    "value_empty": _LOOK_UP,
    "identifier_unsourced": _LOOK_UP,
    "number_unsourced": _LOOK_UP,
    "text_unsourced": _LOOK_UP,
    "example_copied": _LOOK_UP,
    "value_miscopied": "如果指的就是它，请原样照抄；如果不是，请先查询。",
    "value_markup": "请分别发送各个值，不要带标签。",
    "value_escaped": "& < > 等字符请原样书写。",
    "value_backslashes": "在 JSON 中每个反斜杠要写两次。",
    "value_nul": "请直接写出该字母，不要转义。",
    "value_encoded": "参数只需编码一次。",
    "content_elided": "请发送完整的内容。",
    "content_numbered": "请去掉行号再发送。",
    "content_masked": "请只修改需要改的行，或询问用户。",
    "content_one_line": "换行只需转义一次。",
    "optionals_blank": "不需要修改的参数请不要填。",
}

QUESTIONS = {
    "identifier_other": _WHICH,
    "number_other": _WHICH,
    "name_other": _WHICH,
    "value_replaced": _WHICH,
    "value_miscopied": _WHICH,
    "unit_mismatch": "跟您确认一下：是“{evidence}”吗？",
    "fraction_as_percentage": "跟您确认一下：是“{evidence}”吗？",
    "percentage_as_fraction": "跟您确认一下：是“{evidence}”吗？",
    "bound_reversed": "跟您确认一下：是“{evidence}”以上还是以下？",
    "ends_swapped": "跟您确认一下：是从 {options} 到 {before}，还是反过来？",
    "tool_unsuited": "请问“{evidence}”需要怎么处理？",
    "tool_ambiguous": "{evidence}",
}
