"""Findings on rules, records and the application's context."""

REASONS = {
    "context_filled": "{place} 由应用提供。",
    "context_mismatch": "{place} 由应用提供，不能使用其他值。",
    "context_absent": "{place} 必须由应用提供，但目前没有提供。",
    "rule_broken": "参数违反了规则：{evidence}",
    "rule_failed": "无法用这些参数检查规则：{evidence}",
    "record_unseen": "规则需要 {evidence}，但此前的结果中没有。",
    "value_clamped": "{place} 原为 {before}，已按取值范围调整为 {after}。",
}

ADVICE = {
    "record_unseen": "请先用 {options} 查询。",
    "context_mismatch": "请省略该参数；如果用户要的是其他值，请告知无法办理。",
    "context_absent": "请告知用户暂时无法办理。",
}

QUESTIONS: dict[str, str] = {}
