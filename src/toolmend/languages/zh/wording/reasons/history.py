"""Findings on calls that are held against earlier calls and their results."""

REASONS = {
    "call_repeated": ("这个调用已连续多次返回相同结果。"),
    "call_duplicated": ("回复中有多个完全相同的调用，每个都会执行。"),
}

ADVICE = {
    "call_repeated": ("请使用该结果，或换一种做法。"),
}

QUESTIONS: dict[str, str] = {}
