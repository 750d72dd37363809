"""Findings on names, keys, types and constraints."""

REASONS = {
    "name_form": ("工具名应写作 {after}。"),
    "name_resolved": ("应用的解析器选择了 {after}。"),
    "name_guess": ("没有这个工具。你是指 {after} 吗？"),
    "name_ambiguous": ("这个名称对应多个工具：{options}。"),
    "name_unknown": ("没有这个工具。可以调用：{options}。"),
    "no_tools": ("现在不能调用任何工具。"),
    "arguments_empty": ("空参数按 {{}} 处理。"),
    "arguments_missing": ("调用没有参数。"),
    "arguments_wrapped": ("参数被多包了一层 {evidence}。"),
    "arguments_positional": ("请为每个值写明参数名。"),
    "arguments_unnamed": ("请为每个值写明参数名：{options}。"),
    "key_form": ("键 {before} 应写作 {after}。"),
    "key_flattened": ("键 {before} 指的是嵌套的值。"),
    "key_undeclared": ("{place} 不是这个工具的参数。可用参数：{options}。"),
    "null_omitted": ("{place} 是可选参数，不能为 null。"),
    "value_type": ("{place} 的类型应为 {evidence}。"),
    "value_wrapped": ("{place} 应直接给出值。"),
    "value_numeral": ("{place} 应使用阿拉伯数字：{after}。"),
    "value_for_list": ("{place} 应为列表：{after}。"),
    "enum_form": ("{place} 应写作 {after}。"),
    "enum_typo": ("{place} 不能是 {before}。你是指 {after} 吗？"),
    "missing_value": ("缺少必填参数 {place}。"),
    "wrong_type": ("{place} 的类型必须是 {evidence}。"),
    "not_allowed": ("{place} 必须是以下之一：{options}。"),
    "out_of_range": ("{place} 超出限制（{evidence}）。"),
    "wrong_pattern": ("{place} 必须匹配模式 {evidence}。"),
    "wrong_format": ("{place} 必须是有效的 {evidence}。"),
    "too_many_repairs": ("超过 {evidence} 个键或值不符合 schema。"),
    "too_intricate": ("参数与 schema 不完全相符，而且过大、嵌套过深，无法修正。"),
    "schema_mismatch": ("{place} 不符合 schema（{evidence}）。"),
}

ADVICE = {
    "arguments_missing": ("请发送 JSON 对象；确实不需要参数时发送 {{}}。"),
    "missing_value": ("如果对话中没有，请询问用户，不要编造。"),
    "too_intricate": ("请拆分成较小的调用。"),
}

QUESTIONS = {
    "missing_value": ("还需要一项信息：{evidence}。请问是什么？"),
}
