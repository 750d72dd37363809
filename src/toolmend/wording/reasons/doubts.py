"""Findings on calls that are valid but suspect.

No sentence holds anything that changes between two tries, since a model that insists is recognised by the sentence.
"""

from toolmend.core.language import Phrase
from toolmend.wording.reasons.advice import Advised

_ASK = Phrase("Look it up or ask the user; do not invent it.", "请先查询或询问用户，不要编造。")


def _invented(en: str, zh: str) -> Phrase:
    return Advised(en, zh, _ASK)


REASONS = {
    "placeholder": _invented(
        "{place} looks like a placeholder, not a real value.", "{place} 像是占位符，不是真实的值。"
    ),
    "identifier_unsourced": _invented(
        "The identifier in {place} appears nowhere in the conversation.", "{place} 中的标识在对话里从未出现。"
    ),
    "number_unsourced": _invented(
        "The number in {place} is not in the conversation and does not follow from it.",
        "{place} 中的数字在对话里没有出现，也无法从中推出。",
    ),
    "text_unsourced": _invented(
        "Nothing in the conversation gives {place} this value.", "对话里没有 {place} 这个值的来源。"
    ),
    "example_copied": _invented(
        "{place} repeats an example from the tool's description, which the user did not give.",
        "{place} 照抄了工具说明里的示例，用户并没有提到。",
    ),
    "text_reworded": Phrase("{place} is not worded as the user gave it.", "{place} 与用户的原话不一致。"),
    "number_derived": Advised(
        "The number in {place} was not given.",
        "{place} 中的数字不是用户给的。",
        Phrase("Check how it was worked out.", "请核对计算过程。"),
    ),
    "value_is_request": Phrase("{place} only repeats the whole request.", "{place} 只是照搬了整句请求。"),
    "value_empty": _invented("{place} is required but empty.", "必填参数 {place} 是空的。"),
    "value_not_a_name": _invented(
        "{place} takes a name, and this does not look like one.", "{place} 应为名称，但这个值不像名称。"
    ),
    "value_reused": _invented(
        "{place} repeats a value that was given once, for another parameter.", "{place} 重复使用了给另一个参数的值。"
    ),
    "value_incomplete": Phrase(
        '{place} is described as taking the form "{evidence}".', "按说明，{place} 的格式应为“{evidence}”。"
    ),
    "value_markup": Advised(
        "{place} contains the markup of the call itself, and may have swallowed another parameter.",
        "{place} 中混入了调用本身的标记，可能吞掉了其他参数。",
        Phrase("Send each value by itself, without tags.", "请分别发送各个值，不要带标签。"),
    ),
    "value_escaped": Advised(
        "{place} contains HTML entities.",
        "{place} 中含有 HTML 实体。",
        Phrase("Write characters such as & < > as they are.", "& < > 等字符请原样书写。"),
    ),
    "value_backslashes": Advised(
        "The backslashes in {place} seem to have become control characters.",
        "{place} 中的反斜杠似乎变成了控制字符。",
        Phrase("In JSON, double each one.", "在 JSON 中每个反斜杠要写两次。"),
    ),
    "value_encoded": Advised(
        "{place} still has the quotes, brackets or escapes of JSON inside it.",
        "{place} 的值里残留了 JSON 的引号、括号或转义。",
        Phrase("Encode the arguments only once.", "参数只需编码一次。"),
    ),
    "fraction_as_percentage": Phrase(
        "{place} takes a fraction, such as 0.25 for 25%, but holds the percentage.",
        "{place} 应为小数（如 25% 写作 0.25），但填的是百分数。",
    ),
    "percentage_as_fraction": Phrase(
        "{place} takes a percentage, such as 25 for 25%, but holds a fraction.",
        "{place} 应为百分数（如 25% 写作 25），但填的是小数。",
    ),
    "scale_unstated": Phrase(
        "The user gave a percentage. Check whether {place} takes it as it is or as a fraction.",
        "用户给的是百分数。请确认 {place} 应填百分数还是小数。",
    ),
    "choice_unasked": Phrase("The user did not ask for {before} as {place}.", "用户没有要求把 {place} 设为 {before}。"),
    "choice_other": Phrase(
        "{place} is {before}, but the user's words point to {options}.", "{place} 是 {before}，但用户说的是 {options}。"
    ),
    "request_uncarried": Phrase(
        'The user mentioned "{evidence}", which no argument carries.',
        "用户提到了“{evidence}”，但没有任何参数体现这一点。",
    ),
    "tool_unfit": Advised(
        "This tool does not seem to do what the user asked.",
        "这个工具似乎不能完成用户的请求。",
        Phrase("If no tool does, answer without one.", "如果没有合适的工具，请直接回答。"),
    ),
    "tool_outranked": Phrase("{evidence} seems to fit the request better.", "{evidence} 似乎更符合用户的请求。"),
    "tool_ambiguous": Phrase(
        "Several tools fit the request, so the user is asked to choose: {options}.",
        "有多个工具符合请求，已请用户选择：{options}。",
    ),
    "call_repeated": Advised(
        "This call has just returned the same result several times.",
        "这个调用已连续多次返回相同结果。",
        Phrase("Use that result, or try something else.", "请使用该结果，或换一种做法。"),
    ),
    "call_duplicated": Phrase(
        "The reply holds this same call more than once, and each would run.",
        "回复中有多个完全相同的调用，每个都会执行。",
    ),
}

QUESTIONS = {"tool_ambiguous": Phrase("{evidence}", "{evidence}")}
