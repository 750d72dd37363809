"""Findings on dates in calls."""

REASONS = {
    "date_wrong": ("用户说的是“{evidence}”，{place} 应为 {after}。"),
    "date_mismatch": ("{place} 与“{evidence}”不符，这个说法可以指：{options}。"),
    "time_mismatch": ("{place} 的时刻与“{evidence}”不符，这个说法可以指：{options}。"),
    "date_unsourced": ("对话中没有 {place} 这个日期或时间的来源。"),
    "date_order": ("{place} 晚于 {evidence}。"),
    "date_words": ("{place} 的格式为 {evidence}，应写作 {after}。"),
    "date_ambiguous": ("{place} 的格式为 {evidence}，所发送的值可以指：{options}。"),
    "date_layout": ("{place} 的格式应为 {evidence}。"),
    "date_impossible": ("{place} 的日期不存在。"),
}

ADVICE = {
    "date_unsourced": ("如果不确定，请询问用户。"),
}

QUESTIONS: dict[str, str] = {}
