"""Findings on calls that are held against earlier calls and their results."""

REASONS = {
    "call_repeated": "这个调用已连续多次返回相同结果。",
    "calls_alternating": "这几个调用已循环多次，结果没有变化。",
    "call_duplicated": "回复中有多个完全相同的调用，每个都会执行。",
    "write_repeated": "相同的调用已经成功，再次执行会重复生效。",
    "refusal_repeated": "相同的调用已被拒绝过，此后情况没有变化。",
    "record_state": "{before} 最近的状态是 {options}，不适用此操作。",
    "record_foreign": "根据最近的结果，{before} 属于 {options}，不属于 {evidence}。",
    "record_unavailable": "根据最近的结果，{before} 目前不可用。",
    "amount_over_balance": "{before} 超过了 {evidence} 最近显示的可用金额 {options}。",
    "total_too_low": "{place} 的合计低于所购内容此前显示的价格：{evidence}。",
    "change_is_none": "{place} 与原值相同，不会带来任何变化。",
    "lists_unpaired": "{place} 与 {evidence} 应逐项对应，但长度不同。",
}

ADVICE = {
    "call_repeated": "请使用该结果，或换一种做法。",
    "calls_alternating": "请使用已有结果，或换一种做法。",
    "write_repeated": "请使用它的结果。",
    "refusal_repeated": "请先解决工具给出的原因，或告知用户。",
    "record_state": "请改用合适的操作，或告知用户。",
    "record_unavailable": "请向用户提供可用的选项。",
    "change_is_none": "请发送用户想要的修改，或告知用户。",
}

QUESTIONS: dict[str, str] = {}
