"""Findings on dates in calls."""

from toolmend.core.language import Phrase
from toolmend.wording.reasons.advice import Advised

REASONS = {
    "date_wrong": Phrase(
        'The user said "{evidence}", so {place} should be {after}.', "用户说的是“{evidence}”，{place} 应为 {after}。"
    ),
    "date_mismatch": Phrase(
        '{place} does not match "{evidence}", which can mean: {options}.',
        "{place} 与“{evidence}”不符，这个说法可以指：{options}。",
    ),
    "time_mismatch": Phrase(
        'The time of day in {place} does not match "{evidence}", which can mean: {options}.',
        "{place} 的时刻与“{evidence}”不符，这个说法可以指：{options}。",
    ),
    "date_unsourced": Advised(
        "Nothing in the conversation gives the date or time in {place}.",
        "对话中没有 {place} 这个日期或时间的来源。",
        Phrase("If you do not know it, ask the user.", "如果不确定，请询问用户。"),
    ),
    "date_order": Phrase("{place} is later than {evidence}.", "{place} 晚于 {evidence}。"),
    "date_words": Phrase("{place} is written as {evidence}: {after}.", "{place} 的格式为 {evidence}，应写作 {after}。"),
    "date_ambiguous": Phrase(
        "{place} is written as {evidence}, and what you sent can mean: {options}.",
        "{place} 的格式为 {evidence}，所发送的值可以指：{options}。",
    ),
    "date_layout": Phrase("{place} is written as {evidence}.", "{place} 的格式应为 {evidence}。"),
    "date_impossible": Phrase("{place} names a day that does not exist.", "{place} 的日期不存在。"),
}
