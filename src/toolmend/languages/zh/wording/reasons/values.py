"""Findings on values that are valid but suspect."""

REASONS = {
    "placeholder": ("{place} 像是占位符，不是真实的值。"),
    "identifier_unsourced": ("{place} 中的标识在对话里从未出现。"),
    "number_unsourced": ("{place} 中的数字在对话里没有出现，也无法从中推出。"),
    "text_unsourced": ("对话里没有 {place} 这个值的来源。"),
    "example_copied": ("{place} 照抄了工具说明里的示例，用户并没有提到。"),
    "text_reworded": ("{place} 与用户的原话不一致。"),
    "number_derived": ("{place} 中的数字不是用户给的。"),
    "value_is_request": ("{place} 只是照搬了整句请求。"),
    "value_empty": ("必填参数 {place} 是空的。"),
    "value_not_a_name": ("{place} 应为名称，但这个值不像名称。"),
    "value_reused": ("{place} 重复使用了给另一个参数的值。"),
    "value_incomplete": ("按说明，{place} 的格式应为“{evidence}”。"),
    "value_markup": ("{place} 中混入了调用本身的标记，可能吞掉了其他参数。"),
    "value_escaped": ("{place} 中含有 HTML 实体。"),
    "value_backslashes": ("{place} 中的反斜杠似乎变成了控制字符。"),
    "value_encoded": ("{place} 的值里残留了 JSON 的引号、括号或转义。"),
    "fraction_as_percentage": ("{place} 应为小数（如 25% 写作 0.25），但填的是百分数。"),
    "percentage_as_fraction": ("{place} 应为百分数（如 25% 写作 25），但填的是小数。"),
    "scale_unstated": ("用户给的是百分数。请确认 {place} 应填百分数还是小数。"),
    "choice_unasked": ("用户没有要求把 {place} 设为 {before}。"),
    "choice_other": ("{place} 是 {before}，但用户说的是 {options}。"),
    "request_uncarried": ("用户提到了“{evidence}”，但没有任何参数体现这一点。"),
    "tool_unfit": ("这个工具似乎不能完成用户的请求。"),
    "tool_outranked": ("{evidence} 似乎更符合用户的请求。"),
    "tool_ambiguous": ("有多个工具符合请求，已请用户选择：{options}。"),
}

ADVICE = {
    "placeholder": ("请先查询或询问用户，不要编造。"),
    "identifier_unsourced": ("请先查询或询问用户，不要编造。"),
    "number_unsourced": ("请先查询或询问用户，不要编造。"),
    "text_unsourced": ("请先查询或询问用户，不要编造。"),
    "example_copied": ("请先查询或询问用户，不要编造。"),
    "number_derived": ("请核对计算过程。"),
    "value_empty": ("请先查询或询问用户，不要编造。"),
    "value_not_a_name": ("请先查询或询问用户，不要编造。"),
    "value_reused": ("请先查询或询问用户，不要编造。"),
    "value_markup": ("请分别发送各个值，不要带标签。"),
    "value_escaped": ("& < > 等字符请原样书写。"),
    "value_backslashes": ("在 JSON 中每个反斜杠要写两次。"),
    "value_encoded": ("参数只需编码一次。"),
    "tool_unfit": ("如果没有合适的工具，请直接回答。"),
}

QUESTIONS = {
    "tool_ambiguous": ("{evidence}"),
}
