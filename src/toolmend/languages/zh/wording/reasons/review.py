"""Findings of the review itself, and of the second opinion."""

REASONS = {
    "check_refused": "检查 {evidence} 拒绝了这个调用。",
    "unchecked": "这个工具受到保护，但它的调用无法检查。",
    "second_opinion": "复核对这个调用有疑问：{evidence}",
    "one_call_at_a_time": "每条回复只能包含一个调用。",
    "number_inexact": "自动修正这个调用会使数字被舍入。",
    "check_failed": ("无法完成检查 {evidence}。"),
}

ADVICE = {
    "unchecked": "请告知用户暂时无法办理。",
    "one_call_at_a_time": "请在得到结果后再发送下一个。",
    "number_inexact": "请发送严格的 JSON，参数名和类型须与定义一致，数字保持不变。",
    "check_failed": ("请告知用户暂时无法办理。"),
}

QUESTIONS: dict[str, str] = {}
