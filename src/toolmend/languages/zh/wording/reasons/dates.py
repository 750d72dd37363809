"""Findings on dates in calls."""

REASONS = {
    "date_mismatch": "{place} 与“{evidence}”不符，这个说法可以指：{options}。",
    "time_mismatch": "{place} 的时刻与“{evidence}”不符，这个说法可以指：{options}。",
    "date_unsourced": "对话中没有 {place} 这个日期或时间的来源。",
    "date_omitted": "用户说了“{evidence}”，但调用中没有 {place} 等日期。",
    "date_order": "{place} 晚于 {evidence}。",
    "date_words": "{place} 的格式为 {evidence}，应写作 {after}。",
    "date_unit": "{place} 的时间戳单位与参数说明不符，应为 {after}。",
    "date_ambiguous": "{place} 的格式为 {evidence}，所发送的值可以指：{options}。",
    "date_layout": "{place} 的格式应为 {evidence}。",
    "date_impossible": "{place} 的日期不存在。",
}

ADVICE = {
    "date_unsourced": "如果不确定，请询问用户。",
}

QUESTIONS = {
    "date_omitted": "您说的是“{evidence}”。请问是否只看这段时间？",
    "date_mismatch": "您说的是“{evidence}”。请问应该用哪个日期：{options} 还是 {before}？",
    "time_mismatch": "您说的是“{evidence}”。请问应该用哪个时间：{options} 还是 {before}？",
    "date_unsourced": "请问应该用哪个日期或时间？我准备用 {before}，但您没有提到过。",
    "date_order": "开始时间 {before} 晚于结束时间。请问应该用哪段时间？",
    "date_ambiguous": "请问 {before} 指的是哪一天：{options}？",
    "date_layout": "请问 {before} 指的是哪一天？",
    "date_impossible": "日历上没有 {before} 这一天。请问应该用哪个日期？",
}
