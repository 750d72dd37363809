"""Findings on names, keys, types and constraints."""

from toolmend.core.language import Phrase
from toolmend.wording.reasons.advice import Advised

REASONS = {
    "name_form": Phrase("The tool is spelled {after}.", "工具名应写作 {after}。"),
    "name_resolved": Phrase("The application's resolver chose {after}.", "应用的解析器选择了 {after}。"),
    "name_guess": Phrase("There is no such tool. Did you mean {after}?", "没有这个工具。你是指 {after} 吗？"),
    "name_ambiguous": Phrase("The name fits several tools: {options}.", "这个名称对应多个工具：{options}。"),
    "name_unknown": Phrase("There is no such tool. You may call: {options}.", "没有这个工具。可以调用：{options}。"),
    "no_tools": Phrase("No tool may be called now.", "现在不能调用任何工具。"),
    "arguments_empty": Phrase("Empty arguments were read as {{}}.", "空参数按 {{}} 处理。"),
    "arguments_missing": Advised(
        "The call has no arguments.",
        "调用没有参数。",
        Phrase("Send a JSON object, or {{}} if you mean none.", "请发送 JSON 对象；确实不需要参数时发送 {{}}。"),
    ),
    "arguments_wrapped": Phrase("The arguments were wrapped in {evidence}.", "参数被多包了一层 {evidence}。"),
    "arguments_positional": Phrase("Give each value its parameter's name.", "请为每个值写明参数名。"),
    "arguments_unnamed": Phrase(
        "Give each value its parameter's name: {options}.", "请为每个值写明参数名：{options}。"
    ),
    "key_form": Phrase("The key {before} is spelled {after}.", "键 {before} 应写作 {after}。"),
    "key_undeclared": Phrase(
        "{place} is not a parameter of this tool. It has: {options}.",
        "{place} 不是这个工具的参数。可用参数：{options}。",
    ),
    "null_omitted": Phrase("{place} is optional and cannot be null.", "{place} 是可选参数，不能为 null。"),
    "value_type": Phrase("{place} takes the type {evidence}.", "{place} 的类型应为 {evidence}。"),
    "value_wrapped": Phrase("{place} takes the bare value.", "{place} 应直接给出值。"),
    "value_numeral": Phrase("{place} takes a number in digits: {after}.", "{place} 应使用阿拉伯数字：{after}。"),
    "value_for_list": Phrase("{place} takes a list: {after}.", "{place} 应为列表：{after}。"),
    "enum_form": Phrase("{place} is spelled {after}.", "{place} 应写作 {after}。"),
    "enum_typo": Phrase(
        "{place} cannot be {before}. Did you mean {after}?", "{place} 不能是 {before}。你是指 {after} 吗？"
    ),
    "missing_value": Advised(
        "{place} is required.",
        "缺少必填参数 {place}。",
        Phrase(
            "If the conversation does not give it, ask the user; do not invent it.",
            "如果对话中没有，请询问用户，不要编造。",
        ),
    ),
    "wrong_type": Phrase("{place} must be of type {evidence}.", "{place} 的类型必须是 {evidence}。"),
    "not_allowed": Phrase("{place} must be one of: {options}.", "{place} 必须是以下之一：{options}。"),
    "out_of_range": Phrase("{place} is outside its limit ({evidence}).", "{place} 超出限制（{evidence}）。"),
    "wrong_pattern": Phrase("{place} must match the pattern {evidence}.", "{place} 必须匹配模式 {evidence}。"),
    "wrong_format": Phrase("{place} must be a valid {evidence}.", "{place} 必须是有效的 {evidence}。"),
    "too_many_repairs": Phrase(
        "More than {evidence} keys or values do not fit the schema.", "超过 {evidence} 个键或值不符合 schema。"
    ),
    "too_intricate": Advised(
        "The arguments do not fit the schema exactly, and are too large and deep to mend.",
        "参数与 schema 不完全相符，而且过大、嵌套过深，无法修正。",
        Phrase("Make smaller calls.", "请拆分成较小的调用。"),
    ),
    "schema_mismatch": Phrase("{place} does not fit the schema ({evidence}).", "{place} 不符合 schema（{evidence}）。"),
}

QUESTIONS = {
    "missing_value": Phrase(
        "I need one more detail: {evidence}. What should it be?", "还需要一项信息：{evidence}。请问是什么？"
    ),
}
